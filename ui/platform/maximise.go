package platform

import "gioui.org/app"

// OpenMaximised comes before the first Event.
func (w *Window) OpenMaximised() { w.opensMaximised = true }

// Maximised reports whether the window fills its screen.
func (w *Window) Maximised() bool {
	switch {
	case w.x11 != nil:
		return w.x11.Maximised()
	case w.wayland != nil:
		return w.wayland.Maximized || w.wayland.Fullscreen
	}
	return w.mode == app.Maximized || w.mode == app.Fullscreen
}

func (w *Window) maximise() {
	switch {
	case w.x11 != nil:
		w.x11.Maximise()
	case w.wayland == nil:
		w.native.Option(app.Maximized.Option())
	case !w.wayland.Maximized:
		w.wayland.ToggleMaximized()
	}
}
