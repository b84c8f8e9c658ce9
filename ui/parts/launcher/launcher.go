// Package launcher starts panels for the user, at once or through the New Terminal dialog.
package launcher

import (
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// Start opens a panel for the user, and gives it the keyboard.
func Start(w shell.Host, spec api.Spec) {
	w.CloseView()
	w.DoThenType("Starting "+string(spec.Kind), startWork(w, spec), w.Report)
}

func startWork(w shell.Host, spec api.Spec) func() error {
	spec.Focus = true
	return func() error {
		_, err := w.User().Panels.New(spec)
		return err
	}
}

// Startable lists the agents that were found, and then the shell.
func Startable(clis []api.FoundCLI) []api.FoundCLI {
	return slices.DeleteFunc(slices.Clone(clis), func(cli api.FoundCLI) bool {
		return cli.Path == "" || !cli.IsAgent() && cli.Kind != agents.Shell
	})
}

// Dialog is the New Terminal dialog. Tab goes from the CLI to the name, the model, Skip
// Permissions and the arguments, leaving out what the CLI does not have.
type Dialog struct {
	w       shell.Host
	Modal   kit.Modal
	project string
	catalog agents.Catalog

	cli, model           kit.Choice
	name, flags, command kit.Field
	skip                 kit.Checkbox
	worktree             worktreeOption
	// prompt, if it has text, is what the agent starts with.
	prompt     kit.TextBlock
	readPrompt kit.Button
	// Base holds what the dialog has no control for, such as the folder.
	Base api.Spec
}

// OpenWithPrompt offers only agents, and at first the one titled preferred if that is installed.
func OpenWithPrompt(w shell.Host, title, project, dir, preferred, prompt string) {
	d := Open(w, project, slices.DeleteFunc(slices.Clone(w.User().CLIs.Catalog()), func(cli agents.CLI) bool { return !cli.IsAgent() }))
	if at := slices.IndexFunc(d.catalog, func(cli agents.CLI) bool { return cli.Title == preferred && !Missing(w, cli) }); at >= 0 {
		d.cli.Index = at
		d.offerModels()
	}
	d.Modal.Title, d.Base.Dir = title, dir
	d.prompt.Set(prompt, false)
}

func Open(w shell.Host, project string, catalog agents.Catalog) *Dialog {
	d := &Dialog{w: w, project: project, catalog: catalog, Base: api.Spec{Dir: project}, worktree: worktreeOption{w: w}}
	d.Modal = kit.Modal{Title: "New terminal", Confirm: "Start", Width: 600, Focus: &d.cli}
	d.flags.Mono, d.command.Mono = true, true
	for _, cli := range d.catalog {
		d.cli.Options = append(d.cli.Options, kit.Option{Text: cli.Title})
	}
	if found := Startable(w.Snapshot().CLIs); len(found) > 0 {
		d.cli.Index = max(0, slices.IndexFunc(d.catalog, func(cli agents.CLI) bool { return cli.Kind == found[0].Kind }))
	}
	preferred := w.Settings().Projects[project].DefaultCLI
	if at := slices.IndexFunc(d.catalog, func(cli agents.CLI) bool { return cli.Kind == preferred && !Missing(w, cli) }); at >= 0 {
		d.cli.Index = at
	}
	d.offerModels()
	w.OpenDialog(d)
	go w.User().CLIs.Search()
	return d
}

func (d *Dialog) chosen() agents.CLI { return d.catalog[d.cli.Index] }

func (d *Dialog) offerModels() {
	d.model.Options, d.model.Index = kit.Options("Default"), 0
	for _, model := range d.chosen().Models {
		d.model.Options = append(d.model.Options, kit.Option{Text: model.Title})
	}
}

// spec holds only the choices that the dialog shows for the chosen CLI.
func (d *Dialog) spec() api.Spec {
	cli := d.chosen()
	spec := d.Base
	spec.Kind, spec.Name, spec.SkipPermissions = cli.Kind, d.name.Text(), d.skip.Checked && cli.SkipFlag != ""
	spec.Relayed = d.prompt.Text != "" // It is made from a card.
	spec.Prompt = d.prompt.Text
	if d.model.Index > 0 {
		spec.Model = cli.Models[d.model.Index-1].ID
	}
	if cli.TakesFlags() {
		spec.Flags = d.flags.Text()
	}
	if cli.Kind == agents.CustomCommand {
		spec.Command = strings.TrimSpace(d.command.Text())
	}
	spec.Worktree = d.worktree.check.Checked
	return spec
}

// Missing reports whether the search for CLIs has ended without finding this one.
func Missing(w shell.Host, cli agents.CLI) bool {
	return cli.Kind != agents.CustomCommand && slices.ContainsFunc(w.Snapshot().CLIs, func(found api.FoundCLI) bool {
		return found.Kind == cli.Kind && found.Path == ""
	})
}

func (d *Dialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	if d.cli.Changed(gtx) {
		// A choice to skip permissions is about one CLI, and must not follow the user to another.
		d.Modal.Err, d.skip.Checked = nil, false
		d.offerModels()
	}
	for i, cli := range d.catalog {
		d.cli.Options[i].Dim = Missing(w, cli)
	}
	cli := d.chosen()
	controls := []layout.Widget{
		k.Labelled("CLI", kit.Column(8, k.Choice(&d.cli),
			kit.If(Missing(w, cli), k.Label(cli.Title+" was not found. "+cli.Install).Small().In(k.Warning).Wrap().Layout))),
		k.Labelled("Name", k.Field(&d.name, "Optional; other agents call it by this name")),
		kit.If(len(cli.Models) > 0, k.Labelled("Model", k.Choice(&d.model))),
		kit.If(cli.SkipFlag != "", kit.Row(10,
			kit.Fit(k.Checkbox(&d.skip, "Skip Permissions")),
			kit.Grow(k.Label("Runs commands and edits files without asking you").Small().Muted().Layout))),
		kit.If(cli.TakesFlags(), k.Labelled("Custom CLI Arguments", k.Field(&d.flags, "Split at spaces; quotes are passed on as they are"))),
		kit.If(cli.Kind == agents.CustomCommand, k.Labelled("Command", k.Field(&d.command, "npm run dev"))),
		d.worktree.control(d.spec()),
	}
	// Laid out after the controls have taken this frame's input, so it is never a key behind.
	preview := func(gtx layout.Context) layout.Dimensions {
		line := w.User().CLIs.Preview(d.spec(), d.project)
		if line == "" {
			return layout.Dimensions{}
		}
		return k.Labelled("Command line", k.Code(line))(gtx)
	}
	if d.readPrompt.Clicked(gtx) {
		shell.OpenReader(w, "First prompt", d.prompt.Text, false)
	}
	prompt := kit.If(d.prompt.Text != "", k.Labelled("First prompt", k.Tip(&d.readPrompt, "Read it in full", "",
		k.Item(d.readPrompt.Tabbed(), false, kit.Pad(1, 1, kit.MaxHeight(190, k.TextBlock(&d.prompt)))))))
	if w.Form(gtx, d, &d.Modal, kit.Column(12, append(controls, preview, prompt)...)) {
		spec := d.spec()
		w.CloseView()
		w.Submit(d, &d.Modal, startWork(w, spec))
	}
}
