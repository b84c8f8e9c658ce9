package shell

import (
	"fmt"
	"slices"
	"strconv"

	"gioui.org/layout"

	"quay/agents/status"
	"quay/panels/api"
	splits "quay/panels/layout"
)

// numberedPanels is how many of the rail's panels have a key of their own.
const numberedPanels = 9

func panelCommandID(position int) string { return "panel_" + strconv.Itoa(position+1) }

func Panes(w Host) Feature {
	focused := func() bool { return w.FocusedPanel() != nil }
	split := func() bool { return focused() && !w.Project().Layout.IsPane() }
	several := func() bool { return len(w.Project().Panels) > 1 }
	exited := func() bool { return focused() && w.FocusedPanel().Status == status.Exited }
	onPanel := func(action func(*api.Panel)) func(layout.Context) {
		return Act(func() { action(w.FocusedPanel()) })
	}
	step := func(by int) func(layout.Context) {
		return Act(func() { w.CloseView(); w.User().View.FocusStep(by) })
	}
	toward := func(direction splits.Direction) func(layout.Context) {
		return Act(func() { w.User().View.FocusToward(direction) })
	}
	move := func(side splits.Direction) func(layout.Context) { return Act(func() { movePane(w, side) }) }
	relaunch := func(resume bool) func(layout.Context) {
		return onPanel(func(p *api.Panel) {
			w.Do("Starting "+p.Name, func() error { return w.User().Terminals.Relaunch(p.ID, resume) })
		})
	}
	commands := []Command{
		{ID: "next_waiting", Title: "Go to whoever has waited longest", Key: "Ctrl+Shift+J", Run: Act(func() { jumpToWaiting(w) })},
		{ID: "zoom", Title: "Zoom or unzoom pane", Key: "Ctrl+Shift+Z", When: split, Run: Act(w.User().View.ToggleZoom), OfPanel: true},
		{ID: "rename", Title: "Rename panel…", When: focused, Run: onPanel(func(p *api.Panel) { openRename(w, p) }), OfPanel: true},
		{ID: "hide_pane", Title: "Hide pane and keep it running", When: split, Run: onPanel(func(p *api.Panel) { w.User().View.Hide(p.ID) }), OfPanel: true},
		{ID: "show_beside", Title: "Show another panel beside this one…", When: func() bool { return focused() && several() }, Run: Act(func() { openShowBeside(w) }), OfPanel: true},
		{ID: "resume", Title: "Resume the conversation", Key: "Ctrl+Shift+R", When: func() bool { return exited() && w.FocusedPanel().CanResume }, Run: relaunch(true), OfPanel: true},
		{ID: "relaunch", Title: "Relaunch afresh", Key: "Ctrl+Shift+L", When: exited, Run: relaunch(false), OfPanel: true},
		{ID: "dismiss_not_resumed", Title: "Dismiss the note that it was not resumed", When: func() bool { return focused() && w.FocusedPanel().ResumeWarning != "" },
			Run: onPanel(func(p *api.Panel) { w.User().Terminals.DismissResumeWarning(p.ID) }), OfPanel: true},
		{ID: "close", Title: "Close panel", Key: "Ctrl+Shift+W", When: focused, Run: onPanel(func(p *api.Panel) { closePanel(w, p) }), OfPanel: true},
		{ID: "reopen", Title: "Reopen the last closed panel", Key: "Ctrl+Alt+Shift+T", When: w.HasProject, Run: Act(func() { reopenPanel(w) })},
		{ID: "next_panel", Title: "Next panel", Key: "Ctrl+Tab", When: several, Run: step(1)},
		{ID: "previous_panel", Title: "Previous panel", Key: "Ctrl+Shift+Tab", When: several, Run: step(-1)},
		{ID: "pane_left", Title: "Go to the pane on the left", Key: "Ctrl+Shift+Left", When: split, Run: toward(splits.Left)},
		{ID: "pane_right", Title: "Go to the pane on the right", Key: "Ctrl+Shift+Right", When: split, Run: toward(splits.Right)},
		{ID: "pane_up", Title: "Go to the pane above", Key: "Ctrl+Shift+Up", When: split, Run: toward(splits.Up)},
		{ID: "pane_down", Title: "Go to the pane below", Key: "Ctrl+Shift+Down", When: split, Run: toward(splits.Down)},
		{ID: "move_pane_left", Title: "Move pane left", Key: "Ctrl+Alt+Shift+Left", When: split, Run: move(splits.Left)},
		{ID: "move_pane_right", Title: "Move pane right", Key: "Ctrl+Alt+Shift+Right", When: split, Run: move(splits.Right)},
		{ID: "move_pane_up", Title: "Move pane up", Key: "Ctrl+Alt+Shift+Up", When: split, Run: move(splits.Up)},
		{ID: "move_pane_down", Title: "Move pane down", Key: "Ctrl+Alt+Shift+Down", When: split, Run: move(splits.Down)},
		{ID: "grow_pane", Title: "Make pane larger", When: split, Run: Act(func() { resizePane(w, resizeStep) }), OfPanel: true},
		{ID: "shrink_pane", Title: "Make pane smaller", When: split, Run: Act(func() { resizePane(w, -resizeStep) }), OfPanel: true},
	}
	for position := range numberedPanels {
		commands = append(commands, Command{
			ID: panelCommandID(position), Title: fmt.Sprintf("Go to panel %d", position+1), Key: fmt.Sprintf("Alt+%d", position+1),
			When: func() bool { return position < len(w.Project().Panels) },
			Run:  Act(func() { ShowPanel(w, w.Project().Panels[position].ID) }),
		})
	}
	return Feature{Commands: commands}
}

