package ui

import (
	"image"

	"gioui.org/gesture"
	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"quay/panels"
	splits "quay/panels/layout"
	"quay/ui/kit"
)

const (
	paneGap = 6
	// leastPane is how small a drag can make a pane: its header and a few rows or columns.
	leastPane = 110
)

// paneArea is the state of the split panes.
type paneArea struct {
	panes    map[string]*pane // by panel, for those that have been shown
	dividers map[splits.Path]*divider
	placed   arrangement
	// current is the panel whose pane is being laid out, if any.
	current string
}

type divider struct{ click gesture.Click }

func (w *Window) paneOf(p *panels.Panel) *pane {
	if known := w.panes.panes[p.ID]; known != nil {
		return known
	}
	made := &pane{body: &terminalBody{w: w, panel: p.ID}}
	for _, f := range w.features {
		if newBody := f.bodies[p.Kind]; newBody != nil {
			made.body = newBody()
		}
	}
	if w.panes.panes == nil {
		w.panes.panes, w.panes.dividers = map[string]*pane{}, map[splits.Path]*divider{}
	}
	w.panes.panes[p.ID] = made
	return made
}

// focusedPanel is the panel in front of the user, or nil if there is none or a view covers it.
func (w *Window) focusedPanel() *panels.Panel {
	if w.view != nil {
		return nil
	}
	return w.snapshot.Focused()
}

// focusedBody is the inside of focusedPanel's pane, or nil.
func (w *Window) focusedBody() paneBody {
	if p := w.focusedPanel(); p != nil {
		return w.paneOf(p).body
	}
	return nil
}

func (w *Window) layoutPanes(gtx layout.Context) layout.Dimensions {
	root, placed := w.project.Layout, &w.panes.placed
	if w.project.Zoomed {
		root = &splits.Node{Panel: w.project.Focused}
	}
	placed.arrange(root, image.Rectangle{Max: gtx.Constraints.Max}, gtx.Dp(paneGap))
	for _, at := range placed.panes {
		if p := w.snapshot.Panel(at.panel); p != nil {
			kit.Within(gtx, at.bounds, w.paneWidget(p))
		}
	}
	for _, at := range placed.dividers {
		w.layoutDivider(gtx, at)
	}
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

// layoutDivider moves a divider by a drag, and centres it on a double click.
func (w *Window) layoutDivider(gtx layout.Context, at placedDivider) {
	d := w.panes.dividers[at.path]
	if d == nil || !gtx.Enabled() { // Behind a dialog it never hears that the pointer has left.
		d = new(divider)
		w.panes.dividers[at.path] = d
	}
	for {
		e, ok := gtx.Event(pointer.Filter{Target: d, Kinds: pointer.Drag})
		if !ok {
			break
		}
		if e, ok := e.(pointer.Event); ok && e.Kind == pointer.Drag {
			w.workspace.SetRatio(at.path, at.ratioAt(e.Position.Round(), gtx.Dp(leastPane)))
		}
	}
	for {
		e, ok := d.click.Update(gtx.Source)
		if !ok {
			break
		}
		if e.Kind == gesture.KindPress && e.NumClicks == 2 {
			w.workspace.SetRatio(at.path, 0.5)
		}
	}
	cursor, line := pointer.CursorColResize, at.bounds.Inset(gtx.Dp(2))
	if at.axis == splits.Stacked {
		cursor = pointer.CursorRowResize
	}
	if d.click.Hovered() || d.click.Pressed() {
		kit.Fill(gtx, line, w.kit.Outline)
	}
	defer clip.Rect(at.bounds.Inset(-kit.Hairline(gtx))).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, d)
	d.click.Add(gtx.Ops)
	cursor.Add(gtx.Ops)
}

// releaseUndrawn ends a layout: a pane that was left out lets go of its images, and is forgotten if its
// panel has closed.
func (a *paneArea) releaseUndrawn(snapshot *panels.Snapshot) {
	for id, p := range a.panes {
		if p.showing && !p.drawn {
			p.body.release()
			p.question, p.bodyOps = questionBar{}, op.Ops{}
		}
		p.showing, p.drawn = p.drawn, false
		if !p.showing && snapshot.Panel(id) == nil {
			delete(a.panes, id)
		}
	}
}

func (a *paneArea) releaseAll() {
	for _, p := range a.panes {
		if p.showing {
			p.body.release()
		}
	}
}
