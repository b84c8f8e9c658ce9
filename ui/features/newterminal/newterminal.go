// Package newterminal has the commands that start a terminal.
package newterminal

import (
	"gioui.org/layout"

	"quay/agents"
	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/parts/launcher"
	"quay/ui/shell"
)

func Feature(w shell.Host) shell.Feature {
	split := func(place api.Place) func(layout.Context) {
		return shell.Act(func() {
			spec := api.Spec{Kind: agents.Shell, Dir: w.Project().ID, Place: place}
			if p := w.FocusedPanel(); p != nil {
				spec.Dir = p.Dir
			}
			launcher.Start(w, spec)
		})
	}
	hasTypedAgent := func() bool { p := w.FocusedPanel(); return p != nil && p.TypedAgent != "" }
	reopen := func() {
		id, terminals := w.FocusedPanel().ID, w.User().Terminals
		w.DoThenType("Reopening the agent", func() error { return terminals.ReopenAsAgent(id) }, w.Report)
	}
	hints := func() []shell.StatusItem {
		return []shell.StatusItem{{Command: "new_terminal", Text: "New", Color: w.Kit().Muted}, {Command: "split_right", Text: "Split", Color: w.Kit().Muted}}
	}
	return shell.Feature{Choices: func() []shell.Choice { return startChoices(w) }, Hints: hints, Commands: []shell.Command{
		{ID: "new_terminal", Title: "New terminal…", Key: "Ctrl+Shift+T", When: w.HasProject, Run: shell.Act(func() { openNewTerminal(w) })},
		{ID: "split_right", Title: "Split right, with a shell", Key: "Ctrl+Shift+D", When: w.HasProject, Run: split(api.ToRight), OfPanel: true},
		{ID: "split_down", Title: "Split down, with a shell", Key: "Ctrl+Shift+E", When: w.HasProject, Run: split(api.Below), OfPanel: true},
		{ID: "reopen_as_agent", Title: "Reopen this shell's agent in a panel of its own", When: hasTypedAgent, Run: shell.Act(reopen), OfPanel: true},
	}}
}

// startChoices start each CLI that was found, with its defaults.
func startChoices(w shell.Host) []shell.Choice {
	if !w.HasProject() {
		return nil
	}
	var choices []shell.Choice
	for _, cli := range launcher.Startable(w.Snapshot().CLIs) {
		choices = append(choices, shell.Choice{Entry: kit.Entry{Title: "Start " + cli.Title}, Run: shell.Act(func() { launcher.Start(w, api.Spec{Kind: cli.Kind, Dir: w.Project().ID}) })})
	}
	return choices
}

func openNewTerminal(w shell.Host) { launcher.Open(w, w.Project().ID, w.User().CLIs.Catalog()) }