func jumpToWaiting(w Host) {
	if v, waiting := w.View(), w.Snapshot().Attention; v != nil && v.Choose != nil && len(waiting) > 0 {
		chosen, _ := v.Chosen()
		if v.Choose(waiting[(slices.Index(waiting, chosen)+1)%len(waiting)]) {
			return
		}
	}
	if w.User().View.FocusAfter(w.User().Snapshot().Attention) {
		w.CloseView()
	} else {
		w.Kit().Toast("Nobody is waiting on you.")
	}
}

// resizeStep is the share of its split that a pane gains or loses by one command.
const resizeStep = 0.1

// resizePane moves the divider between the focused pane and its sibling.
func resizePane(w Host, gain float64) {
	node, path := w.Project().Layout, splits.Path("")
	for {
		half, step, ratio := node.First, splits.Path("0"), node.Ratio+gain
		if !half.Shows(w.Project().Focused) {
			half, step, ratio = node.Second, "1", node.Ratio-gain
		}
		if half.IsPane() {
			w.User().View.SetRatio(path, ratio)
			return
		}
		node, path = half, path+step
	}
}

func closePanel(w Host, p *api.Panel) {
	closeIt := func() { w.Kit().Report(w.User().Panels.Close(p.ID)) }
	if !w.User().Panels.Busy(p.ID) {
		closeIt()
		return
	}
	Confirm(w, "Close "+p.Name+"?", "It is still running. Closing ends it, and everything that it started.", "Close", closeIt)
}

func reopenPanel(w Host) {
	project := w.Project().ID
	w.CloseView()
	w.DoThenType("Reopening the panel", func() error {
		_, err := w.User().Closed.Reopen(project)
		return err
	}, w.Report)
}

func openShowBeside(w Host) {
	var choices []Choice
	for _, p := range w.Project().Panels {
		if p.ID != w.Project().Focused {
			choices = append(choices, Choice{panelEntry(w, p), Act(func() { w.User().View.ShowBeside(p.ID, splits.SideBySide) })})
		}
	}
	w.OpenMenu("Show which panel?", choices)
}

func openRename(w Host, p *api.Panel) {
	Ask(w, TextQuestion{Title: "Rename panel", Verb: "Rename", Width: 420, Caption: "Agents and scripts can call it by this name", Hint: "Name", Text: p.Name},
		func(name string) error { return w.User().Panels.Rename(p.ID, name) })
}
