package shell

import (
	"runtime"
	"slices"
)

func Palette(w *Window) Feature {
	return Feature{Commands: append(w.rail.commands(w), []Command{
		{ID: "palette", Title: "All commands", Key: "Ctrl+Shift+P", Run: Act(func() { openPalette(w) })},
		{ID: "panel_menu", Title: "This panel's commands…", Key: "Ctrl+Shift+.", When: func() bool { return w.FocusedPanel() != nil }, Run: Act(func() { openPanelMenu(w) })},
		{ID: "bridge", Title: "Show how agents reach Quay", Key: "Ctrl+Alt+Shift+P", Run: Act(func() {
			if w.snapshot.BridgeError != "" {
				w.kit.Warn(aboutBridge(w))
			} else {
				w.kit.Toast(aboutBridge(w))
			}
		})},
		// On Windows no agent would be kept.
		{ID: "restart", Title: "Restart Quay and keep its agents", When: func() bool { return runtime.GOOS != "windows" }, Run: Act(func() { w.Do("Restarting Quay", w.restart) })},
		{ID: "quit", Title: "Quit Quay and end its agents", Run: Act(func() { quit(w) })},
	}...)}
}

// openPalette lists the panels of every project, then the commands that make sense now, then the other projects.
func openPalette(w *Window) {
	var here, elsewhere []Choice
	for _, project := range w.snapshot.Projects {
		for position, p := range project.Panels {
			c := Choice{panelEntry(w, p), Act(func() { ShowPanel(w, p.ID) })}
			if project.ID == w.project.ID {
				c.Hint = w.Shortcut(panelCommandID(position))
				here = append(here, c)
			} else {
				c.Hint = project.Name
				elsewhere = append(elsewhere, c)
			}
		}
	}
	// The panels stand for their numbered commands.
	unlisted := map[string]bool{"palette": true}
	for position := range numberedPanels {
		unlisted[panelCommandID(position)] = true
	}
	commands := CommandChoices(w, func(c *Command) bool { return !unlisted[c.ID] })
	for _, f := range w.features {
		if f.Choices != nil {
			commands = append(commands, f.Choices()...)
		}
	}
	palette := OpenPicker(w, "Type a command, a panel, a project or a file", slices.Concat(here, commands, elsewhere))
	palette.Finds = func(query string) (all []Choice, current bool) {
		current = true
		for _, f := range w.features {
			if f.Finds != nil {
				found, fresh := f.Finds(query)
				all, current = append(all, found...), current && fresh
			}
		}
		return all, current
	}
}

func openPanelMenu(w Host) {
	choices := func(foremost bool) []Choice {
		return CommandChoices(w, func(c *Command) bool { return c.OfPanel && c.Foremost == foremost })
	}
	w.OpenMenu(w.FocusedPanel().Name, append(choices(true), choices(false)...))
}
