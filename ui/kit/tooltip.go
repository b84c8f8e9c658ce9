package kit

import (
	"image"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"quay/ui/relay"
)

// tooltipDelay keeps tooltips from flashing as the pointer passes over a toolbar.
const tooltipDelay = 450 * time.Millisecond

type tooltip struct {
	owner          *Button
	text, shortcut string
	showAt         time.Time
	wanted         bool // in this frame
}

// Tip gives w, which lays b out, a tooltip. shortcut may be "".
func (k *Kit) Tip(b *Button, text, shortcut string, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		dims := w(gtx)
		// The innermost tip is laid out first, and wins.
		if b.Hovered() && gtx.Enabled() && text != "" && !k.tip.wanted {
			if k.tip.owner != b {
				k.tip = tooltip{owner: b, showAt: gtx.Now.Add(tooltipDelay)}
			}
			k.tip.text, k.tip.shortcut, k.tip.wanted = text, shortcut, true
		}
		return dims
	}
}

// A tooltip answers a pointer that was moved onto something. One that only rests there, after a click or
// while the user types, asks nothing.
func (k *Kit) layoutTooltip(gtx layout.Context, hand relay.Hand) {
	if !k.tip.wanted || !hand.Moved {
		k.tip = tooltip{}
		return
	}
	k.tip.wanted = false
	if gtx.Now.Before(k.tip.showAt) {
		gtx.Execute(op.InvalidateCmd{At: k.tip.showAt})
		return
	}
	window := gtx.Constraints.Max
	gtx.Constraints.Max.X = min(window.X, gtx.Dp(380))
	call, size := Measure(gtx, k.Boxed(Box{Fill: k.Raised, Edge: k.Outline, Radius: controlRadius}, Pad(8, 5, Flow(8,
		k.Label(k.tip.text).Small().Wrap().Layout,
		If(k.tip.shortcut != "", k.Label(k.tip.shortcut).Small().Muted().Layout),
	))))
	Place(gtx, tooltipCorner(hand.At, size, window, gtx.Dp(20), gtx.Dp(4)), call)
}

// tooltipCorner puts a tooltip below the pointer, or above it at the window's foot, and inside the window.
func tooltipCorner(pointer, size, window image.Point, offset, margin int) image.Point {
	at := image.Pt(pointer.X-size.X/2, pointer.Y+offset)
	if at.Y+size.Y > window.Y-margin {
		at.Y = pointer.Y - offset - size.Y
	}
	return image.Pt(max(margin, min(at.X, window.X-margin-size.X)), max(margin, at.Y))
}
