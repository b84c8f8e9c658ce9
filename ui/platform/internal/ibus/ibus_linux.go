package ibus

import (
	"sync/atomic"

	"gioui.org/app"
	"github.com/godbus/dbus/v5"

	"quay/ui/platform/internal/giofield"
)

// Patch takes over a window's keys on their way to IBus, if it uses IBus.
// Call it from the window's event loop, for an app.ViewEvent that is valid.
func Patch(window *app.Window) {
	connection := giofield.Find[*dbus.Conn](window, "driver", "ibus", "ibusConn")
	object := giofield.Find[dbus.BusObject](window, "driver", "ibus", "inputContextObject")
	listening := giofield.Find[bool](window, "driver", "ibus", "compositing")
	edits := giofield.Find[chan func()](window, "driver", "dispatchFns")
	if connection == nil || object == nil || listening == nil || edits == nil || *connection == nil {
		return
	}
	context := &inputContext{BusObject: *object, listening: listening, edits: *edits}
	_ = dbus.WithIncomingInterceptor(context.intercept)(*connection) // it never fails
	*object = context
}

// inputContext stands in for the object through which Gio calls IBus.
type inputContext struct {
	dbus.BusObject
	edits chan func()   // the signals that Gio has yet to apply; it drops those that do not fit
	key   atomic.Uint32 // the symbol of the key that IBus has yet to answer for, or 0

	// These are used on the connection's goroutine, and only while the event loop waits for that answer.
	listening *bool // Gio drops the engine's signals while this is false
	returned  bool  // the engine has sent the key back
}

// Call applies the edits that a key causes before Gio goes on to handle the key.
func (c *inputContext) Call(method string, flags dbus.Flags, args ...any) *dbus.Call {
	if method == "org.freedesktop.IBus.InputContext.ProcessKeyEvent" {
		symbol, _ := args[0].(uint32)
		c.key.Store(symbol)
		defer c.applyEdits()
	}
	return c.BusObject.Call(method, flags, args...)
}

func (c *inputContext) applyEdits() {
	for len(c.edits) > 0 {
		(<-c.edits)()
	}
}

// intercept sees each message from IBus before Gio does, and a key's signals come before its answer.
// For a key that was sent back, it changes the answer to say that the engine had no use for it.
func (c *inputContext) intercept(message *dbus.Message) {
	symbol := c.key.Load()
	switch {
	case symbol == 0:
	case message.Type == dbus.TypeSignal:
		*c.listening = true
		if message.Headers[dbus.FieldMember].Value() == "ForwardKeyEvent" && len(message.Body) > 0 && message.Body[0] == symbol {
			c.returned = true
		}
	case message.Type == dbus.TypeMethodReply || message.Type == dbus.TypeError:
		if c.returned {
			message.Body = []any{false}
		}
		c.returned = false
		c.key.Store(0)
	}
}
