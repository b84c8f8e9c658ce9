package kit

import (
	"image"

	"gioui.org/layout"
	"gioui.org/unit"
)

// Fits reports whether w, given all the room that it wants, stays within the width there is.
func Fits(gtx layout.Context, w layout.Widget) bool {
	width := gtx.Constraints.Max.X
	gtx.Constraints.Max.X *= 2
	_, size := Measure(gtx, w)
	return size.X <= width
}

// WithFoot puts foot right below body, and makes body shorter if there is no room for both.
func WithFoot(gap unit.Dp, body, foot layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		call, size := Measure(gtx, foot)
		gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = 0, max(0, gtx.Constraints.Max.Y-size.Y-gtx.Dp(gap))
		top := body(gtx).Size.Y + gtx.Dp(gap)
		Place(gtx, image.Pt(0, top), call)
		return layout.Dimensions{Size: image.Pt(gtx.Constraints.Max.X, top+size.Y)}
	}
}

// WithTail puts tail right after head, and cuts head short if there is no room for both.
func WithTail(gap unit.Dp, head, tail layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		call, size := Measure(gtx, tail)
		return Row(gap,
			Fit(func(gtx layout.Context) layout.Dimensions {
				gtx.Constraints.Max.X = max(0, gtx.Constraints.Max.X-size.X)
				return head(gtx)
			}),
			Fit(func(gtx layout.Context) layout.Dimensions {
				call.Add(gtx.Ops)
				return layout.Dimensions{Size: size}
			}),
		)(gtx)
	}
}

// BesideOrAbove puts text left of buttons if all of it fits there, and otherwise above them.
func BesideOrAbove(text, buttons layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		width, gap := gtx.Constraints.Max.X, gtx.Dp(8)
		buttonsCall, buttonsSize := Measure(gtx, buttons)
		gtx.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-buttonsSize.Y-gap)
		textCall, textSize := Measure(gtx, text)
		height := textSize.Y + gap + buttonsSize.Y
		textAt, buttonsAt := image.Point{}, image.Pt(width-buttonsSize.X, textSize.Y+gap)
		if textSize.X+gap+buttonsSize.X <= width {
			height = max(textSize.Y, buttonsSize.Y)
			textAt.Y, buttonsAt.Y = (height-textSize.Y)/2, (height-buttonsSize.Y)/2
		}
		Place(gtx, textAt, textCall)
		Place(gtx, buttonsAt, buttonsCall)
		return layout.Dimensions{Size: image.Pt(width, height)}
	}
}
