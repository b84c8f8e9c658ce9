package x11exchange

// #include <xcb/xcb.h>
import "C"

import (
	"cmp"
	"slices"
	"time"
	"unsafe"

	"quay/ui/platform/internal/exchange"
)

// Set implements exchange.Primary.
func (l *Link) Set(text string) {
	l.do(func() {
		l.selected = text
		C.xcb_set_selection_owner(l.conn, l.own, C.XCB_ATOM_PRIMARY, C.XCB_CURRENT_TIME)
	})
}

// answer gives the selected text to a program that asks for it.
func (l *Link) answer(request *C.xcb_selection_request_event_t) {
	property := cmp.Or(request.property, request.target) // The oldest programs name none.
	texts := []atom{l.atom("UTF8_STRING"), l.atom("text/plain;charset=utf-8")}
	switch {
	case request.target == l.atom("TARGETS"):
		l.setNumbers(request.requestor, property, C.XCB_ATOM_ATOM, append(texts, request.target)...)
	case slices.Contains(texts, request.target):
		// A request that is too long for the server would end the connection.
		const header = 64
		mode := C.uint8_t(C.XCB_PROP_MODE_REPLACE)
		for piece := range slices.Chunk([]byte(l.selected), max(1, 4*int(C.xcb_get_maximum_request_length(l.conn))-header)) {
			C.xcb_change_property(l.conn, mode, request.requestor, property, request.target, 8, C.uint32_t(len(piece)), unsafe.Pointer(&piece[0]))
			mode = C.XCB_PROP_MODE_APPEND
		}
	default:
		property = C.XCB_NONE
	}
	var e event
	*(*C.xcb_selection_notify_event_t)(unsafe.Pointer(&e)) = C.xcb_selection_notify_event_t{
		response_type: C.XCB_SELECTION_NOTIFY, time: request.time, requestor: request.requestor,
		selection: request.selection, target: request.target, property: property,
	}
	l.send(request.requestor, &e)
}

// Read implements exchange.Primary.
func (l *Link) Read() func() (string, error) {
	var text string
	ended := make(chan error, 1)
	l.do(func() {
		l.read(C.XCB_ATOM_PRIMARY, "UTF8_STRING", C.XCB_CURRENT_TIME, func(got string, err error) { text = got; ended <- err })
	})
	return func() (string, error) {
		select {
		case err := <-ended:
			return text, err
		case <-l.closed:
			return "", exchange.ErrNoAnswer
		}
	}
}

// reading is a transfer from a selection's owner. Each has a window of its own, so a late answer reaches no other.
type reading struct {
	data     []byte
	inPieces bool // the owner has said INCR
	done     func(string, error)
}

// read gives done nothing, and no error, if the selection has nothing of that type.
func (l *Link) read(selection atom, kind string, at C.xcb_timestamp_t, done func(string, error)) {
	into := l.newWindow()
	l.readings[into] = &reading{done: done}
	C.xcb_convert_selection(l.conn, into, selection, l.atom(kind), l.atom("QUAY_TRANSFER"), at)
	time.AfterFunc(exchange.Patience, func() { l.do(func() { l.endReading(into, exchange.ErrNoAnswer) }) })
}

// takePiece deletes what it has read, which asks the owner for the next piece.
func (l *Link) takePiece(into window) {
	r := l.readings[into]
	if r == nil {
		return
	}
	switch kind, piece := l.property(into, l.atom("QUAY_TRANSFER"), 1); {
	case kind == l.atom("INCR"):
		r.inPieces = true
	case len(r.data)+len(piece) > exchange.MaxBytes:
		l.endReading(into, exchange.ErrTooLong)
	default:
		if r.data = append(r.data, piece...); !r.inPieces || len(piece) == 0 {
			l.endReading(into, nil)
		}
	}
}

func (l *Link) endReading(into window, err error) {
	if r := l.readings[into]; r != nil {
		delete(l.readings, into)
		C.xcb_destroy_window(l.conn, into)
		r.done(string(r.data), err)
	}
}
