package termview

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op/clip"

	"quay/ui/kit"
)

type scrollbar struct {
	hovered, dragging bool
	grip              int // where in the thumb it is held
}

// thumb returns the scrollbar's track and thumb, which are empty when there is no history.
func (v *View) thumb(gtx layout.Context) (track, thumb image.Rectangle) {
	scroll, size := v.snapshot.Scroll, gtx.Constraints.Max
	track = image.Rectangle{Min: image.Pt(size.X-v.origin.X, v.origin.Y), Max: image.Pt(size.X, size.Y-v.origin.Y)}
	length := max(track.Dy()*scroll.Visible/max(scroll.Total, 1), gtx.Dp(24))
	if scroll.Total <= scroll.Visible || length >= track.Dy() {
		return image.Rectangle{}, image.Rectangle{}
	}
	top := track.Min.Y + (track.Dy()-length)*scroll.Top/(scroll.Total-scroll.Visible)
	return track, image.Rect(track.Min.X, top, track.Max.X, top+length)
}

func (v *View) updateScrollbar(gtx layout.Context) {
	s := &v.scrollbar
	for {
		next, ok := gtx.Event(pointer.Filter{
			Target: s, Kinds: pointer.Press | pointer.Drag | pointer.Release | pointer.Enter | pointer.Leave | pointer.Cancel,
		})
		if !ok {
			return
		}
		e, _ := next.(pointer.Event)
		track, thumb := v.thumb(gtx)
		y := int(e.Position.Y)
		switch e.Kind {
		case pointer.Enter, pointer.Leave:
			s.hovered = e.Kind == pointer.Enter
			continue
		case pointer.Press:
			s.dragging, s.grip = true, y-thumb.Min.Y
			if s.grip >= 0 && s.grip < thumb.Dy() {
				continue
			}
			s.grip = thumb.Dy() / 2 // a press on the track brings the thumb there
		case pointer.Drag:
		default:
			s.dragging = false
		}
		if s.dragging && !track.Empty() {
			v.Terminal.ScrollTo(min(max(float64(y-s.grip-track.Min.Y)/float64(track.Dy()-thumb.Dy()), 0), 1))
		}
	}
}

func (v *View) layoutScrollbar(gtx layout.Context) {
	track, thumb := v.thumb(gtx)
	if track.Empty() {
		return
	}
	s, colours := &v.scrollbar, &v.snapshot.Colors
	defer clip.Rect(track).Push(gtx.Ops).Pop()
	event.Op(gtx.Ops, s)
	pointer.CursorDefault.Add(gtx.Ops)
	strength := float32(0.12)
	switch {
	case s.hovered || s.dragging:
		strength = 0.55
	case !v.snapshot.Scroll.AtBottom():
		strength = 0.35
	}
	thumb.Min.X, thumb.Max.X = thumb.Min.X+gtx.Dp(2), thumb.Max.X-gtx.Dp(3)
	v.kit.DrawBox(gtx, thumb, kit.Box{Fill: kit.Mix(colours.Background, colours.Foreground, strength), Radius: 2})
}
