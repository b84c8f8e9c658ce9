// Package platform is Gio's window with Quay's patches applied. Each patch is a package under internal,
// so nothing else can depend on how it is done. gio_test.go lists what they rely on in Gio.
package platform

import (
	"image"
	"runtime"

	"gioui.org/app"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/system"
	"gioui.org/op"

	"quay/ui/platform/internal/exchange"
	"quay/ui/platform/internal/giofield"
	"quay/ui/platform/internal/ibus"
	"quay/ui/platform/internal/macquit"
	"quay/ui/platform/internal/present"
	"quay/ui/platform/internal/wayland"
	"quay/ui/platform/internal/winkeys"
	"quay/ui/platform/internal/x11exchange"
	"quay/ui/platform/internal/x11icon"
	"quay/ui/platform/internal/x11state"
	"quay/ui/platform/internal/xkb"
)

// Main gives the main goroutine to Gio, and never returns. quit is called, and must not block, when the
// desktop asks the whole program to quit.
func Main(quit func()) {
	macquit.Patch(quit)
	app.Main()
}

// IsInsert reports whether a key event's name stands for Insert, for which Gio has none.
func IsInsert(name key.Name) bool { return xkb.IsInsert(name) }

// Decoration is what a title bar that Quay draws can do to its window.
type Decoration = wayland.Window

// Window is a native window. Only Invalidate and ShowOutput may be called from outside its event loop.
type Window struct {
	native app.Window
	frames *frameRequests
	shared *sharedFrames
	size   app.Option
	title  string
	// present is nil on Windows and macOS.
	present *present.Window
	inFront bool
	// wayland is nil on any other system, and decorated is set while the compositor draws a title bar.
	wayland   *wayland.Window
	decorated bool
	// x11 is nil on any other system, and mode is what Gio knows of the window's state.
	x11            *x11state.Window
	mode           app.WindowMode
	opensMaximised bool

	x11Exchange *x11exchange.Link // nil on any other system
	drags       exchange.Drags
}

// NewWindow returns a window that opens at the first call of Event.
func NewWindow(size, minSize app.Option) *Window {
	app.ID = "quay" // The name of the desktop entry, by which a desktop finds the icon.
	wayland.Prepare()
	w := &Window{size: size}
	w.frames = newFrameRequests(w.native.Invalidate)
	w.drags.Invalidate = w.Invalidate
	w.native.Option(size, minSize)
	w.shared = newSharedFrames(w.Invalidate)
	return w
}

// Event waits for the window's next event. An app.FrameEvent is answered through Frame, and
// app.DestroyEvent is the last.
func (w *Window) Event() event.Event {
	e := w.native.Event()
	switch e := e.(type) {
	case app.ViewEvent:
		w.patch(e)
		if end := comingEnd(&w.native); end != nil {
			w.frames.stop()
			return *end
		}
	case app.ConfigEvent:
		w.decorated, w.mode, w.inFront = e.Config.Decorated, e.Config.Mode, e.Config.Focused
	case app.FrameEvent:
		w.frames.began()
		w.shared.began(w.inFront, w.present != nil && w.present.Begin())
	case app.DestroyEvent:
		w.frames.stop()
	}
	return e
}

func (w *Window) patch(e app.ViewEvent) {
	if e.Valid() {
		ibus.Patch(&w.native)
		x11icon.Set(e)
		winkeys.Patch(e)
	}
	if w.x11Exchange != nil {
		w.x11Exchange.Close()
	}
	w.x11Exchange = x11exchange.Open(e, &w.drags)
	if w.wayland = wayland.Patch(&w.native, e, w.Invalidate, &w.drags); w.wayland != nil {
		// This only stops Gio drawing a title bar. A compositor that draws one goes on doing so.
		w.native.Option(app.Decorated(false), w.size)
	}
	w.present = present.Of(&w.native, e)
	if w.x11 = x11state.Of(e); e.Valid() && w.opensMaximised {
		w.opensMaximised = false
		w.maximise()
	}
}

// Frame shows ops as the answer to e.
func (w *Window) Frame(e app.FrameEvent, ops *op.Ops) {
	e.Frame(ops)
	w.frames.ended()
	if w.wayland != nil {
		w.wayland.FrameEnded(e.Metric)
	}
}

// Invalidate is always followed by a frame that began after it, while the window is on screen.
func (w *Window) Invalidate() { w.frames.request() }

// ShowOutput is Invalidate for a program's output. On Linux, what cannot be the echo of a key shares its frames and
// gets fewer while the window is not in front, and no output gets any while the window is hidden.
func (w *Window) ShowOutput(mayBeEcho bool) {
	if runtime.GOOS == "linux" {
		w.shared.request(mayBeEcho)
	} else {
		w.Invalidate()
	}
}

// SetTitle costs nothing if the title is unchanged.
func (w *Window) SetTitle(title string) {
	if title != w.title {
		w.title = title
		w.native.Option(app.Title(title))
	}
}

// Raise asks for the window to come to the front.
func (w *Window) Raise() {
	w.native.Perform(system.ActionRaise)
	if w.wayland != nil {
		w.wayland.Activate()
	}
}

// Close asks for the window to close, as its close button does.
func (w *Window) Close() { w.native.Perform(system.ActionClose) }

// Decoration is nil unless Quay must draw the title bar, as on GNOME and Weston.
func (w *Window) Decoration() *Decoration {
	if w.wayland != nil && (w.decorated || w.wayland.Fullscreen) {
		w.wayland.Grip = image.Rectangle{}
		return nil
	}
	return w.wayland
}

// comingEnd is the DestroyEvent that waits behind a ViewEvent on X11 and Wayland, or nil. Asking Gio for
// it would first open a second, blank window, which nothing could close.
func comingEnd(native *app.Window) *app.DestroyEvent {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return nil
	}
	if end := giofield.Find[*app.DestroyEvent](native, "coalesced", "destroy"); end != nil {
		return *end
	}
	return nil
}
