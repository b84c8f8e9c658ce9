package ui

import (
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels"
	"quay/ui/kit"
)

func newTerminalFeature(w *Window) feature {
	shell := func(place panels.Place) func(layout.Context) {
		return act(func() {
			spec := panels.Spec{Kind: agents.Shell, Dir: w.project.ID, Place: place}
			if p := w.focusedPanel(); p != nil {
				spec.Dir = p.Dir
			}
			w.start(spec)
		})
	}
	return feature{commands: []command{
		{id: "new_terminal", title: "New terminal…", key: "Ctrl+Shift+T", when: w.hasProject, run: act(w.openNewTerminal)},
		{id: "split_right", title: "Split right, with a shell", key: "Ctrl+Shift+D", when: w.hasProject, run: shell(panels.ToRight), ofPanel: true},
		{id: "split_down", title: "Split down, with a shell", key: "Ctrl+Shift+E", when: w.hasProject, run: shell(panels.Below), ofPanel: true},
	}}
}

// start opens a panel for the user, and gives it the keyboard.
func (w *Window) start(spec panels.Spec) {
	w.closeView()
	w.doThenType("Starting "+string(spec.Kind), w.opener(spec), w.report)
}

func (w *Window) opener(spec panels.Spec) func() error {
	spec.Focus = true
	return func() error {
		_, err := w.workspace.NewPanel(spec)
		return err
	}
}

// startable lists the agents that were found, and then the shell.
func startable(clis []panels.FoundCLI) []panels.FoundCLI {
	return slices.DeleteFunc(slices.Clone(clis), func(cli panels.FoundCLI) bool {
		return cli.Path == "" || !cli.IsAgent() && cli.Kind != agents.Shell
	})
}

// startChoices start each CLI that was found, with its defaults.
func (w *Window) startChoices() []choice {
	if !w.hasProject() {
		return nil
	}
	var choices []choice
	for _, cli := range startable(w.snapshot.CLIs) {
		choices = append(choices, choice{kit.Entry{Title: "Start " + cli.Title}, act(func() { w.start(panels.Spec{Kind: cli.Kind, Dir: w.project.ID}) })})
	}
	return choices
}

// newTerminalDialog is the New Terminal dialog. Tab goes from the CLI to the name, the model, Skip
// Permissions and the arguments, leaving out what the CLI does not have.
type newTerminalDialog struct {
	w       *Window
	modal   kit.Modal
	project string
	catalog agents.Catalog

	cli, model           kit.Choice
	name, flags, command kit.Field
	skip                 kit.Checkbox
	options              []terminalOption
	// prompt, if it has text, is what the agent starts with.
	prompt     textBlock
	readPrompt kit.Button
	// base holds what the dialog has no control for, such as the folder. brief and start are set by openBrief.
	base  panels.Spec
	brief *kit.Field
	start func(panels.Spec) error
}

func (w *Window) openNewTerminal() { w.openTerminalDialog(w.project.ID, w.workspace.Catalog()) }

// openAgentWithPrompt offers only agents, and at first the one titled preferred if that is installed.
func (w *Window) openAgentWithPrompt(title, project, dir, preferred, prompt string) {
	d := w.openTerminalDialog(project, slices.DeleteFunc(slices.Clone(w.workspace.Catalog()), func(cli agents.CLI) bool { return !cli.IsAgent() }))
	if at := slices.IndexFunc(d.catalog, func(cli agents.CLI) bool { return cli.Title == preferred && !w.missing(cli) }); at >= 0 {
		d.cli.Index = at
		d.offerModels()
	}
	d.modal.Title, d.base.Dir = title, dir
	d.prompt.set(prompt, false)
}

func (w *Window) openTerminalDialog(project string, catalog agents.Catalog) *newTerminalDialog {
	d := &newTerminalDialog{w: w, project: project, catalog: catalog, base: panels.Spec{Dir: project}}
	d.start = func(spec panels.Spec) error { return w.opener(spec)() }
	d.modal = kit.Modal{Title: "New terminal", Confirm: "Start", Width: 600, Focus: &d.cli}
	d.flags.Mono, d.command.Mono = true, true
	for _, cli := range d.catalog {
		d.cli.Options = append(d.cli.Options, kit.Option{Text: cli.Title})
	}
	if found := startable(w.snapshot.CLIs); len(found) > 0 {
		d.cli.Index = max(0, slices.IndexFunc(d.catalog, func(cli agents.CLI) bool { return cli.Kind == found[0].Kind }))
	}
	for _, f := range w.features {
		if f.terminalOption != nil {
			d.options = append(d.options, f.terminalOption())
		}
	}
	d.offerModels()
	w.openDialog(d)
	go w.workspace.FindCLIs()
	return d
}

