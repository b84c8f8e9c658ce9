package settings

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/agents/catalog"
	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/shell"
)

// cliEditor edits one [[cli]] of the settings.
type cliEditor struct {
	w     shell.Host
	modal kit.Modal
	// saved has no kind if the CLI is new.
	saved agents.Custom

	kind, title, program, arguments, skipFlag, prompt, models kit.Field
	resume, newSession, transcripts                           kit.Field
	env                                                       kit.Field
	// like chooses among likes, of which the first is none.
	like   kit.Choice
	likes  []agents.CLI
	remove kit.Button
}

func openCLIEditor(w shell.Host, saved agents.Custom) {
	e := &cliEditor{w: w, saved: saved}
	e.modal = kit.Modal{Title: "Add an agent CLI", Confirm: "Save", Width: 760, Focus: e.kind.Tag()}
	if saved.Kind != "" {
		e.modal.Title, e.modal.Footer = "Edit "+cmp.Or(saved.Title, string(saved.Kind)), w.Kit().Button(&e.remove, "Remove…")
		e.program.SetText(saved.Program())
	}
	for _, field := range []*kit.Field{&e.kind, &e.program, &e.arguments, &e.skipFlag, &e.prompt, &e.models, &e.resume, &e.newSession, &e.transcripts, &e.env} {
		field.Mono = true
	}
	e.arguments.Rows, e.models.Rows, e.resume.Rows, e.newSession.Rows = 2, 2, 2, 2
	e.kind.SetText(string(saved.Kind))
	e.title.SetText(saved.Title)
	e.arguments.SetText(strings.Join(argumentsOf(saved), "\n"))
	e.skipFlag.SetText(saved.SkipFlag)
	e.prompt.SetText(saved.Prompt)
	e.models.SetText(strings.Join(saved.Models, "\n"))
	e.resume.SetText(strings.Join(saved.Resume, "\n"))
	e.newSession.SetText(strings.Join(saved.NewSession, "\n"))
	e.transcripts.SetText(saved.Transcripts)
	e.likes, e.like.Options = []agents.CLI{{}}, kit.Options("None")
	for _, cli := range catalog.BuiltIn() {
		if cli.IsAgent() {
			e.likes, e.like.Options = append(e.likes, cli), append(e.like.Options, kit.Option{Text: cli.Title})
		}
	}
	e.like.Index = max(0, slices.IndexFunc(e.likes, func(cli agents.CLI) bool { return cli.Kind == saved.Like }))
	e.env.Rows = 2
	e.env.SetText(strings.Join(variablesOf(saved), "\n"))
	w.OpenDialog(e)
}

func argumentsOf(cli agents.Custom) []string { return cli.Command[min(1, len(cli.Command)):] }

func variablesOf(cli agents.Custom) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(cli.Env)) {
		lines = append(lines, name+"="+cli.Env[name])
	}
	return lines
}

func (e *cliEditor) value() (agents.Custom, error) {
	cli := e.saved
	cli.Kind, cli.Title, cli.SkipFlag, cli.Prompt = agents.Kind(kit.Trimmed(&e.kind)), kit.Trimmed(&e.title), kit.Trimmed(&e.skipFlag), kit.Trimmed(&e.prompt)
	cli.Like = e.likes[e.like.Index].Kind
	cli.Command = append([]string{cmp.Or(kit.Trimmed(&e.program), e.usualProgram())}, kit.EditedLines(argumentsOf(e.saved), e.arguments.Text())...)
	cli.Models = kit.EditedLines(e.saved.Models, e.models.Text())
	cli.Resume, cli.NewSession = kit.EditedLines(e.saved.Resume, e.resume.Text()), kit.EditedLines(e.saved.NewSession, e.newSession.Text())
	cli.Transcripts = kit.Trimmed(&e.transcripts)
	if cli.Like != "" {
		cli.SkipFlag, cli.Prompt, cli.Resume, cli.NewSession, cli.Transcripts = "", "", nil, nil, "" // Their fields are hidden.
		if len(cli.Command) == 1 && kit.Trimmed(&e.program) == "" {
			cli.Command = nil
		}
	}
	if cli.Kind == "" {
		return cli, errors.New("Give it a kind: one word of lower-case letters, digits and hyphens.")
	}
	cli.Env = map[string]string{}
	for _, line := range kit.EditedLines(variablesOf(e.saved), e.env.Text()) {
		name, value, ok := strings.Cut(line, "=")
		if !ok {
			return cli, errors.New("Write each variable on a line of its own, as NAME=value.")
		}
		cli.Env[name] = value
	}
	if len(cli.Env) == 0 {
		cli.Env = nil
	}
	return cli, nil
}

