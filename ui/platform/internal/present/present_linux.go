package present

import (
	"image"
	"reflect"

	"gioui.org/app"
	"gioui.org/gpu"
	"gioui.org/op"

	"quay/ui/platform/internal/damage"
	"quay/ui/platform/internal/giofield"
)

// A display is the window on X11 or on Wayland.
type display interface {
	hidden() bool
	// takesPixels reports whether show can be used.
	takesPixels() bool
	// show replaces these areas of the window, and keeps the rest as it was.
	show(from *canvas, areas []image.Rectangle) error
	// release comes before the context goes.
	release()
}

// Window is only for the window's event loop.
type Window struct {
	display display
	// These are Gio's fields.
	gpu     *gpu.GPU
	context reflect.Value

	hidden bool
}

// Of is for every app.ViewEvent. It returns nil unless the window is open.
func Of(native *app.Window, e app.ViewEvent) *Window {
	if !e.Valid() {
		return nil
	}
	w := &Window{gpu: giofield.Find[gpu.GPU](native, "gpu"), context: giofield.Unlock(giofield.Value(native, "ctx"))}
	switch view := e.(type) {
	case app.X11ViewEvent:
		w.display = x11(view)
	case app.WaylandViewEvent:
		w.display = wayland(native, view)
	}
	return w
}

// Begin is for the start of each frame. A window that is hidden gets a frame when it is shown again.
func (w *Window) Begin() (hidden bool) {
	// Gio makes its renderer in the first frame, and again after it has lost the device.
	if _, patched := (*w.gpu).(*renderer); !patched && *w.gpu != nil {
		r := &renderer{GPU: *w.gpu, window: w}
		*w.gpu = r
		w.context.Set(reflect.ValueOf(&context{w.context.Interface().(gioContext), r}))
	}
	// The focus is no guide: Gio can go on believing that a minimised window has it.
	w.hidden = w.display.hidden()
	return w.hidden
}

// renderer stands in for Gio's.
type renderer struct {
	gpu.GPU
	window *Window
	// parts is nil where Gio is left to show its frames. Only a frame can find that out, as it takes a current context.
	parts   *damage.Renderer
	decided bool
	canvas  canvas
}

func (r *renderer) Frame(ops *op.Ops, target gpu.RenderTarget, viewport image.Point) error {
	if !r.decided {
		if r.decided = true; inSoftware() && r.window.display.takesPixels() {
			r.parts = damage.Wrap(r.GPU)
		}
	}
	switch {
	case r.window.hidden:
		return nil
	case r.parts != nil:
		return r.parts.Frame(ops, r.canvas.target(viewport), viewport)
	}
	return r.GPU.Frame(ops, target, viewport)
}

// gioContext is what Gio asks of a context.
type gioContext interface {
	API() gpu.API
	RenderTarget() (gpu.RenderTarget, error)
	Present() error
	Refresh() error
	Release()
	Lock() error
	Unlock()
}

// context stands in for Gio's.
type context struct {
	gioContext
	renderer *renderer
}

// Refresh comes before a frame that the display has asked for, because it has lost pixels or changed the window's size.
func (c *context) Refresh() error {
	if parts := c.renderer.parts; parts != nil {
		parts.Forget()
	}
	return c.gioContext.Refresh()
}

func (c *context) Present() error {
	r := c.renderer
	if r.window.hidden {
		return nil
	}
	if r.parts == nil {
		return c.gioContext.Present()
	}
	return r.window.display.show(&r.canvas, r.parts.Changed())
}

func (c *context) Release() {
	c.renderer.window.display.release()
	c.gioContext.Release()
}