func (d *newTerminalDialog) chosen() agents.CLI { return d.catalog[d.cli.Index] }

func (d *newTerminalDialog) offerModels() {
	d.model.Options, d.model.Index = kit.Options("Default"), 0
	for _, model := range d.chosen().Models {
		d.model.Options = append(d.model.Options, kit.Option{Text: model.Title})
	}
}

func takesFlags(cli agents.CLI) bool { return cli.IsAgent() || cli.Kind == agents.Archon }

// spec holds only the choices that the dialog shows for the chosen CLI.
func (d *newTerminalDialog) spec() panels.Spec {
	cli := d.chosen()
	spec := d.base
	spec.Kind, spec.Name, spec.SkipPermissions = cli.Kind, d.name.Text(), d.skip.Checked && cli.SkipFlag != ""
	if spec.Prompt = d.prompt.text; d.brief != nil {
		spec.Prompt = d.brief.Text()
	}
	if d.model.Index > 0 {
		spec.Model = cli.Models[d.model.Index-1].ID
	}
	if takesFlags(cli) {
		spec.Flags = d.flags.Text()
	}
	if cli.Kind == agents.CustomCommand {
		spec.Command = strings.TrimSpace(d.command.Text())
	}
	for _, option := range d.options {
		option.apply(&spec)
	}
	return spec
}

// missing reports whether the search for CLIs has ended without finding this one.
func (w *Window) missing(cli agents.CLI) bool {
	return cli.Kind != agents.CustomCommand && slices.ContainsFunc(w.snapshot.CLIs, func(found panels.FoundCLI) bool {
		return found.Kind == cli.Kind && found.Path == ""
	})
}

func (d *newTerminalDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	if d.cli.Changed(gtx) {
		// A choice to skip permissions is about one CLI, and must not follow the user to another.
		d.modal.Err, d.skip.Checked = nil, false
		d.offerModels()
	}
	for i, cli := range d.catalog {
		d.cli.Options[i].Dim = w.missing(cli)
	}
	cli := d.chosen()
	controls := []layout.Widget{
		d.briefControl(gtx),
		k.Labelled("CLI", kit.Column(8, k.Choice(&d.cli),
			kit.If(w.missing(cli), k.Label(cli.Title+" was not found. "+cli.Install).Small().In(k.Warning).Wrap().Layout))),
		k.Labelled("Name", k.Field(&d.name, "Optional; other agents call it by this name")),
		kit.If(len(cli.Models) > 0, k.Labelled("Model", k.Choice(&d.model))),
		kit.If(cli.SkipFlag != "", kit.Row(10,
			kit.Fit(k.Checkbox(&d.skip, "Skip Permissions")),
			kit.Grow(k.Label("Runs commands and edits files without asking you").Small().Muted().Layout))),
		kit.If(takesFlags(cli), k.Labelled("Custom CLI Arguments", k.Field(&d.flags, "Split at spaces; quotes are passed on as they are"))),
		kit.If(cli.Kind == agents.CustomCommand, k.Labelled("Command", k.Field(&d.command, "npm run dev"))),
	}
	for _, option := range d.options {
		controls = append(controls, option.control(d.spec()))
	}
	// Laid out after the controls have taken this frame's input, so it is never a key behind.
	preview := func(gtx layout.Context) layout.Dimensions {
		line := w.workspace.Preview(d.spec(), d.project)
		if line == "" {
			return layout.Dimensions{}
		}
		return k.Labelled("Command line", k.Code(line))(gtx)
	}
	if d.readPrompt.Clicked(gtx) {
		w.openReader("First prompt", d.prompt.text, false)
	}
	prompt := kit.If(d.prompt.text != "", k.Labelled("First prompt", k.Tip(&d.readPrompt, "Read it in full", "",
		k.Item(d.readPrompt.Tabbed(), false, kit.Pad(1, 1, kit.MaxHeight(190, w.textBlock(&d.prompt)))))))
	if w.form(gtx, d, &d.modal, kit.Column(12, append(controls, preview, prompt)...)) {
		spec := d.spec()
		w.closeView()
		w.submit(d, &d.modal, func() error { return d.start(spec) })
	}
}
