// Package browserview draws a browser panel's page and gives it the user's pointer and keys.
package browserview

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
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

	// The picture keeps its ImageOp, so that Gio uploads it once however often the window is drawn.
	frame   *image.RGBA
	picture paint.ImageOp

	mouse    mouse
	keyboard keyboard
	menu     menu
}

// Focus gives the page the keyboard.
func (v *View) Focus(gtx layout.Context) { gtx.Execute(key.FocusCmd{Tag: v}) }

// Focused reports whether the page has the keyboard.
func (v *View) Focused(gtx layout.Context) bool { return gtx.Focused(v) }

// Release stops the pictures of a view that has left the screen.
func (v *View) Release() {
	v.Panel.Hide()
	v.frame, v.picture = nil, paint.ImageOp{}
}

// Layout fills gtx.Constraints.Max with the page, pixel for pixel.
func (v *View) Layout(gtx layout.Context, k *kit.Kit, state browser.State) layout.Dimensions {
	size := gtx.Constraints.Max
	v.Panel.Show(browser.View{Size: size, Scale: float64(gtx.Metric.PxPerDp), Redraw: v.Invalidate})
	v.updateMenu(gtx, state.Menu)
	v.updateKeyboard(gtx)
	v.updateMouse(gtx)
	v.updateClipboard(gtx)

	defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
	area := clip.Rect{Max: size}.Push(gtx.Ops)
	event.Op(gtx.Ops, v)
	cursors[state.Cursor].Add(gtx.Ops)
	v.drawPicture(gtx)
	area.Pop()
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
