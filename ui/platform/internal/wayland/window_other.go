//go:build !linux

package wayland

import (
	"image"

	"gioui.org/app"
	"gioui.org/unit"

	"quay/ui/platform/internal/exchange"
)

// Window is never made here: there is no Wayland.
type Window struct {
	Maximized, Fullscreen bool
	Grip                  image.Rectangle
}

func Prepare()                                                          {}
func Patch(*app.Window, app.ViewEvent, func(), *exchange.Drags) *Window { return nil }
func (*Window) Primary() exchange.Primary                               { return nil }
func (*Window) FrameEnded(unit.Metric)                                  {}
func (*Window) ToggleMaximized()                                        {}
func (*Window) Activate()                                               {}
func (*Window) Minimize()                                               {}
