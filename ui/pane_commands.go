package ui

import (
	"fmt"
	"strconv"

	"gioui.org/layout"

	"quay/agents/status"
	"quay/panels"
	splits "quay/panels/layout"
	"quay/ui/kit"
)

// numberedPanels is how many of the rail's panels have a key of their own.
const numberedPanels = 9

func panelCommandID(position int) string { return "panel_" + strconv.Itoa(position+1) }

func paneFeature(w *Window) feature {
	focused := func() bool { return w.focusedPanel() != nil }
	split := func() bool { return focused() && !w.project.Layout.IsPane() }
	several := func() bool { return len(w.project.Panels) > 1 }
	exited := func() bool { return focused() && w.focusedPanel().Status == status.Exited }
	onPanel := func(action func(*panels.Panel)) func(layout.Context) {
		return act(func() { action(w.focusedPanel()) })
	}
	step := func(by int) func(layout.Context) {
		return act(func() { w.closeView(); w.workspace.FocusStep(by) })
	}
	toward := func(direction splits.Direction) func(layout.Context) {
		return act(func() { w.workspace.FocusToward(direction) })
	}
	relaunch := func(resume bool) func(layout.Context) {
		return onPanel(func(p *panels.Panel) {
			w.do("Starting "+p.Name, func() error { return w.workspace.Relaunch(p.ID, resume) })
		})
	}
	commands := []command{
		{id: "next_waiting", title: "Go to whoever has waited longest", key: "Ctrl+Shift+J", run: act(w.jumpToWaiting)},
		{id: "zoom", title: "Zoom or unzoom pane", key: "Ctrl+Shift+Z", when: split, run: act(w.workspace.ToggleZoom), ofPanel: true},
		{id: "rename", title: "Rename panel…", when: focused, run: onPanel(w.openRename), ofPanel: true},
		{id: "hide_pane", title: "Hide pane and keep it running", when: split, run: onPanel(func(p *panels.Panel) { w.workspace.Hide(p.ID) }), ofPanel: true},
		{id: "show_beside", title: "Show another panel beside this one…", when: func() bool { return focused() && several() }, run: act(w.openShowBeside), ofPanel: true},
		{id: "resume", title: "Resume the conversation", key: "Ctrl+Shift+R", when: func() bool { return exited() && w.focusedPanel().CanResume }, run: relaunch(true), ofPanel: true},
		{id: "relaunch", title: "Relaunch afresh", key: "Ctrl+Shift+L", when: exited, run: relaunch(false), ofPanel: true},
		{id: "dismiss_not_resumed", title: "Dismiss the note that it was not resumed", when: func() bool { return focused() && w.focusedPanel().Amnesia != "" },
			run: onPanel(func(p *panels.Panel) { w.workspace.DismissAmnesia(p.ID) }), ofPanel: true},
		{id: "close", title: "Close panel", key: "Ctrl+Shift+W", when: focused, run: onPanel(w.closePanel), ofPanel: true},
		{id: "next_panel", title: "Next panel", key: "Ctrl+Tab", when: several, run: step(1)},
		{id: "previous_panel", title: "Previous panel", key: "Ctrl+Shift+Tab", when: several, run: step(-1)},
		{id: "pane_left", title: "Go to the pane on the left", key: "Ctrl+Shift+Left", when: split, run: toward(splits.Left)},
		{id: "pane_right", title: "Go to the pane on the right", key: "Ctrl+Shift+Right", when: split, run: toward(splits.Right)},
		{id: "pane_up", title: "Go to the pane above", key: "Ctrl+Shift+Up", when: split, run: toward(splits.Up)},
		{id: "pane_down", title: "Go to the pane below", key: "Ctrl+Shift+Down", when: split, run: toward(splits.Down)},
		{id: "grow_pane", title: "Make pane larger", when: split, run: act(func() { w.resizePane(resizeStep) }), ofPanel: true},
		{id: "shrink_pane", title: "Make pane smaller", when: split, run: act(func() { w.resizePane(-resizeStep) }), ofPanel: true},
	}
	for position := range numberedPanels {
		commands = append(commands, command{
			id: panelCommandID(position), title: fmt.Sprintf("Go to panel %d", position+1), key: fmt.Sprintf("Alt+%d", position+1),
			when: func() bool { return position < len(w.project.Panels) },
			run:  act(func() { w.showPanel(w.project.Panels[position].ID) }),
		})
	}
	return feature{commands: commands}
}

// showPanel puts a panel in front of the user, with the keyboard.
func (w *Window) showPanel(id string) {
	w.closeView()
	w.workspace.Focus(id)
}

func (w *Window) jumpToWaiting() {
	if w.workspace.FocusLongestWaiting() {
		w.closeView()
	} else {
		w.kit.Toast("Nobody is waiting on you.")
	}
}

// resizeStep is the share of its split that a pane gains or loses by one command.
const resizeStep = 0.1

// resizePane moves the divider between the focused pane and its sibling.
func (w *Window) resizePane(gain float64) {
	node, path := w.project.Layout, splits.Path("")
	for {
		half, step, ratio := node.First, splits.Path("0"), node.Ratio+gain
		if !half.Shows(w.project.Focused) {
			half, step, ratio = node.Second, "1", node.Ratio-gain
		}
		if half.IsPane() {
			w.workspace.SetRatio(path, ratio)
			return
		}
		node, path = half, path+step
	}
}

func (w *Window) closePanel(p *panels.Panel) {
	closeIt := func() { w.kit.Report(w.workspace.Close(p.ID)) }
	if !w.workspace.Busy(p.ID) {
		closeIt()
		return
	}
	w.confirm("Close "+p.Name+"?", "It is still running. Closing ends it, and everything that it started.", "Close", closeIt)
}

func (w *Window) openShowBeside() {
	var choices []choice
	for _, p := range w.project.Panels {
		if p.ID != w.project.Focused {
			choices = append(choices, choice{w.panelEntry(p), act(func() { w.workspace.ShowBeside(p.ID, splits.SideBySide) })})
		}
	}
	w.openMenu("Show which panel?", choices)
}

type renameDialog struct {
	w     *Window
	modal kit.Modal
	panel string
	name  kit.Field
}

func (w *Window) openRename(p *panels.Panel) {
	d := &renameDialog{w: w, panel: p.ID}
	d.modal = kit.Modal{Title: "Rename panel", Confirm: "Rename", Width: 420, Focus: d.name.Tag()}
	d.name.SetSelected(p.Name)
	w.openDialog(d)
}

func (d *renameDialog) layout(gtx layout.Context) {
	w, k := d.w, d.w.kit
	if w.form(gtx, d, &d.modal, k.Labelled("Agents and scripts can call it by this name", k.Field(&d.name, "Name"))) {
		if d.modal.Err = w.workspace.Rename(d.panel, d.name.Text()); d.modal.Err == nil {
			w.closeDialog(d)
		}
	}
}
