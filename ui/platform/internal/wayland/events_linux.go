package wayland

// #cgo LDFLAGS: -Wl,--wrap=gio_onToplevelConfigure -Wl,--wrap=gio_onPointerButton -Wl,--wrap=xkb_state_update_mask
// #cgo LDFLAGS: -Wl,--wrap=gio_onPointerAxis -Wl,--wrap=gio_onPointerAxisDiscrete
// #cgo LDFLAGS: -Wl,--wrap=gio_onPointerEnter -Wl,--wrap=gio_onPointerLeave
// #include "native_linux.h"
import "C"

import (
	"image"
	"slices"
	"unsafe"

	"quay/ui/platform/internal/giofield"
	"quay/ui/relay"
)

const (
	stateMaximized, stateFullscreen = 1, 2         // from xdg-shell
	leftButton, rightButton         = 0x110, 0x111 // from evdev
	doubleClickMilliseconds         = 400
)

//export __wrap_gio_onToplevelConfigure
func __wrap_gio_onToplevelConfigure(data, toplevel unsafe.Pointer, width, height C.int32_t, array *C.struct_wl_array) {
	if w := current; w != nil {
		size := w.configure(image.Pt(int(width), int(height)), unsafe.Slice((*uint32)(array.data), array.size/4))
		width, height = C.int32_t(size.X), C.int32_t(size.Y)
	}
	C.__real_gio_onToplevelConfigure(data, toplevel, width, height, array)
}

// configure returns the size to take. A compositor that gives none leaves it to the window, which Gio
// would keep as large as it was while maximised.
func (w *Window) configure(size image.Point, states []uint32) image.Point {
	if !w.Maximized && !w.Fullscreen {
		w.floatingSize = *w.size
	}
	w.Maximized, w.Fullscreen = slices.Contains(states, stateMaximized), slices.Contains(states, stateFullscreen)
	if size == (image.Point{}) && !w.Maximized && !w.Fullscreen {
		return w.floatingSize
	}
	return size
}

// Gio follows only the pointer's motion. Without one here, a click straight after it has entered would
// land elsewhere at scale 2, and what it was last over would keep its tooltip once it has left.
//
//export __wrap_gio_onPointerEnter
func __wrap_gio_onPointerEnter(data, pointer unsafe.Pointer, serial C.uint32_t, surface unsafe.Pointer, x, y C.wl_fixed_t) {
	C.__real_gio_onPointerEnter(data, pointer, serial, surface, x, y)
	C.gio_onPointerMotion(data, pointer, 0, x, y)
}

//export __wrap_gio_onPointerLeave
func __wrap_gio_onPointerLeave(data, pointer unsafe.Pointer, serial C.uint32_t, surface unsafe.Pointer) {
	if w := current; w != nil {
		if focus := giofield.Value(w.native, "driver", "disp", "seat", "pointerFocus"); focus.IsValid() && !focus.IsNil() {
			outside := C.wl_fixed_from_int(-1)
			C.gio_onPointerMotion(data, pointer, 0, outside, outside)
		}
	}
	C.__real_gio_onPointerLeave(data, pointer, serial, surface)
}

//export __wrap_gio_onPointerButton
func __wrap_gio_onPointerButton(data, pointer unsafe.Pointer, serial, time, button, pressed C.uint32_t) {
	w := current
	if w == nil || pressed == 0 || !w.pointer.Round().In(w.Grip) {
		C.__real_gio_onPointerButton(data, pointer, serial, time, button, pressed)
		return
	}
	seat := giofield.Value(w.native, "driver", "disp", "seat", "seat")
	switch {
	case !seat.IsValid():
	case button == rightButton:
		at := w.pointer.Round().Div(*w.scale)
		C.quay_show_menu(w.toplevel, seat.UnsafePointer(), serial, C.int32_t(at.X), C.int32_t(at.Y))
	case button == leftButton && time-w.grippedAt < doubleClickMilliseconds:
		w.grippedAt = 0
		w.ToggleMaximized()
	case button == leftButton:
		w.grippedAt = time
		C.quay_move(w.toplevel, seat.UnsafePointer(), serial)
	}
}

// The protocol sends a wheel's notches first, and then a distance for them.
//
//export __wrap_gio_onPointerAxisDiscrete
func __wrap_gio_onPointerAxisDiscrete(data, pointer unsafe.Pointer, axis C.uint32_t, notches C.int32_t) {
	if current == nil {
		C.__real_gio_onPointerAxisDiscrete(data, pointer, axis, notches)
		return
	}
	current.notches[axis&1] += int(notches)
}

//export __wrap_gio_onPointerAxis
func __wrap_gio_onPointerAxis(data, pointer unsafe.Pointer, time, axis C.uint32_t, distance C.wl_fixed_t) {
	if w := current; w != nil {
		distance *= C.wl_fixed_t(*w.scale)
		if notches := &w.notches[axis&1]; *notches != 0 {
			distance, *notches = C.wl_fixed_from_int(C.int(*notches*w.metric.Dp(relay.Notch))), 0
		}
	}
	C.__real_gio_onPointerAxis(data, pointer, time, axis, distance)
}
