// Package companion is what the panes that sit beside an agent have in common.
package companion

import (
	"gioui.org/layout"

	"quay/panels/api"
	"quay/ui/kit"
	"quay/ui/shell"
)

// leastWidth is what it takes to read code.
const leastWidth = 400

// Room zooms a pane that is too narrow to read when it first shows.
type Room struct{ checked bool }

// Fit is called at the start of each layout.
func (r *Room) Fit(gtx layout.Context, w shell.Host, p *api.Panel) {
	if project := w.Project(); !r.checked && project.Focused == p.ID && !project.Zoomed && w.View() == nil && gtx.Constraints.Max.X < gtx.Dp(leastWidth) {
		w.User().View.ToggleZoom()
		kit.Refresh(gtx)
	}
	r.checked = true
}

// Close closes such a panel, and gives the keyboard back to its agent if that has a pane.
func Close(w shell.Host, id string) {
	p := w.Snapshot().Panel(id)
	if p == nil {
		return
	}
	back := w.ProjectByID(p.Project).Layout.Shows(p.Opener)
	if w.Report(w.User().Panels.Close(id)); back && p.Opener != "" {
		w.User().View.Focus(p.Opener)
	}
}
