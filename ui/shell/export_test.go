package shell

import (
	"image"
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

// RailRows gives the ids of the projects and panels in view, and where each is while no feature has a RailTop.
func RailRows(w *Window) (ids []string, places map[string]image.Rectangle) {
	const listTop = 11
	places = map[string]image.Rectangle{}
	for top, row := range w.rail.shownRows {
		id := row.project.ID
		if row.panel != nil {
			id = row.panel.ID
		}
		ids, places[id] = append(ids, id), image.Rect(0, listTop+top, w.rail.drag.size.X, listTop+top+row.height)
	}
	return ids, places
}
