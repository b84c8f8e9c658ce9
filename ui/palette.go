package ui

import (
	"runtime"
	"slices"

	"gioui.org/layout"

	"quay/ui/kit"
)

func paletteFeature(w *Window) feature {
	return feature{commands: []command{
		{id: "palette", title: "All commands", key: "Ctrl+Shift+P", run: act(w.openPalette)},
		{id: "panel_menu", title: "This panel's commands…", key: "Ctrl+Shift+.", when: func() bool { return w.focusedPanel() != nil }, run: act(w.openPanelMenu)},
		{id: "toggle_rail", title: "Show or hide the rail", run: act(func() { w.rail.hidden = !w.rail.hidden })},
		{id: "bridge", title: "Show how agents reach Quay", key: "Ctrl+Alt+Shift+P", run: act(func() {
			if w.snapshot.BridgeError != "" {
				w.kit.Warn(w.aboutBridge())
			} else {
				w.kit.Toast(w.aboutBridge())
			}
		})},
		// On Windows no agent would be kept.
		{id: "restart", title: "Restart Quay and keep its agents", when: func() bool { return runtime.GOOS != "windows" }, run: act(func() { w.do("Restarting Quay", w.restart) })},
		{id: "quit", title: "Quit Quay and end its agents", run: act(w.quit)},
	}}
}

// openPalette lists the panels of every project, then the commands that make sense now, then the other projects.
func (w *Window) openPalette() {
	var here, elsewhere []choice
	for _, project := range w.snapshot.Projects {
		for position, p := range project.Panels {
			c := choice{w.panelEntry(p), act(func() { w.showPanel(p.ID) })}
			if project == w.project {
				c.Hint = w.shortcut(panelCommandID(position))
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
	commands := w.commandChoices(func(c *command) bool { return !unlisted[c.id] })
	w.openPicker("Type a command, a panel or a project", slices.Concat(here, commands, w.startChoices(), w.projectChoices(), elsewhere))
}

func (w *Window) openPanelMenu() {
	w.openMenu(w.focusedPanel().Name, w.commandChoices(func(c *command) bool { return c.ofPanel }))
}

func (w *Window) commandChoices(wanted func(*command) bool) []choice {
	var choices []choice
	for _, c := range w.commands.all {
		if wanted(c) && c.available() {
			choices = append(choices, choice{kit.Entry{Title: c.title, Hint: w.shortcut(c.id)}, func(gtx layout.Context) { w.run(gtx, c.id) }})
		}
	}
	return choices
}
