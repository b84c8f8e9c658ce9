package shell

import (
	"image"

	"gioui.org/gesture"
	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"quay/ui/kit"
)

// The limits of the rail's width, and what one command adds or takes, in dp. It never has more than half of the window.
const leastRail, mostRail, railStep = 160, 560, 40

// railEdge is the strip by which the rail's width is dragged.
type railEdge struct {
	click gesture.Click
	// width is that of the last layout, in dp.
	width int
}

func (r *rail) width(gtx layout.Context) int {
	switch window := gtx.Constraints.Max.X; {
	case r.kept.Hidden:
		return 0
	case r.w.View() != nil && r.w.View().Chosen != nil && window < gtx.Dp(1000):
		// Such a view has a list of its own, and its terminal needs the room.
		return 0
	case r.kept.Width > 0:
		return min(gtx.Dp(unit.Dp(min(max(r.kept.Width, leastRail), mostRail))), window/2)
	default:
		return min(gtx.Dp(252), max(gtx.Dp(190), window/4))
	}
}

func (r *rail) setWidth(dp int) { r.kept.Width = min(max(dp, leastRail), mostRail) }

func (r *rail) widen(by int) {
	r.setWidth(r.edge.width + by)
	r.keep()
}

// layoutEdge lies in the gap beside the rail. A double click gives the rail its usual width.
func (r *rail) layoutEdge(gtx layout.Context, side, height int) {
	edge := &r.edge
	if edge.width = int(gtx.Metric.PxToDp(side)); !gtx.Enabled() { // Behind a dialog it never hears that the pointer has left.
		edge.click = gesture.Click{}
	}
	for {
		e, ok := gtx.Event(pointer.Filter{Target: edge, Kinds: pointer.Drag | pointer.Release})
		if !ok {
			break
		}
		if e, ok := e.(pointer.Event); ok && e.Kind == pointer.Drag {
			r.setWidth(int(gtx.Metric.PxToDp(int(e.Position.X))))
			kit.Refresh(gtx)
		} else {
			r.keep()
		}
	}
	for {
		e, ok := edge.click.Update(gtx.Source)
		if !ok {
			break
		}
		if e.Kind == gesture.KindPress && e.NumClicks == 2 {
			r.kept.Width = 0
		}
	}
	if edge.click.Hovered() || edge.click.Pressed() {
		kit.Fill(gtx, image.Rect(side-gtx.Dp(1), 0, side+gtx.Dp(1), height), r.w.Kit().Outline)
	}
	defer clip.Rect(image.Rect(side-gtx.Dp(2), 0, side+gtx.Dp(paneGap-1), height)).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, edge)
	edge.click.Add(gtx.Ops)
	pointer.CursorColResize.Add(gtx.Ops)
}
