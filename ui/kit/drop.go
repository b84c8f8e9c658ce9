package kit

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"
)

// A DropZone is the state of a place that takes files from other programs.
type DropZone struct{ _ int } // Its address is a tag, which needs a size.

// drag is the files that are held over the window, or have just been dropped.
type drag struct {
	pointing bool // the only movement of the pointer in this layout is the drag's
	zone     *DropZone
	files    []string
}

// Drag finds the zone under a drag, and gives it the files, if there are any yet. It reports whether there was one.
// point must move the pointer to the drag's place and lay the window out. A nil point ends the drag.
func (k *Kit) Drag(point func(), files []string) (found bool) {
	if k.drag = (drag{}); point == nil {
		return false
	}
	k.drag.pointing, k.drag.files = true, files
	point()
	zone := k.drag.zone
	if k.drag = (drag{}); files == nil {
		k.drag.zone = zone
	}
	return zone != nil
}

// DropZone makes w a place to drop files. While they are over it, it has an outline and says hint.
func (k *Kit) DropZone(z *DropZone, hint string, take func(files []string), w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		for {
			e, ok := gtx.Event(pointer.Filter{Target: z, Kinds: pointer.Move})
			if !ok {
				break
			}
			if e, ok := e.(pointer.Event); ok && e.Kind == pointer.Move && k.drag.pointing && k.drag.zone == nil {
				if k.drag.zone = z; k.drag.files != nil {
					take(k.drag.files)
				}
			}
		}
		content, size := Measure(gtx, func(inner layout.Context) layout.Dimensions {
			inner.Constraints = gtx.Constraints
			return w(inner)
		})
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, z)
		content.Add(gtx.Ops)
		if k.drag.zone == z {
			for inset := range 2 {
				k.DrawBox(gtx, image.Rectangle{Max: size}.Inset(inset*Hairline(gtx)), Box{Edge: k.Accent, Radius: 6})
			}
			gtx.Constraints = layout.Exact(size)
			Align(layout.Center, k.Boxed(Box{Fill: k.Raised, Edge: k.Accent, Radius: 6}, Pad(12, 7, k.Label(hint).Layout)))(gtx)
		}
		return layout.Dimensions{Size: size}
	}
}
