package shell

import (
	"image"
	"time"

	"gioui.org/app"
	"gioui.org/unit"

	"quay/panels/api"
	"quay/ui/platform"
)

var usualSize, leastSize = image.Pt(1280, 800), image.Pt(560, 360)

// sizeSettles is how long a size must last to be kept. A window manager can resize a window before it says that it has maximised it.
const sizeSettles = 300 * time.Millisecond

// keptSize remembers the native window's size for the next one.
type keptSize struct {
	native *platform.Window
	view   api.View
	// seen is the last frame's size, in dp.
	seen    image.Point
	settled *time.Timer
}

// openNative makes a window of the size that the last one had.
func openNative(view api.View) *keptSize {
	const largest = 16384 // No GPU draws more, whatever a damaged file says.
	kept, size := view.Window().Size, usualSize
	if kept.Width > 0 && kept.Height > 0 {
		size = image.Pt(min(max(kept.Width, leastSize.X), largest), min(max(kept.Height, leastSize.Y), largest))
	}
	native := platform.NewWindow(app.Size(unit.Dp(size.X), unit.Dp(size.Y)), app.MinSize(unit.Dp(leastSize.X), unit.Dp(leastSize.Y)))
	if kept.Maximised {
		native.OpenMaximised()
	}
	return &keptSize{native: native, view: view}
}

// sawFrame has post call keep on the frame loop, once the size has settled.
func (k *keptSize) sawFrame(e app.FrameEvent, post func(func())) {
	size := image.Pt(int(e.Metric.PxToDp(e.Size.X)+0.5), int(e.Metric.PxToDp(e.Size.Y)+0.5))
	if size == k.seen {
		return
	}
	if k.seen = size; k.settled == nil {
		k.settled = time.AfterFunc(sizeSettles, func() { post(k.keep) })
	}
	k.settled.Reset(sizeSettles)
}

func (k *keptSize) keep() {
	before := k.view.Window().Size
	size := before
	if size.Maximised = k.native.Maximised(); !size.Maximised {
		size.Width, size.Height = k.seen.X, k.seen.Y
	}
	if size != before && k.seen != (image.Point{}) {
		k.view.SetWindowSize(size)
	}
}
