package shell

import (
	"time"

	"gioui.org/layout"
)

func ShowsProgress(w *Window, now time.Time) bool { return w.progress(layout.Context{Now: now}) != nil }

func RailPosition(w *Window) layout.Position { return w.rail.scroll.Position }

// KeptPanes says of each pane that the window keeps whether it is on screen.
func KeptPanes(w *Window) map[string]bool {
	kept := map[string]bool{}
	for id, pane := range w.panes.panes {
		kept[id] = pane.showing
	}
	return kept
}