// usualProgram stands for an empty Program field.
func (e *cliEditor) usualProgram() string {
	return cmp.Or(e.likes[e.like.Index].Program, kit.Trimmed(&e.kind))
}

func (e *cliEditor) Layout(gtx layout.Context) {
	w, k := e.w, e.w.Kit()
	if e.remove.Clicked(gtx) {
		shell.Confirm(w, "Remove "+string(e.saved.Kind)+"?", "Quay forgets how to start it. The program stays installed, and its panels go on running.", "Remove", func() { e.replace() })
	}
	e.like.Changed(gtx)
	own := e.like.Index == 0
	whenResuming := func(field layout.Widget) layout.Widget {
		if e.resume.Len()+e.newSession.Len()+e.transcripts.Len() == 0 {
			return kit.Nothing
		}
		return field
	}
	// What the choice hides comes last, so that nothing moves under the pointer.
	body := kit.Column(10,
		kit.SideBySide(k.Labelled("Kind, as “quay new” takes it", k.Field(&e.kind, "my-agent")), k.Labelled("Title", k.Field(&e.title, "Optional"))),
		k.Labelled("Like a built-in agent, with all its abilities, as for a second account", k.Choice(&e.like)),
		kit.SideBySide(k.Labelled("Program, by name or path", k.Field(&e.program, cmp.Or(e.usualProgram(), "my-agent"))),
			k.Labelled("Arguments that it always gets, one a line", k.Field(&e.arguments, "None"))),
		kit.SideBySide(k.Labelled("Its own variables, one a line", k.Field(&e.env, "NAME=value")),
			k.Labelled("Models for --model, one a line", k.Field(&e.models, map[bool]string{true: "None", false: "Those of the built-in agent"}[own]))),
		kit.If(own, kit.Row(12, kit.Grow(k.Labelled("Flag that skips permissions", k.Field(&e.skipFlag, "None"))),
			kit.Grow(k.Labelled("Flag that takes a prompt, or “positional”", k.Field(&e.prompt, "None"))))),
		kit.If(own, kit.SideBySide(k.Labelled("Arguments that resume {id}, one a line", k.Field(&e.resume, "None: it always starts afresh")),
			whenResuming(k.Labelled("Arguments that give a new one its {id}", k.Field(&e.newSession, "--session-id\n{id}"))),
			whenResuming(k.Labelled("Or the files in which to find the {id}", k.Field(&e.transcripts, "~/.name/*/{id}.jsonl"))))),
	)
	if !w.Form(gtx, e, &e.modal, body) {
		return
	}
	if cli, err := e.value(); err != nil {
		e.modal.Err = err
	} else {
		e.replace(cli)
	}
}

// replace saves the settings with these CLIs where the edited one was. The store checks them.
func (e *cliEditor) replace(with ...agents.Custom) {
	user, kind := e.w.User(), e.saved.Kind
	e.w.Submit(e, &e.modal, func() error {
		defer func() { go user.CLIs.Search() }()
		return user.Settings.Update(func(s *settings.Settings) {
			if at := slices.IndexFunc(s.CLIs, func(cli agents.Custom) bool { return cli.Kind == kind }); at >= 0 {
				s.CLIs = slices.Replace(s.CLIs, at, at+1, with...)
			} else {
				s.CLIs = append(s.CLIs, with...)
			}
		})
	})
}
