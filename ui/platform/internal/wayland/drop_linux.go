package wayland

// #cgo LDFLAGS: -Wl,--wrap=gio_onDataDeviceEnter -Wl,--wrap=gio_onDataDeviceMotion
// #cgo LDFLAGS: -Wl,--wrap=gio_onDataDeviceLeave -Wl,--wrap=gio_onDataDeviceDrop
// #include <wayland-client.h>
// #include "native_linux.h"
import "C"

import (
	"image"
	"reflect"
	"slices"
	"unsafe"

	"quay/ui/platform/internal/exchange"
	"quay/ui/platform/internal/giofield"
)

// drag is the files that are being dragged over the window. Compositors tell only one of a program's data
// devices of a drag, so it has to be Gio's.
type drag struct {
	offer *C.struct_wl_data_offer // nil if there are none
	at    image.Point
	// dropped are the offers whose files are being read, each with a channel that is closed after that.
	dropped map[*C.struct_wl_data_offer]chan struct{}
}

var fileList = []byte(exchange.FileList + "\x00")

func cFileList() *C.char { return (*C.char)(unsafe.Pointer(&fileList[0])) }

//export __wrap_gio_onDataDeviceEnter
func __wrap_gio_onDataDeviceEnter(data, device unsafe.Pointer, serial C.uint32_t, surface unsafe.Pointer, x, y C.wl_fixed_t, offer *C.struct_wl_data_offer) {
	if w := current; w != nil && w.takeFileOffer(offer) {
		w.drag.offer = offer
		// After a move, unlike a copy, the source would delete its files.
		C.wl_data_offer_set_actions(offer, C.WL_DATA_DEVICE_MANAGER_DND_ACTION_COPY, C.WL_DATA_DEVICE_MANAGER_DND_ACTION_COPY)
		C.wl_data_offer_accept(offer, serial, cFileList())
		__wrap_gio_onDataDeviceMotion(data, device, 0, x, y)
	}
	C.__real_gio_onDataDeviceEnter(data, device, serial, surface, x, y, unsafe.Pointer(offer))
}

// takeFileOffer removes an offer of files from Gio's list, all of which Gio destroys but the clipboard's.
func (w *Window) takeFileOffer(offer *C.struct_wl_data_offer) bool {
	field := giofield.Value(w.native, "driver", "disp", "seat", "offers")
	if !field.IsValid() {
		return false
	}
	offers := reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
	for key, types := range offers.Seq2() {
		if key.UnsafePointer() == unsafe.Pointer(offer) && slices.Contains(types.Interface().([]string), exchange.FileList) {
			offers.SetMapIndex(key, reflect.Value{})
			return true
		}
	}
	return false
}

// Gio does nothing with the three events that follow.
//
//export __wrap_gio_onDataDeviceMotion
func __wrap_gio_onDataDeviceMotion(data, device unsafe.Pointer, time C.uint32_t, x, y C.wl_fixed_t) {
	if w := current; w != nil && w.drag.offer != nil {
		w.drag.at = image.Pt(int(C.wl_fixed_to_int(x)), int(C.wl_fixed_to_int(y))).Mul(*w.scale)
		w.drags.Add(exchange.Drag{At: w.drag.at, Over: true})
	}
}

//export __wrap_gio_onDataDeviceLeave
func __wrap_gio_onDataDeviceLeave(data, device unsafe.Pointer) {
	if w := current; w != nil && w.drag.offer != nil {
		C.wl_data_offer_destroy(w.drag.offer)
		w.drag.offer = nil
		w.drags.Add(exchange.Drag{})
	}
}

//export __wrap_gio_onDataDeviceDrop
func __wrap_gio_onDataDeviceDrop(data, device unsafe.Pointer) {
	w := current
	if w == nil || w.drag.offer == nil {
		return
	}
	offer, at, read := w.drag.offer, w.drag.at, make(chan struct{})
	w.drag.offer, w.drag.dropped[offer] = nil, read
	wait := receive(func(pipe C.int) { C.wl_data_offer_receive(offer, cFileList(), pipe) })
	go func() {
		list, err := wait()
		close(read)
		w.drags.Drop(at, list, err)
	}()
}

// finishDrops tells the sources of drops that have been read. Only the event loop knows that the connection is still open.
func (w *Window) finishDrops() {
	for offer, read := range w.drag.dropped {
		select {
		case <-read:
			C.wl_data_offer_finish(offer)
			C.wl_data_offer_destroy(offer)
			delete(w.drag.dropped, offer)
		default:
		}
	}
}
