package shell

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	splits "quay/panels/layout"
	"quay/ui/kit"
)

// dragSlop is how far the pointer goes before a press on a header is a drag. It is more than a text field
// needs, so the address in a browser's header keeps its own drags.
const dragSlop = 8

// paneDrag is a pane that is being taken by its header to another place.
type paneDrag struct {
	// panel is "" while no header is held.
	panel    string
	from, at image.Point
	moving   bool
}

// drop is what letting go would do: a swap with target, or a move to one side of it.
type drop struct {
	target string
	swaps  bool
	side   splits.Direction
	bounds image.Rectangle
}

// dropAt moves to the edge that the pointer is within a quarter of, and swaps in the middle or on the header.
func dropAt(panes []placedPane, dragged string, at image.Point, header int) (d drop, ok bool) {
	for _, pane := range panes {
		r := pane.bounds
		if pane.panel == dragged || !at.In(r) {
			continue
		}
		d = drop{target: pane.panel, swaps: true, bounds: r}
		x, y := float64(at.X-r.Min.X)/float64(r.Dx()), float64(at.Y-r.Min.Y)/float64(r.Dy())
		middle, nearest := r.Min.Add(r.Size().Div(2)), 0.25
		for side, edge := range [...]struct {
			distance float64
			half     image.Rectangle
		}{
			splits.Left:  {x, image.Rect(r.Min.X, r.Min.Y, middle.X, r.Max.Y)},
			splits.Right: {1 - x, image.Rect(middle.X, r.Min.Y, r.Max.X, r.Max.Y)},
			splits.Up:    {y, image.Rect(r.Min.X, r.Min.Y, r.Max.X, middle.Y)},
			splits.Down:  {1 - y, image.Rect(r.Min.X, middle.Y, r.Max.X, r.Max.Y)},
		} {
			if edge.distance < nearest && at.Y >= r.Min.Y+header {
				nearest, d.swaps, d.side, d.bounds = edge.distance, false, splits.Direction(side), edge.half
			}
		}
		return d, true
	}
	return d, false
}

// takeDrag comes before the panes, inside an area around them all: it hears each press that they do.
func (a *paneArea) takeDrag(gtx layout.Context) {
	d, header := &a.drag, gtx.Dp(headerHeight)
	event.Op(gtx.Ops, d)
	if !gtx.Enabled() || d.moving && kit.LastPress(gtx, key.Filter{Name: key.NameEscape}).Name != "" {
		*d = paneDrag{}
	}
	for {
		next, ok := gtx.Event(pointer.Filter{Target: d, Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Cancel})
		if !ok {
			return
		}
		e, _ := next.(pointer.Event)
		switch d.at = e.Position.Round(); e.Kind {
		case pointer.Press:
			*d = paneDrag{from: d.at}
			for _, pane := range a.placed.panes {
				if e.Buttons == pointer.ButtonPrimary && len(a.placed.panes) > 1 && d.from.In(pane.bounds) && d.from.Y < pane.bounds.Min.Y+header {
					d.panel = pane.panel
				}
			}
		case pointer.Drag:
			if gone := d.at.Sub(d.from); d.panel != "" && !d.moving && max(gone.X, -gone.X, gone.Y, -gone.Y) > gtx.Dp(dragSlop) {
				d.moving = true
				gtx.Execute(pointer.GrabCmd{Tag: d, ID: e.PointerID}) // The press is no longer a click.
			}
		default:
			if to, ok := dropAt(a.placed.panes, d.panel, d.at, header); ok && d.moving && e.Kind == pointer.Release {
				if to.swaps {
					a.w.User().View.SwapPanes(d.panel, to.target)
				} else {
					a.w.User().View.MovePane(d.panel, to.target, to.side)
				}
			}
			*d = paneDrag{}
		}
	}
}

// layoutDrop shows where the pane would go.
func (a *paneArea) layoutDrop(gtx layout.Context) {
	k := a.w.Kit()
	if !a.drag.moving {
		return
	}
	pointer.CursorGrabbing.Add(gtx.Ops)
	to, ok := dropAt(a.placed.panes, a.drag.panel, a.drag.at, gtx.Dp(headerHeight))
	if !ok {
		return
	}
	veil, text := k.Accent, "Move here"
	if veil.A = 40; to.swaps {
		text = "Swap"
	}
	k.DrawBox(gtx, to.bounds, kit.Box{Fill: veil, Edge: k.Accent, Radius: 7})
	kit.Within(gtx, to.bounds, kit.Align(layout.Center, k.Boxed(kit.Box{Fill: k.Accent, Radius: 5}, kit.Pad(10, 5, k.Label(text).Bold().In(k.OnAccent).Layout))))
}

// movePane swaps the focused pane with its neighbour. At the window's edge it spreads along that edge.
func movePane(w Host, side splits.Direction) {
	project := w.Project()
	if neighbour := project.Layout.Neighbour(project.Focused, side); neighbour != "" {
		w.User().View.SwapPanes(project.Focused, neighbour)
	} else {
		w.User().View.MovePane(project.Focused, "", side)
	}
}
