package shell

import (
	"image"

	"gioui.org/gesture"
	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"

	"quay/panels/api"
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
	w        Host
	features featureList
	// onPressed is told of a pane that has taken the keyboard for a press.
	onPressed func(panel string)

	panes    map[string]*pane // by panel, for those that have been shown
	dividers map[splits.Path]*divider
	placed   arrangement
	drag     paneDrag
	// current is the panel whose pane is being laid out, if any.
	current string
}

type divider struct{ click gesture.Click }

func (a *paneArea) of(p *api.Panel) *pane {
	if known := a.panes[p.ID]; known != nil {
		return known
	}
	made := &pane{body: a.features.kind(p.Kind).NewBody(p.ID)}
	a.panes[p.ID] = made
	return made
}

func (a *paneArea) layout(gtx layout.Context) layout.Dimensions {
	w := a.w
	root, placed := w.Project().Layout, &a.placed
	if w.Project().Zoomed {
		root = &splits.Node{Panel: w.Project().Focused}
	}
	placed.arrange(root, image.Rectangle{Max: gtx.Constraints.Max}, gtx.Dp(paneGap))
	defer clip.Rect(image.Rectangle{Max: gtx.Constraints.Max}).Push(gtx.Ops).Pop()
	a.takeDrag(gtx)
	for _, at := range placed.panes {
		if p := w.Snapshot().Panel(at.panel); p != nil {
			kit.Within(gtx, at.bounds, a.widget(p))
		}
	}
	for _, at := range placed.dividers {
		a.layoutDivider(gtx, at)
	}
	a.layoutDrop(gtx)
	return layout.Dimensions{Size: gtx.Constraints.Max}
}

// layoutDivider moves a divider by a drag, and centres it on a double click.
func (a *paneArea) layoutDivider(gtx layout.Context, at placedDivider) {
	w := a.w
	d := a.dividers[at.path]
	if d == nil || !gtx.Enabled() { // Behind a dialog it never hears that the pointer has left.
		d = new(divider)
		a.dividers[at.path] = d
	}
	for {
		e, ok := gtx.Event(pointer.Filter{Target: d, Kinds: pointer.Drag})
		if !ok {
			break
		}
		if e, ok := e.(pointer.Event); ok && e.Kind == pointer.Drag {
			w.User().View.SetRatio(at.path, at.ratioAt(e.Position.Round(), gtx.Dp(leastPane)))
		}
	}
	for {
		e, ok := d.click.Update(gtx.Source)
		if !ok {
			break
		}
		if e.Kind == gesture.KindPress && e.NumClicks == 2 {
			w.User().View.SetRatio(at.path, 0.5)
		}
	}
	cursor, line := pointer.CursorColResize, at.bounds.Inset(gtx.Dp(2))
	if at.axis == splits.Stacked {
		cursor = pointer.CursorRowResize
	}
	if d.click.Hovered() || d.click.Pressed() {
		kit.Fill(gtx, line, w.Kit().Outline)
	}
	defer clip.Rect(at.bounds.Inset(-kit.Hairline(gtx))).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, d)
	d.click.Add(gtx.Ops)
	cursor.Add(gtx.Ops)
}

// releaseUndrawn ends a layout: a pane that was left out lets go of its images, and is forgotten if its
// panel has closed.
func (a *paneArea) releaseUndrawn(snapshot *api.Snapshot) {
	for id, p := range a.panes {
		if p.showing && !p.drawn {
			p.body.Release()
			p.bodyOps = op.Ops{}
			for _, f := range a.features {
				if f.PaneHidden != nil {
					f.PaneHidden(id)
				}
			}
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
			p.body.Release()
		}
	}
}
