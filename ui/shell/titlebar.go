package shell

import (
	"image"

	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/ui/kit"
	"quay/ui/platform"
)

const (
	titleBarHeight = 32
	// resizeEdge is the rim in which Gio starts a resize, and a little more.
	resizeEdge = 4
)

// titleBar stands in for the system's where a Wayland compositor draws none, as GNOME and Weston do not.
type titleBar struct {
	window  *platform.Decoration // nil while there is no bar to draw
	onClose func()

	minimize, maximize, close kit.Button
}

// contentArea returns the part of the window that is not the bar's.
func (t *titleBar) contentArea(gtx layout.Context) image.Rectangle {
	rest := image.Rectangle{Max: gtx.Constraints.Max}
	if t.window != nil {
		rest.Min.Y = gtx.Dp(titleBarHeight)
	}
	return rest
}

func (t *titleBar) layout(gtx layout.Context, k *kit.Kit, text string, inFront bool) {
	if t.window == nil {
		return
	}
	size, height, line := gtx.Constraints.Max, t.contentArea(gtx).Min.Y, kit.Hairline(gtx)
	switch {
	case t.minimize.Clicked(gtx):
		t.window.Minimize()
	case t.maximize.Clicked(gtx):
		t.window.ToggleMaximized()
	case t.close.Clicked(gtx):
		t.onClose()
	}

	kit.Fill(gtx, image.Rect(0, 0, size.X, height-line), k.Rail)
	kit.Fill(gtx, image.Rect(0, height-line, size.X, height), k.Border)
	maximize := k.IconButton(&t.maximize, icons.ImageCropSquare, "Maximise", "")
	if t.window.Maximized {
		maximize = k.IconButton(&t.maximize, icons.ImageFilterNone, "Restore the window's size", "")
	}
	buttons, taken := kit.Measure(gtx, kit.Pad(6, 4, kit.Row(6,
		kit.Fit(k.IconButton(&t.minimize, icons.ContentRemove, "Minimise", "")),
		kit.Fit(maximize),
		kit.Fit(k.IconButton(&t.close, icons.NavigationClose, "Close the window", "")),
	)))
	kit.Place(gtx, image.Pt(size.X-taken.X, 0), buttons)
	title := k.Label(text).Bold()
	if !inFront {
		title = title.Muted()
	}
	kit.Within(gtx, image.Rect(taken.X, 0, size.X-taken.X, height-line), kit.Align(layout.Center, title.Layout))

	t.window.Grip = image.Rect(0, 0, size.X-taken.X, height)
	if !t.window.Maximized {
		t.window.Grip.Min = image.Pt(gtx.Dp(resizeEdge), gtx.Dp(resizeEdge))
		outline(gtx, k)
	}
}

// outline parts the window from whatever is behind it, since such a compositor draws no shadow either.
func outline(gtx layout.Context, k *kit.Kit) {
	x, y, line := gtx.Constraints.Max.X, gtx.Constraints.Max.Y, kit.Hairline(gtx)
	for _, side := range [...]image.Rectangle{
		image.Rect(0, 0, x, line), image.Rect(0, y-line, x, y), image.Rect(0, 0, line, y), image.Rect(x-line, 0, x, y),
	} {
		kit.Fill(gtx, side, k.Outline)
	}
}
