package x11exchange

// #include <stdlib.h>
// #include <xcb/xcb.h>
import "C"

import (
	"encoding/binary"
	"image"
	"slices"
	"unsafe"

	"quay/ui/platform/internal/exchange"
)

const xdndVersion = 5

// drag is what is being dragged over the window, by the XDND protocol.
type drag struct {
	source   window
	hasFiles bool
	at       image.Point
}

// acceptDrags marks both windows alike, as the protocol asks of a proxy.
func (l *Link) acceptDrags() {
	for _, w := range []window{l.own, l.shown} {
		l.setNumbers(w, l.atom("XdndProxy"), C.XCB_ATOM_WINDOW, l.own)
		l.setNumbers(w, l.atom("XdndAware"), C.XCB_ATOM_ATOM, xdndVersion)
	}
}

// followDrag takes a message whose first number is the source's window.
func (l *Link) followDrag(kind atom, message [5]uint32) {
	source := window(message[0])
	if kind == l.atom("XdndEnter") {
		l.drag = drag{source: source, hasFiles: slices.Contains(l.offeredTypes(message), uint32(l.atom(exchange.FileList)))}
	}
	if source != l.drag.source {
		return
	}
	switch kind {
	case l.atom("XdndPosition"):
		const accepted, wantsEachMove = 1, 2
		if !l.drag.hasFiles {
			l.tell(source, "XdndStatus", 0, 0, 0, 0)
			return
		}
		l.drag.at = l.inWindow(C.int16_t(message[2]>>16), C.int16_t(message[2]))
		l.drags.Add(exchange.Drag{At: l.drag.at, Over: true})
		// After a move, unlike a copy, the source would delete its files.
		l.tell(source, "XdndStatus", accepted|wantsEachMove, 0, 0, l.atom("XdndActionCopy"))
	case l.atom("XdndLeave"):
		l.drag = drag{}
		l.drags.Add(exchange.Drag{})
	case l.atom("XdndDrop"):
		dropped := l.drag
		if l.drag = (drag{}); !dropped.hasFiles {
			l.tell(source, "XdndFinished", 0, 0, 0, 0)
			return
		}
		l.read(l.atom("XdndSelection"), exchange.FileList, C.xcb_timestamp_t(message[2]), func(list string, err error) {
			l.tell(source, "XdndFinished", 1, l.atom("XdndActionCopy"), 0, 0)
			l.drags.Drop(dropped.at, list, err)
		})
	}
}

// offeredTypes are in the message of entry, unless there are more than three.
func (l *Link) offeredTypes(enter [5]uint32) (types []uint32) {
	if enter[1]&1 == 0 {
		return enter[2:]
	}
	_, list := l.property(window(enter[0]), l.atom("XdndTypeList"), 0)
	for ; len(list) >= 4; list = list[4:] {
		types = append(types, binary.NativeEndian.Uint32(list))
	}
	return types
}

func (l *Link) inWindow(screenX, screenY C.int16_t) image.Point {
	reply := C.xcb_translate_coordinates_reply(l.conn, C.xcb_translate_coordinates(l.conn, l.root, l.shown, screenX, screenY), nil)
	if reply == nil {
		return image.Point{}
	}
	defer C.free(unsafe.Pointer(reply))
	return image.Pt(int(reply.dst_x), int(reply.dst_y))
}

// tell sends the source a message in the name of the window that it sees.
func (l *Link) tell(source window, kind string, a, b, c, d C.uint32_t) {
	var e event
	message := (*C.xcb_client_message_event_t)(unsafe.Pointer(&e))
	*message = C.xcb_client_message_event_t{response_type: C.XCB_CLIENT_MESSAGE, format: 32, window: source, _type: l.atom(kind)}
	*(*[5]C.uint32_t)(unsafe.Pointer(&message.data)) = [5]C.uint32_t{l.shown, a, b, c, d}
	l.send(source, &e)
}
