// Package damage makes Gio's renderer draw only the parts of a frame that differ from the frame before.
//
// No widget reports what it changed, so none can forget to. Gio first turns a frame's operations into a list
// of paints, and then draws that list. This package steps in between: it compares the list with the last
// frame's, and takes out the paints that lie outside the differences.
package damage

import (
	"image"

	"gioui.org/gpu"
	"gioui.org/op"
)

// Renderer takes the place of Gio's own, which still does all the drawing.
type Renderer struct {
	gpu.GPU
	gio *gioRenderer

	// viewport is zero while the last frame is unknown.
	viewport       image.Point
	background     any
	shown, scratch []paint

	changed []image.Rectangle
}

// Wrap takes a renderer that gpu.New has made.
func Wrap(renderer gpu.GPU) *Renderer { return &Renderer{GPU: renderer, gio: open(renderer)} }

// Forget makes the next frame a whole one.
func (r *Renderer) Forget() { r.viewport = image.Point{} }

// Changed is where the last frame differs from the one before. The target's other pixels are rubbish, so whoever
// shows the frame must keep those that it had.
func (r *Renderer) Changed() []image.Rectangle { return r.changed }

// Frame draws what differs from the last frame.
func (r *Renderer) Frame(ops *op.Ops, target gpu.RenderTarget, viewport image.Point) error {
	r.gio.collect(ops, viewport)
	paints, background := r.gio.paints(r.scratch[:0]), r.gio.background()
	if viewport != r.viewport || background != r.background || r.gio.layered() {
		r.changed = []image.Rectangle{{Max: viewport}}
	} else {
		r.changed = differences(r.shown, paints)
	}
	// Clearing the whole target is quicker than filling much of it.
	if pixels(r.changed...) <= viewport.X*viewport.Y/2 {
		r.gio.narrow(paints, r.changed)
	}
	clear(r.shown) // It would keep images alive.
	r.viewport, r.background, r.shown, r.scratch = viewport, background, paints, r.shown
	if r.gio.layered() {
		r.Forget()
	}
	return r.gio.draw(target)
}
