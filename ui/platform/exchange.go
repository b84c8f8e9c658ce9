package platform

import "quay/ui/platform/internal/exchange"

// Drag is a step in the dragging of files from another program.
type Drag = exchange.Drag

// Drags returns the steps since its last call. Each asks for a frame. There are none on macOS and Windows.
func (w *Window) Drags() []Drag { return w.drags.Take() }

// Primary is the desktop's primary selection, or nil if it has none. It holds until the next Event.
func (w *Window) Primary() exchange.Primary {
	switch {
	case w.x11Exchange != nil:
		return w.x11Exchange
	case w.wayland != nil:
		return w.wayland.Primary()
	}
	return nil
}
