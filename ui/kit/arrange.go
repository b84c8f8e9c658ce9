package kit

import (
	"image"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
)

// Row places children side by side, centred on one line, gap apart.
func Row(gap unit.Dp, children ...layout.FlexChild) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.Y = 0
		return layout.Flex{Alignment: layout.Middle, Gap: gtx.Dp(gap)}.Layout(gtx, children...)
	}
}

// Stack places children one below the other, gap apart. Use it where one of them must Grow.
func Stack(gap unit.Dp, children ...layout.FlexChild) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		return layout.Flex{Axis: layout.Vertical, Gap: gtx.Dp(gap)}.Layout(gtx, children...)
	}
}

// Fit is a child of a Row or Stack that takes the room it needs.
func Fit(w layout.Widget) layout.FlexChild { return layout.Rigid(w) }

// Grow is a child of a Row or Stack that takes what the others leave.
func Grow(w layout.Widget) layout.FlexChild { return layout.Flexed(1, w) }

// Nothing draws nothing. Grow(Nothing) pushes its neighbours apart.
func Nothing(gtx layout.Context) layout.Dimensions {
	return layout.Dimensions{Size: gtx.Constraints.Min}
}

// If is w when shown is true and otherwise nil, which Column and Flow skip.
func If(shown bool, w layout.Widget) layout.Widget {
	if !shown {
		return nil
	}
	return w
}

// Column places widgets one below the other, gap apart. One that is nil or has no height takes no gap.
func Column(gap unit.Dp, widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		var size image.Point
		for _, w := range widgets {
			if w == nil {
				continue
			}
			top := size.Y
			if top > 0 {
				top += gtx.Dp(gap)
			}
			child := gtx
			child.Constraints.Min.Y = 0
			child.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-top)
			if drawn := At(child, image.Pt(0, top), w).Size; drawn.Y > 0 {
				size = image.Pt(max(size.X, drawn.X), top+drawn.Y)
			}
		}
		return layout.Dimensions{Size: gtx.Constraints.Constrain(size)}
	}
}

// Flow places widgets side by side and starts a new line when one does not fit. It skips nil.
func Flow(gap unit.Dp, widgets ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		var at, size image.Point
		for _, w := range widgets {
			if w == nil {
				continue
			}
			call, drawn := Measure(gtx, w)
			if at.X > 0 && at.X+drawn.X > gtx.Constraints.Max.X {
				at = image.Pt(0, size.Y+gtx.Dp(gap))
			}
			Place(gtx, at, call)
			size = image.Pt(max(size.X, at.X+drawn.X), max(size.Y, at.Y+drawn.Y))
			at.X += drawn.X + gtx.Dp(gap)
		}
		return layout.Dimensions{Size: gtx.Constraints.Constrain(size)}
	}
}

// Pad leaves x free to the left and right of w, and y above and below.
func Pad(x, y unit.Dp, w layout.Widget) layout.Widget {
	return Inset(layout.Inset{Left: x, Right: x, Top: y, Bottom: y}, w)
}

// Inset leaves room around w.
func Inset(inset layout.Inset, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions { return inset.Layout(gtx, w) }
}

// Align puts w, at its own size, at one side, corner or the centre of the least room it is given.
func Align(where layout.Direction, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		room := gtx.Constraints.Min
		call, size := Measure(gtx, w)
		room = image.Pt(max(room.X, size.X), max(room.Y, size.Y))
		Place(gtx, where.Position(size, room), call)
		return layout.Dimensions{Size: room}
	}
}

// Width gives w exactly this width, or all there is if that is less.
func Width(width unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Dp(width), gtx.Constraints.Max.X)
		return Wide(w)(gtx)
	}
}

// Wide gives w all the width there is.
func Wide(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		return w(gtx)
	}
}

// Height centres w in a band of this height.
func Height(height unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		band := gtx.Dp(height)
		gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = 0, band
		recording := op.Record(gtx.Ops)
		size := w(gtx).Size
		Place(gtx, image.Pt(0, (band-size.Y)/2), recording.Stop())
		return layout.Dimensions{Size: image.Pt(size.X, band)}
	}
}

// MaxHeight keeps w within this height.
func MaxHeight(height unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.Y = min(gtx.Dp(height), gtx.Constraints.Max.Y)
		gtx.Constraints.Min.Y = min(gtx.Constraints.Min.Y, gtx.Constraints.Max.Y)
		return w(gtx)
	}
}

// Measure lays w out at its own size without drawing it. Place draws the result.
func Measure(gtx layout.Context, w layout.Widget) (op.CallOp, image.Point) {
	gtx.Constraints.Min = image.Point{}
	recording := op.Record(gtx.Ops)
	size := w(gtx).Size
	return recording.Stop(), size
}

// Place draws what Measure recorded, with its corner at at.
func Place(gtx layout.Context, at image.Point, call op.CallOp) {
	defer op.Offset(at).Push(gtx.Ops).Pop()
	call.Add(gtx.Ops)
}

// At lays w out with its corner at at.
func At(gtx layout.Context, at image.Point, w layout.Widget) layout.Dimensions {
	defer op.Offset(at).Push(gtx.Ops).Pop()
	return w(gtx)
}

// Within lays w out to fill r.
func Within(gtx layout.Context, r image.Rectangle, w layout.Widget) {
	gtx.Constraints = layout.Exact(image.Pt(max(0, r.Dx()), max(0, r.Dy())))
	At(gtx, r.Min, w)
}
