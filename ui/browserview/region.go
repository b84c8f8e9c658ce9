package browserview

import (
	"image"

	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"quay/ui/kit"
)

// smallestRegion tells a drag from a click, in Dp.
const smallestRegion = 6

// region is the user's choice of a part of the picture. Meanwhile the page gets no click and no key.
type region struct {
	choosing, dragging, chosen bool
	from, to                   image.Point
}

func (r *region) bounds() image.Rectangle { return image.Rectangle{Min: r.from, Max: r.to}.Canon() }

// ChooseRegion starts or abandons the choice of a region.
func (v *View) ChooseRegion(on bool) { v.region = region{choosing: on} }

// ChoosingRegion reports whether that choice is under way.
func (v *View) ChoosingRegion() bool { return v.region.choosing }

// TakeRegion returns the choice, once. After a click or Enter it is empty, which means the whole picture.
func (v *View) TakeRegion() (bounds image.Rectangle, chosen bool) {
	if bounds, chosen = v.region.bounds(), v.region.chosen; chosen {
		v.region = region{}
	}
	return bounds, chosen
}

func (r *region) pointer(gtx layout.Context, e pointer.Event) {
	switch at := e.Position.Round(); {
	case e.Kind == pointer.Press:
		r.dragging, r.from, r.to = true, at, at
	case !r.dragging:
	case e.Kind == pointer.Release:
		r.to, r.choosing, r.chosen = at, false, true
		if size := r.bounds().Size(); min(size.X, size.Y) < gtx.Dp(smallestRegion) {
			r.to = r.from
		}
	case e.Kind == pointer.Drag:
		r.to = at
	}
}

// choiceKey takes the keys that end the choice of a region or an element, and reports whether e is not for the page.
func (v *View) choiceKey(e key.Event) bool {
	confirms := e.Name == key.NameReturn || e.Name == key.NameEnter
	switch {
	case !v.region.choosing && !v.pointing:
		return false
	case !confirms && e.Name != key.NameEscape:
		return v.region.choosing
	case e.State != key.Press:
	case v.region.choosing:
		v.region = region{chosen: confirms}
	case confirms:
		v.Panel.PointAtFocused()
	default:
		v.Panel.Point(false)
	}
	return true
}

// draw dims all but what has been dragged over.
func (r *region) draw(gtx layout.Context, k *kit.Kit, all image.Rectangle) {
	if !r.choosing {
		return
	}
	in, shade := r.bounds().Intersect(all), k.Scrim
	shade.A /= 2
	if in.Empty() {
		kit.Fill(gtx, all, shade)
		return
	}
	kit.Fill(gtx, image.Rect(all.Min.X, all.Min.Y, all.Max.X, in.Min.Y), shade)
	kit.Fill(gtx, image.Rect(all.Min.X, in.Max.Y, all.Max.X, all.Max.Y), shade)
	kit.Fill(gtx, image.Rect(all.Min.X, in.Min.Y, in.Min.X, in.Max.Y), shade)
	kit.Fill(gtx, image.Rect(in.Max.X, in.Min.Y, all.Max.X, in.Max.Y), shade)
	k.DrawBox(gtx, in, kit.Box{Edge: k.Accent})
}
