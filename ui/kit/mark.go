package kit

import (
	"image/color"
	"math"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
)

// Mark is a small shape that shows a status, so that colour is never the only sign.
type Mark uint8

// The marks, with the status that each stands for.
const (
	MarkRing     Mark = iota + 1 // idle, or still to do
	MarkHalf                     // working
	MarkTriangle                 // waiting on the user
	MarkCheck                    // done and not yet seen
	MarkCross                    // failed
	MarkSquare                   // exited
	MarkDots                     // starting
	MarkDash                     // unknown
	MarkPrompt                   // a shell
	MarkPointer                  // a browser that an agent drives
	MarkGlobe                    // any other browser
	MarkDot                      // a light that is on
	MarkChanges                  // a panel of changes
	MarkPage                     // a file
	markSpinner                  // the first of spinnerSteps
)

const spinnerSteps = 8

// Mark draws mark in colour c, to stand beside text.
func (k *Kit) Mark(mark Mark, c color.NRGBA) layout.Widget { return besideText(k.squareMark(mark, c)) }

// Spinner turns while the user waits. Each step costs a frame, so there are few, and none behind a dialog.
func (k *Kit) Spinner(c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		const step = time.Second / spinnerSteps
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Truncate(step).Add(step)})
		return k.Mark(markSpinner+Mark(gtx.Now.Nanosecond()/int(step)), c)(gtx)
	}
}

// Waiting says what the user is waiting for, beside a Spinner.
func (k *Kit) Waiting(text string) layout.Widget {
	return Row(6, Fit(k.Spinner(k.Accent)), Fit(k.Label(text+"…").Small().Muted().Layout))
}

func (k *Kit) squareMark(mark Mark, c color.NRGBA) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size := gtx.Dp(IconSize)
		return k.drawGlyph(gtx, spriteKey{mark: mark, size: size, fill: c}, func() func(x, y int) float64 {
			scale := float64(size) / float64(IconSize)
			return func(x, y int) float64 {
				return coverage(scale * mark.distance(point{(float64(x)+0.5)/scale - 8, (float64(y)+0.5)/scale - 8}))
			}
		})
	}
}

// point is a place in a mark's 16 by 16 square, measured from its centre.
type point struct{ x, y float64 }

// distance is how far p lies outside the mark, and negative inside it.
func (m Mark) distance(p point) float64 {
	const pen = 0.75 // half the width of a stroke
	fromCentre := math.Hypot(p.x, p.y)
	ring := math.Abs(fromCentre-4.5) - pen
	switch m {
	case MarkRing:
		return ring
	case MarkHalf:
		return min(ring, max(fromCentre-4.5, p.x))
	case MarkTriangle:
		return p.toPolygon(point{0, -4.6}, point{5.2, 4.4}, point{-5.2, 4.4}) - 0.6
	case MarkCheck:
		return p.toLine(point{-4.2, 0.4}, point{-1.4, 3.4}, point{4.4, -3.4}) - pen
	case MarkCross:
		return min(p.toLine(point{-3.6, -3.6}, point{3.6, 3.6}), p.toLine(point{-3.6, 3.6}, point{3.6, -3.6})) - 1
	case MarkSquare:
		return p.toPolygon(point{-3, -3}, point{3, -3}, point{3, 3}, point{-3, 3}) - 1
	case MarkDots:
		return min(fromCentre, math.Hypot(math.Abs(p.x)-4, p.y)) - 1.25
	case MarkDash:
		return p.toLine(point{-3.5, 0.5}, point{3.5, 0.5}) - pen
	case MarkPrompt:
		return p.toLine(point{-1.8, -3.6}, point{1.8, 0}, point{-1.8, 3.6}) - pen
	case MarkPointer:
		return p.toPolygon(point{-4, -5}, point{5, 0.4}, point{0.6, 1.4}, point{-2.4, 5}) - 0.5
	case MarkGlobe:
		meridian := math.Abs(math.Hypot(math.Abs(p.x)+5, p.y)-7.3) - 0.5
		return min(math.Abs(fromCentre-5.4)-0.6, max(fromCentre-5.4, min(meridian, math.Abs(p.y)-0.5)))
	case MarkDot:
		return fromCentre - 3.5
	case MarkChanges:
		return min(p.toLine(point{-3.5, -1.5}, point{3.5, -1.5}), p.toLine(point{0, -5}, point{0, 2}), p.toLine(point{-3.5, 4.5}, point{3.5, 4.5})) - 0.6
	case MarkPage:
		sheet := p.toLine(point{-4.5, -5.5}, point{1.5, -5.5}, point{4.5, -2.5}, point{4.5, 5.5}, point{-4.5, 5.5}, point{-4.5, -5.5})
		return min(sheet, p.toLine(point{-2, -0.5}, point{2, -0.5}), p.toLine(point{-2, 2.5}, point{2, 2.5})) - 0.5
	default: // a ring with a quarter left out
		sin, cos := math.Sincos(2 * math.Pi * float64(m-markSpinner) / spinnerSteps)
		return max(ring, min(p.x*cos+p.y*sin, p.y*cos-p.x*sin))
	}
}

// toLine is the distance to the line through corners.
func (p point) toLine(corners ...point) float64 {
	nearest := math.Inf(1)
	for i, b := range corners[1:] {
		a := corners[i]
		dx, dy := b.x-a.x, b.y-a.y
		along := min(max(((p.x-a.x)*dx+(p.y-a.y)*dy)/(dx*dx+dy*dy), 0), 1)
		nearest = min(nearest, math.Hypot(p.x-a.x-along*dx, p.y-a.y-along*dy))
	}
	return nearest
}

// toPolygon is the distance to the polygon's outline, negative inside.
func (p point) toPolygon(corners ...point) float64 {
	corners = append(corners, corners[0])
	distance := p.toLine(corners...)
	for i, b := range corners[1:] {
		a := corners[i]
		if (a.y > p.y) != (b.y > p.y) && p.x < a.x+(p.y-a.y)*(b.x-a.x)/(b.y-a.y) {
			distance = -distance
		}
	}
	return distance
}
