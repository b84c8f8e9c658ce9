package kit

import (
	"image"
	"image/color"
	"math"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"
	"gioui.org/unit"
)

// Box is the look of a rounded rectangle. A zero colour is not drawn.
type Box struct {
	Fill, Edge color.NRGBA
	Radius     unit.Dp
}

// Fill paints r.
func Fill(gtx layout.Context, r image.Rectangle, c color.NRGBA) {
	if c.A != 0 && !r.Empty() {
		paint.FillShape(gtx.Ops, c, clip.Rect(r).Op())
	}
}

// Hairline is the width in pixels of every border and rule.
func Hairline(gtx layout.Context) int { return max(1, int(gtx.Metric.PxPerDp)) }

// Rule is a line across all the width there is.
func Rule(c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := image.Pt(gtx.Constraints.Max.X, Hairline(gtx))
		Fill(gtx, image.Rectangle{Max: size}, c)
		return layout.Dimensions{Size: size}
	}
}

// Boxed draws box behind w.
func (k *Kit) Boxed(box Box, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		recording := op.Record(gtx.Ops)
		size := gtx.Constraints.Constrain(w(gtx).Size)
		content := recording.Stop()
		k.DrawBox(gtx, image.Rectangle{Max: size}, box)
		content.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// DrawBox paints r as box. No pixel is painted twice.
func (k *Kit) DrawBox(gtx layout.Context, r image.Rectangle, box Box) {
	if r.Empty() || box.Fill.A == 0 && box.Edge.A == 0 {
		return
	}
	line := 0
	if box.Edge.A != 0 {
		line = Hairline(gtx)
	}
	radius := min(max(gtx.Dp(box.Radius), line), r.Dx()/2, r.Dy()/2)
	in := r.Inset(radius)

	Fill(gtx, image.Rect(r.Min.X+line, in.Min.Y, r.Max.X-line, in.Max.Y), box.Fill)
	Fill(gtx, image.Rect(in.Min.X, r.Min.Y+line, in.Max.X, in.Min.Y), box.Fill)
	Fill(gtx, image.Rect(in.Min.X, in.Max.Y, in.Max.X, r.Max.Y-line), box.Fill)
	Fill(gtx, image.Rect(in.Min.X, r.Min.Y, in.Max.X, r.Min.Y+line), box.Edge)
	Fill(gtx, image.Rect(in.Min.X, r.Max.Y-line, in.Max.X, r.Max.Y), box.Edge)
	Fill(gtx, image.Rect(r.Min.X, in.Min.Y, r.Min.X+line, in.Max.Y), box.Edge)
	Fill(gtx, image.Rect(r.Max.X-line, in.Min.Y, r.Max.X, in.Max.Y), box.Edge)
	k.drawCorners(gtx, r, spriteKey{size: radius, line: line, fill: box.Fill, edge: box.Edge}, false)
}

// Frame draws a rounded edge over content that is already drawn to fill r, and covers the content's
// corners with outside. It stands in for a rounded clip, which would be redrawn in every frame.
func (k *Kit) Frame(gtx layout.Context, r image.Rectangle, radius unit.Dp, edge, outside color.NRGBA) {
	line, corner := Hairline(gtx), min(gtx.Dp(radius), r.Dx()/2, r.Dy()/2)
	in := r.Inset(corner)
	Fill(gtx, image.Rect(in.Min.X, r.Min.Y, in.Max.X, r.Min.Y+line), edge)
	Fill(gtx, image.Rect(in.Min.X, r.Max.Y-line, in.Max.X, r.Max.Y), edge)
	Fill(gtx, image.Rect(r.Min.X, in.Min.Y, r.Min.X+line, in.Max.Y), edge)
	Fill(gtx, image.Rect(r.Max.X-line, in.Min.Y, r.Max.X, in.Max.Y), edge)
	k.drawCorners(gtx, r, spriteKey{size: corner, line: line, fill: outside, edge: edge}, true)
}

// drawCorners draws a quarter of one disc in each corner of r. key.size is the disc's radius.
func (k *Kit) drawCorners(gtx layout.Context, r image.Rectangle, key spriteKey, fillOutside bool) {
	radius := key.size
	if radius <= 0 {
		return
	}
	key.outside = fillOutside
	disc := k.sprites.get(key, func() *image.RGBA {
		centre := float64(radius) - 0.5
		return paintSquare(2*radius, func(x, y int) [2]ink {
			distance := math.Hypot(float64(x)-centre, float64(y)-centre) - float64(radius)
			outer, inner := coverage(distance), coverage(distance+float64(key.line))
			if fillOutside {
				return [2]ink{{key.edge, outer - inner}, {key.fill, 1 - outer}}
			}
			return [2]ink{{key.edge, outer - inner}, {key.fill, inner}}
		})
	})
	for _, side := range [4]image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
		corner := r.Min.Add(image.Pt(side.X*(r.Dx()-radius), side.Y*(r.Dy()-radius)))
		drawSprite(gtx, disc, corner.Sub(side.Mul(radius)), image.Rectangle{Min: corner, Max: corner.Add(image.Pt(radius, radius))})
	}
}
