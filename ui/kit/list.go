package kit

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/widget"
)

// Scroll is a vertical list that lays out only the rows in view, with a scroll bar when there are more.
type Scroll struct {
	layout.List
	bar widget.Scrollbar
	// These are of the last layout.
	height    int
	overflows bool
}

// PageKeys names the keys that Page takes.
const PageKeys = "Shift+PgUp PgDn"

// Page scrolls by the keys that scroll a terminal, whatever has the keyboard. Call it before laying out a
// Field, which would take them itself.
func (s *Scroll) Page(gtx layout.Context) {
	if !s.overflows {
		return
	}
	switch LastPress(gtx, key.Filter{Name: key.NamePageUp, Required: key.ModShift}, key.Filter{Name: key.NamePageDown, Required: key.ModShift}).Name {
	case key.NamePageUp:
		s.ByPages(-1)
	case key.NamePageDown:
		s.ByPages(1)
	default:
	}
}

// Overflows reports whether the last layout had more than it could show.
func (s *Scroll) Overflows() bool { return s.overflows }

// ByPages scrolls down by so many views, less an overlap.
func (s *Scroll) ByPages(pages float32) {
	s.Position.Offset += int(pages * 0.85 * float32(s.height))
	s.Position.BeforeEnd = true
}

// MoreBelow reports whether the last layout, of count rows, left any of them below the view.
func (s *Scroll) MoreBelow(count int) bool {
	return s.Position.First+s.Position.Count < count || s.Position.OffsetLast < 0
}

// Scroll draws count rows, each as wide as the list.
func (k *Kit) Scroll(s *Scroll, count int, row func(i int) layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		s.Axis = layout.Vertical
		gtx.Constraints.Min.X = gtx.Constraints.Max.X
		dims := s.Layout(gtx, count, func(gtx layout.Context, i int) layout.Dimensions { return row(i)(gtx) })
		s.height, s.overflows = dims.Size.Y, s.Position.First > 0 || s.Position.Offset > 0 || s.MoreBelow(count)
		k.scrollBar(gtx, s, count, dims.Size)
		return dims
	}
}

// Scrolled lets one tall widget scroll.
func (k *Kit) Scrolled(s *Scroll, w layout.Widget) layout.Widget {
	return k.Scroll(s, 1, func(int) layout.Widget { return w })
}

func (k *Kit) scrollBar(gtx layout.Context, s *Scroll, count int, size image.Point) {
	at := s.Position
	if count == 0 || at.Length <= 0 || !s.overflows {
		return
	}
	shown := min(float32(size.Y)/float32(at.Length), 0.95)
	start := min(float32(at.First)/float32(count)+float32(at.Offset)/float32(at.Length), 1-shown)
	track := image.Rect(size.X-gtx.Dp(8), 0, size.X, size.Y)
	gtx.Constraints = layout.Exact(track.Size())
	s.bar.Update(gtx, layout.Vertical, start, start+shown)
	if moved := s.bar.ScrollDistance(); moved != 0 {
		s.ScrollBy(moved * float32(count))
		Refresh(gtx)
	}
	length := max(int(shown*float32(size.Y)), gtx.Dp(20))
	top := int(start / (1 - shown) * float32(size.Y-length))
	thumb := image.Rect(track.Min.X, top, track.Max.X, top+length)

	defer clip.Rect(track).Push(gtx.Ops).Pop()
	s.bar.AddDrag(gtx.Ops)
	s.bar.AddTrack(gtx.Ops)
	defer clip.Rect(thumb).Push(gtx.Ops).Pop()
	s.bar.AddIndicator(gtx.Ops)
	k.DrawBox(gtx, thumb.Inset(gtx.Dp(2)), Box{Fill: k.Outline, Radius: 2})
}

// List is a Scroll with one selected row.
type List struct {
	Scroll
	Selected int

	// Twice is set while the last click was the second of a double click.
	Twice bool

	buttons map[int]*Button // of the rows in view
}

// Select selects row i and brings it into view.
func (l *List) Select(i int) {
	l.Selected = i
	l.Reveal(i)
}

// Reveal scrolls as little as brings row i into view.
func (s *Scroll) Reveal(i int) {
	at := &s.Position
	last := at.First + at.Count - 1
	switch {
	case i <= at.First:
		s.ScrollTo(i)
	case i == last && at.OffsetLast < 0:
		at.Offset -= at.OffsetLast
	case i > last:
		s.ScrollTo(max(0, i-max(0, at.Count-2)))
	}
}

// Navigate moves the selection by the arrow and page keys pressed while focus has the keyboard, and
// reports whether it moved. Call it before laying out that Field, which would take the keys itself.
func (l *List) Navigate(gtx layout.Context, focus event.Tag, count int) bool {
	before, page := l.Selected, max(1, l.Position.Count-1)
	pressed := LastPress(gtx,
		key.Filter{Focus: focus, Name: key.NameUpArrow}, key.Filter{Focus: focus, Name: key.NameDownArrow},
		key.Filter{Focus: focus, Name: key.NamePageUp}, key.Filter{Focus: focus, Name: key.NamePageDown})
	if count == 0 {
		return false
	}
	switch pressed.Name {
	case key.NameUpArrow:
		l.Select((l.Selected + count - 1) % count)
	case key.NameDownArrow:
		l.Select((l.Selected + 1) % count)
	case key.NamePageUp:
		l.Select(max(0, l.Selected-page))
	case key.NamePageDown:
		l.Select(min(count-1, l.Selected+page))
	default:
	}
	return l.Selected != before
}

// Clicked reports whether a row was clicked, and selects it.
func (l *List) Clicked(gtx layout.Context) bool {
	for i, b := range l.buttons {
		if clicks := b.Clicks(gtx); clicks > 0 {
			l.Selected, l.Twice = i, clicks == 2
			return true
		}
	}
	return false
}

// List draws count rows, with the selected and the hovered one highlighted.
func (k *Kit) List(l *List, count int, row func(i int) layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		l.Clicked(gtx)
		l.Selected = max(0, min(l.Selected, count-1))
		shown := make(map[int]*Button, len(l.buttons))
		defer func() { l.buttons = shown }()
		return k.Scroll(&l.Scroll, count, func(i int) layout.Widget {
			if shown[i] = l.buttons[i]; shown[i] == nil {
				shown[i] = new(Button)
			}
			return k.Item(shown[i], i == l.Selected, Wide(row(i)))
		})(gtx)
	}
}
