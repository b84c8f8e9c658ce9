package x11exchange

// #cgo LDFLAGS: -lxcb
// #include <stdlib.h>
// #include <xcb/xcb.h>
import "C"

import (
	"log/slog"
	"syscall"
	"unsafe"

	"gioui.org/app"

	"quay/ui/platform/internal/exchange"
)

type (
	atom   = C.xcb_atom_t
	window = C.xcb_window_t
	// event has the 32 bytes that every event of the core protocol has.
	event [8]uint32
)

// Link is the connection. All but work and closed belong to its goroutine.
type Link struct {
	work   chan func()
	closed chan struct{}

	conn *C.xcb_connection_t
	root window
	// shown is Gio's window, and own a hidden one that stands for it.
	shown, own window
	atoms      map[string]atom
	selected   string
	readings   map[window]*reading
	drag       drag
	drags      *exchange.Drags
}

// Open is for every app.ViewEvent. It returns nil unless the window is open on X11, and waits for nothing.
func Open(e app.ViewEvent, drags *exchange.Drags) *Link {
	view, onX11 := e.(app.X11ViewEvent)
	if !onX11 || !view.Valid() {
		return nil
	}
	l := &Link{
		work: make(chan func(), 64), closed: make(chan struct{}),
		shown: window(view.Window), atoms: map[string]atom{}, readings: map[window]*reading{}, drags: drags,
	}
	go l.run()
	return l
}

// Close ends the connection, and with it the hold on the selection.
func (l *Link) Close() {
	l.do(func() { _ = syscall.Shutdown(int(C.xcb_get_file_descriptor(l.conn)), syscall.SHUT_RDWR) })
}

// do runs f on the connection's goroutine, unless that has ended.
func (l *Link) do(f func()) {
	select {
	case l.work <- f:
	case <-l.closed:
	}
}

func (l *Link) run() {
	defer close(l.closed)
	var screen C.int
	l.conn = C.xcb_connect(nil, &screen)
	defer C.xcb_disconnect(l.conn)
	if code := C.xcb_connection_has_error(l.conn); code != 0 {
		slog.Warn("the primary selection and dropping files will not work", "xcb error", int(code))
		return
	}
	screens := C.xcb_setup_roots_iterator(C.xcb_get_setup(l.conn))
	for range screen {
		C.xcb_screen_next(&screens) //nolint:gocritic // It reads cgo's own check of the pointer.
	}
	l.root = screens.data.root
	l.own = l.newWindow()
	l.acceptDrags()

	events := make(chan event)
	go func() {
		defer close(events)
		for e := C.xcb_wait_for_event(l.conn); e != nil; e = C.xcb_wait_for_event(l.conn) {
			events <- *(*event)(unsafe.Pointer(e))
			C.free(unsafe.Pointer(e))
		}
	}()
	for {
		C.xcb_flush(l.conn)
		select {
		case f := <-l.work:
			f()
		case e, open := <-events:
			if !open {
				return
			}
			l.handle(unsafe.Pointer(&e))
		}
	}
}

func (l *Link) handle(e unsafe.Pointer) {
	const fromClient = 0x80
	switch *(*uint8)(e) &^ fromClient {
	case C.XCB_SELECTION_REQUEST:
		l.answer((*C.xcb_selection_request_event_t)(e))
	case C.XCB_SELECTION_NOTIFY:
		l.takePiece((*C.xcb_selection_notify_event_t)(e).requestor)
	case C.XCB_PROPERTY_NOTIFY:
		change := (*C.xcb_property_notify_event_t)(e)
		if r := l.readings[change.window]; r != nil && r.inPieces && change.state == C.XCB_PROPERTY_NEW_VALUE {
			l.takePiece(change.window)
		}
	case C.XCB_CLIENT_MESSAGE:
		message := (*C.xcb_client_message_event_t)(e)
		l.followDrag(message._type, *(*[5]uint32)(unsafe.Pointer(&message.data)))
	}
}

func (l *Link) atom(name string) atom {
	if _, known := l.atoms[name]; !known {
		request := C.xcb_intern_atom(l.conn, 0, C.uint16_t(len(name)), (*C.char)(unsafe.Pointer(unsafe.StringData(name))))
		if reply := C.xcb_intern_atom_reply(l.conn, request, nil); reply != nil {
			l.atoms[name] = reply.atom
			C.free(unsafe.Pointer(reply))
		}
	}
	return l.atoms[name]
}

// newWindow makes a hidden window that hears of changes to its properties.
func (l *Link) newWindow() window {
	id, mask := C.xcb_generate_id(l.conn), uint32(C.XCB_EVENT_MASK_PROPERTY_CHANGE)
	C.xcb_create_window(l.conn, 0, id, l.root, 0, 0, 1, 1, 0, C.XCB_WINDOW_CLASS_INPUT_ONLY, 0, C.XCB_CW_EVENT_MASK, unsafe.Pointer(&mask)) //nolint:gocritic // It reads cgo's own check of the pointer.
	return id
}

// setNumbers sets a property to atoms or windows.
func (l *Link) setNumbers(on window, name, kind atom, numbers ...C.uint32_t) {
	C.xcb_change_property(l.conn, C.XCB_PROP_MODE_REPLACE, on, name, kind, 32, C.uint32_t(len(numbers)), unsafe.Pointer(&numbers[0]))
}

// property reads little more than exchange.MaxBytes. It gives zeros if there is no such property.
func (l *Link) property(on window, name atom, remove C.uint8_t) (kind atom, value []byte) {
	reply := C.xcb_get_property_reply(l.conn, C.xcb_get_property(l.conn, remove, on, name, C.XCB_GET_PROPERTY_TYPE_ANY, 0, exchange.MaxBytes/4+1), nil)
	if reply == nil {
		return 0, nil
	}
	defer C.free(unsafe.Pointer(reply))
	return reply._type, C.GoBytes(C.xcb_get_property_value(reply), C.xcb_get_property_value_length(reply))
}

func (l *Link) send(to window, e *event) {
	C.xcb_send_event(l.conn, 0, to, C.XCB_EVENT_MASK_NO_EVENT, (*C.char)(unsafe.Pointer(e)))
}
