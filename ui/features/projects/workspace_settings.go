package projects

import (
	"maps"
	"slices"
	"strings"

	"gioui.org/layout"

	"quay/agents"
	"quay/panels/settings"
	"quay/ui/kit"
	"quay/ui/parts/checksform"
	"quay/ui/shell"
)

// workspaceDialog is Workspace Settings: what one project's terminals start with.
type workspaceDialog struct {
	w       shell.Host
	modal   kit.Modal
	project string

	variables           variableEditor
	sharedFlags         kit.Field
	agents              []agents.CLI
	agent               kit.Choice
	ownFlags            []kit.Field
	hasOwn              []kit.Checkbox
	unlistedAgentsFlags map[agents.Kind]string
	checks              checksform.Editor
	setup, teardown     kit.Field
	run                 kit.Field
	// defaultCLI has an option for none, and then one for each of agents.
	defaultCLI kit.Choice
	keepsTurns kit.Checkbox
}

func openWorkspaceSettings(w shell.Host) {
	saved := w.Settings().Projects[w.Project().ID]
	d := &workspaceDialog{w: w, project: w.Project().ID, unlistedAgentsFlags: maps.Clone(saved.DefaultFlags)}
	d.modal = kit.Modal{Title: "Workspace Settings for " + w.Project().Name, Confirm: "Save", Width: 620, Focus: d.variables.entry.Tag()}
	d.modal.Footer = w.Kit().Label("They apply to terminals started from now on").Small().Muted().Layout
	d.variables.add(saved.Env)
	d.checks.Fill(saved)
	d.keepsTurns.Checked = !saved.NoConversations
	// Two rows, because a field of one would join the lines of a command that has several.
	d.setup.Rows, d.setup.Mono = 2, true
	d.setup.SetText(saved.WorktreeSetup)
	d.teardown.Rows, d.teardown.Mono = 2, true
	d.teardown.SetText(saved.WorktreeTeardown)
	d.run.Rows, d.run.Mono = 2, true
	d.run.SetText(saved.RunCommand)
	d.sharedFlags.Mono = true
	d.sharedFlags.SetText(saved.SharedFlags)

	d.agents = slices.DeleteFunc(slices.Clone(w.User().CLIs.Catalog()), func(cli agents.CLI) bool { return !cli.IsAgent() })
	d.ownFlags, d.hasOwn = make([]kit.Field, len(d.agents)), make([]kit.Checkbox, len(d.agents))
	d.defaultCLI.Options = kit.Options("None")
	d.defaultCLI.Index = 1 + slices.IndexFunc(d.agents, func(cli agents.CLI) bool { return cli.Kind == saved.DefaultCLI })
	for i, cli := range d.agents {
		d.defaultCLI.Options = append(d.defaultCLI.Options, kit.Option{Text: cli.Title})
		flags, has := saved.DefaultFlags[cli.Kind]
		d.ownFlags[i].Mono, d.hasOwn[i].Checked = true, has
		d.ownFlags[i].SetText(flags)
		d.agent.Options = append(d.agent.Options, kit.Option{Text: cli.Title})
		delete(d.unlistedAgentsFlags, cli.Kind)
	}
	w.OpenDialog(d)
}

func (d *workspaceDialog) Layout(gtx layout.Context) {
	w, k := d.w, d.w.Kit()
	d.agent.Changed(gtx)
	d.defaultCLI.Changed(gtx)
	d.keepsTurns.Changed(gtx)
	at := d.agent.Index
	d.hasOwn[at].Changed(gtx)
	for i := range d.agents {
		d.agent.Options[i].Dim = !d.hasOwn[i].Checked
	}
	body := kit.Column(14,
		k.Labelled("Environment variables", d.variables.widget(k)),
		k.Labelled(settings.SharedFlagsTitle, k.Field(&d.sharedFlags, "For any agent started with no model or arguments")),
		k.Labelled("Defaults for one CLI", kit.Column(8,
			k.Choice(&d.agent),
			k.Checkbox(&d.hasOwn[at], "Give "+d.agents[at].Title+" flags of its own instead"),
			kit.If(d.hasOwn[at].Checked, k.Field(&d.ownFlags[at], "No flags at all")),
		)),
		d.checks.Widget(k),
		k.Labelled("Set-up command, run in each new worktree", k.Field(&d.setup, "npm ci")),
		k.Labelled("Run command, which starts the dev server", k.Field(&d.run, "npm run dev")),
		k.Labelled("Tear-down command, run before a worktree is removed", k.Field(&d.teardown, "docker compose down")),
		k.Labelled("Default CLI, which is offered first", k.Choice(&d.defaultCLI)),
		k.Checkbox(&d.keepsTurns, "Keep prompts and answers in memory"),
	)
	if w.Form(gtx, d, &d.modal, body) {
		d.save()
	}
}

func (d *workspaceDialog) save() {
	var env map[string]string
	if env, d.modal.Err = d.variables.values(); d.modal.Err != nil {
		return
	}
	setChecks, err := d.checks.Change()
	if d.modal.Err = err; err != nil {
		return
	}
	sharedFlags, ownFlags := strings.TrimSpace(d.sharedFlags.Text()), map[agents.Kind]string{}
	maps.Copy(ownFlags, d.unlistedAgentsFlags)
	for i, cli := range d.agents {
		if d.hasOwn[i].Checked {
			ownFlags[cli.Kind] = strings.TrimSpace(d.ownFlags[i].Text())
		}
	}
	setup, teardown := d.setup.Text(), d.teardown.Text()
	run, defaultCLI := d.run.Text(), agents.Kind("")
	if at := d.defaultCLI.Index; at > 0 {
		defaultCLI = d.agents[at-1].Kind
	}
	keepsTurns := d.keepsTurns.Checked
	shell.SaveSettings(d.w, d, &d.modal, func(s *settings.Settings) {
		project := s.Projects[d.project]
		project.Env, project.SharedFlags, project.DefaultFlags = env, sharedFlags, ownFlags
		project.WorktreeSetup, project.WorktreeTeardown = setup, teardown
		project.RunCommand, project.DefaultCLI = run, defaultCLI
		project.NoConversations = !keepsTurns
		setChecks(&project)
		s.Projects[d.project] = project
	})
}
