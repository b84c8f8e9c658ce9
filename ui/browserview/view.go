// Package browserview draws a browser panel's page and gives it the user's pointer and keys.
package browserview

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/op/paint"

	"quay/panels/browser"
	"quay/ui/kit"
)

// View is the widget for one panel's page.
type View struct {
	Panel *browser.Panel
	// Invalidate asks for a frame, from any goroutine.
	Invalidate func()
	// Do runs work off the frame loop, and shows its error.
	Do func(doing string, work func() error)

	// The picture keeps its ImageOp, so that Gio uploads it once however often the window is drawn.
	frame   *image.RGBA
	picture paint.ImageOp
	// corner is where the picture starts. One that is narrower than the view by choice is centred.
	corner image.Point

	mouse    mouse
	keyboard keyboard
	menu     menu
	paste    *pasteRequest
	region   region
	pointing bool
	// hover is for the page's tooltip.
	hover kit.Button
}

// Focus gives the page the keyboard.
func (v *View) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: v}) }

// Focused reports whether the page has the keyboard.
func (v *View) Focused(gtx layout.Context) bool { return gtx.Focused(v) }

// Release stops the pictures of a view that has left the screen.
func (v *View) Release() {
	v.Panel.Hide()
	v.Panel.Point(false)
	v.frame, v.picture, v.region = nil, paint.ImageOp{}, region{}
}

// Layout fills gtx.Constraints.Max with the page, pixel for pixel.
func (v *View) Layout(gtx layout.Context, k *kit.Kit, state browser.State) layout.Dimensions {
	size := gtx.Constraints.Max
	v.Panel.Show(browser.View{Size: size, Scale: float64(gtx.Metric.PxPerDp), Redraw: v.Invalidate})
	v.pointing, v.corner = state.Pointing, image.Point{}
	if frame := v.Panel.Frame(); frame != nil && state.Width > 0 {
		v.corner.X = max(0, size.X-frame.Rect.Dx()) / 2
	}
	v.updateMenu(gtx, state.Menu)
	v.updateKeyboard(gtx)
	v.updateMouse(gtx)
	v.updateClipboard(gtx)

	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	cursor := cursors[state.Cursor]
	if v.pointing || v.region.choosing {
		cursor, state.Tooltip = pointer.CursorCrosshair, ""
	}
	k.Tip(&v.hover, state.Tooltip, "", v.hover.Area(func(gtx layout.Context) layout.Dimensions {
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, v)
		cursor.Add(gtx.Ops)
		defer op.Offset(v.corner).Push(gtx.Ops).Pop()
		v.drawPicture(gtx)
		v.region.draw(gtx, k, image.Rectangle{Max: size}.Sub(v.corner))
		return layout.Dimensions{Size: size}
	}))(gtx)
	v.layoutMenu(gtx, k)
	return layout.Dimensions{Size: size}
}

func (v *View) drawPicture(gtx layout.Context) {
	frame := v.Panel.Frame()
	if frame == nil {
		return
	}
	if frame != v.frame {
		v.frame, v.picture = frame, paint.NewImageOp(frame)
		v.picture.Filter = paint.FilterNearest // which also spares building mipmaps
	}
	defer clip.Rect(frame.Rect).Push(gtx.Ops).Pop()
	v.picture.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}
