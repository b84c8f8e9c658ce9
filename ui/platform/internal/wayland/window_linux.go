package wayland

// #cgo LDFLAGS: -lwayland-client
// #include <stdlib.h>
// #include "native_linux.h"
import "C"

import (
	"image"
	"io"
	"os"
	"strings"
	"unsafe"

	"gioui.org/app"
	"gioui.org/f32"
	"gioui.org/io/transfer"
	"gioui.org/unit"

	"quay/ui/platform/internal/exchange"
	"quay/ui/platform/internal/giofield"
)

// Window is what Gio's window lacks. Only the window's event loop may use it.
type Window struct {
	// Maximized and Fullscreen are what the compositor said last.
	Maximized, Fullscreen bool
	// Grip is the part of a title bar, in pixels, that moves the window, maximises it on a double click
	// and shows the compositor's menu on a right click.
	Grip image.Rectangle

	native     *app.Window
	invalidate func()
	toplevel   *C.struct_wl_proxy
	activation *C.struct_quay_activation
	metric     unit.Metric

	primary  *C.struct_quay_primary
	selected string // what Quay last made the primary selection
	drag     drag
	drags    *exchange.Drags

	// These are Gio's.
	size      *image.Point // in the compositor's units
	scale     *int
	pointer   *f32.Point
	clipReads *chan transfer.DataEvent

	floatingSize image.Point // to go back to
	notches      [2]int      // announced for the next step on each axis
	grippedAt    C.uint32_t  // in the compositor's milliseconds
}

// current is nil unless a window is open on Wayland. Quay has one window.
var current *Window

// Patch is for every app.ViewEvent, on the window's event loop. It returns nil unless the window is on Wayland.
func Patch(native *app.Window, e app.ViewEvent, invalidate func(), drags *exchange.Drags) *Window {
	if current != nil { // Its connection has closed, so no event can still reach this.
		C.free(unsafe.Pointer(current.activation))
		C.free(unsafe.Pointer(current.primary))
	}
	current = nil
	if x11, ok := e.(app.X11ViewEvent); ok && x11.Valid() {
		// It names a compositor that is gone, and the clipboard and the wheel go by it.
		_ = os.Unsetenv("WAYLAND_DISPLAY")
	}
	view, _ := e.(app.WaylandViewEvent)
	w := &Window{
		native: native, invalidate: invalidate, toplevel: (*C.struct_wl_proxy)(view.Toplevel),
		drags: drags, drag: drag{dropped: map[*C.struct_wl_data_offer]chan struct{}{}},
		size:      giofield.Find[image.Point](native, "driver", "size"),
		scale:     giofield.Find[int](native, "driver", "scale"),
		pointer:   giofield.Find[f32.Point](native, "driver", "lastPos"),
		clipReads: giofield.Find[chan transfer.DataEvent](native, "driver", "clipReads"),
	}
	if view.Valid() && w.size != nil && w.scale != nil && w.pointer != nil && w.clipReads != nil {
		w.activation = C.quay_find_activation((*C.struct_wl_display)(view.Display), view.Surface)
		w.primary = C.quay_find_primary((*C.struct_wl_display)(view.Display))
		current = w
	}
	return current
}

// FrameEnded is for after each app.FrameEvent's Frame, which is when Gio asks for the clipboard.
func (w *Window) FrameEnded(metric unit.Metric) {
	w.metric = metric
	w.finishDrops()
	asked := giofield.Value(w.native, "driver", "disp", "readClipClose")
	offer := giofield.Value(w.native, "driver", "disp", "seat", "clipboard")
	if !asked.IsValid() || asked.IsNil() || !offer.IsValid() || !offer.IsNil() {
		return
	}
	// There is no text, so nothing will answer, and Gio would wait for ever.
	nothing := transfer.DataEvent{Type: "application/text", Open: func() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }}
	select {
	case *w.clipReads <- nothing:
	default:
	}
	w.invalidate()
}

// ToggleMaximized asks the compositor, which may refuse. Gio's own option would repeat the request with each new title.
func (w *Window) ToggleMaximized() { C.quay_set_maximized(w.toplevel, C.bool(!w.Maximized)) }

// Activate asks the compositor to bring the window forward. No click or key stands behind the request, so
// most only mark the window as wanting attention.
func (w *Window) Activate() { C.quay_activate(w.activation) }

// Minimize asks the compositor to hide the window.
func (w *Window) Minimize() { C.quay_set_minimized(w.toplevel) }
