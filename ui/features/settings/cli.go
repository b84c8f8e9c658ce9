package settings

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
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
	like, env                                                 kit.Field
	remove                                                    kit.Button
}

func openCLIEditor(w shell.Host, saved agents.Custom) {
	e := &cliEditor{w: w, saved: saved}
	e.modal = kit.Modal{Title: "Add an agent CLI", Confirm: "Save", Width: 620, Focus: e.kind.Tag()}
	if saved.Kind != "" {
		e.modal.Title, e.modal.Footer = "Edit "+cmp.Or(saved.Title, string(saved.Kind)), w.Kit().Button(&e.remove, "Remove…")
		e.program.SetText(saved.Program())
	}
	for _, field := range []*kit.Field{&e.kind, &e.program, &e.arguments, &e.skipFlag, &e.prompt, &e.models, &e.resume, &e.newSession, &e.transcripts, &e.like, &e.env} {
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
	e.like.SetText(string(saved.Like))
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
	cli.Like = agents.Kind(kit.Trimmed(&e.like))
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
	if like, err := e.w.User().CLIs.Catalog().Lookup(agents.Kind(kit.Trimmed(&e.like))); err == nil {
		return like.Program
	}
	return kit.Trimmed(&e.kind)
}

func (e *cliEditor) Layout(gtx layout.Context) {
	w, k := e.w, e.w.Kit()
	if e.remove.Clicked(gtx) {
		shell.Confirm(w, "Remove "+string(e.saved.Kind)+"?", "Quay forgets how to start it. The program stays installed, and its panels go on running.", "Remove", func() { e.replace() })
	}
	own := kit.Trimmed(&e.like) == ""
	body := kit.Column(12,
		kit.SideBySide(k.Labelled("Kind, as “quay new” takes it", k.Field(&e.kind, "my-agent")), k.Labelled("Title", k.Field(&e.title, "Optional"))),
		kit.SideBySide(k.Labelled("Program, by name or path", k.Field(&e.program, cmp.Or(kit.Trimmed(&e.like), kit.Trimmed(&e.kind), "my-agent"))),
			k.Labelled("Arguments that it always gets, one a line", k.Field(&e.arguments, "None"))),
		kit.If(own, kit.SideBySide(k.Labelled("Flag that skips permissions", k.Field(&e.skipFlag, "None")),
			k.Labelled("Flag that takes a prompt, or “positional”", k.Field(&e.prompt, "None")))),
		kit.If(own, kit.SideBySide(k.Labelled("Models for --model, one a line", k.Field(&e.models, "None")),
			k.Labelled("Arguments that resume {id}, one a line", k.Field(&e.resume, "None: it always starts afresh")))),
		kit.If(own && e.resume.Len()+e.newSession.Len()+e.transcripts.Len() > 0, kit.SideBySide(
			k.Labelled("Arguments that give a new session its {id}", k.Field(&e.newSession, "--session-id\n{id}")),
			k.Labelled("Or the files in which to find the {id}", k.Field(&e.transcripts, "~/.name/*/{id}.jsonl")))),
		kit.SideBySide(k.Labelled("Like this built-in CLI, with all its abilities", k.Field(&e.like, "None, or a kind such as claude")),
			k.Labelled("Its own variables, one a line", k.Field(&e.env, "CLAUDE_CONFIG_DIR=~/.claude-work"))),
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
