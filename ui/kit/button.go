package kit

import (
	"image"
	"image/color"

	"gioui.org/gesture"
	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"quay/assets/colour"
)

// ControlHeight is the height of a button or a one-line field.
const ControlHeight unit.Dp = 28

const controlRadius unit.Dp = 5

// Button is the state of anything that can be clicked. Ask Clicked before laying it out.
// A click never moves the keyboard's focus; Tab reaches those drawn by Kit.Button and Kit.Primary.
type Button struct {
	click  gesture.Click
	clicks int
	tabbed bool
	// secondary is the pointer tag of the other button, once somebody has asked about that.
	secondary *int
}

// Clicked reports whether the button was clicked, or pressed by key, since the last call.
func (b *Button) Clicked(gtx layout.Context) bool { return b.Clicks(gtx) > 0 }

// Clicks is Clicked for those who tell a double click, 2, from a single one.
func (b *Button) Clicks(gtx layout.Context) int {
	b.update(gtx)
	clicks := b.clicks
	b.clicks = 0
	return clicks
}

// RightClicked reports whether the pointer's secondary button went down on b since the last call.
func (b *Button) RightClicked(gtx layout.Context) bool {
	if b.secondary == nil {
		b.secondary = new(int)
	}
	return pressedButtons(gtx, b.secondary).Contain(pointer.ButtonSecondary)
}

// Tabbed makes Tab stop at an icon button, as it should where no command does the same. It returns b.
func (b *Button) Tabbed() *Button {
	b.tabbed = true
	return b
}

// Hovered reports whether the pointer is over the button.
func (b *Button) Hovered() bool { return b.click.Hovered() }

func (b *Button) update(gtx layout.Context) {
	// Behind a dialog a button never hears that the pointer has left it.
	if !gtx.Enabled() {
		b.click = gesture.Click{}
	}
	for {
		e, ok := b.click.Update(gtx.Source)
		if !ok {
			break
		}
		if e.Kind == gesture.KindClick {
			b.clicks = e.NumClicks
		}
	}
	if b.tabbed && Pressed(gtx, b, key.NameSpace, key.NameReturn, key.NameEnter) != "" {
		b.clicks = 1
	}
}

// Pressed makes tag able to hold the focus, and returns the last of names that was pressed while it
// did, or "".
func Pressed(gtx layout.Context, tag event.Tag, names ...key.Name) key.Name {
	filters := make([]event.Filter, 1, 1+len(names))
	filters[0] = key.FocusFilter{Target: tag}
	for _, name := range names {
		filters = append(filters, key.Filter{Focus: tag, Name: name})
	}
	return LastPress(gtx, filters...).Name
}

// LastPress takes all events that match filters, and returns the last key press among them.
func LastPress(gtx layout.Context, filters ...event.Filter) (pressed key.Event) {
	for {
		e, ok := gtx.Event(filters...)
		if !ok {
			return pressed
		}
		if e, ok := e.(key.Event); ok && e.State == key.Press {
			pressed = e
		}
	}
}

// Area makes w clickable, and draws nothing of its own.
func (b *Button) Area(w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		b.update(gtx)
		recording := op.Record(gtx.Ops)
		dims := w(gtx)
		content := recording.Stop()
		defer clip.Rect{Max: dims.Size}.Push(gtx.Ops).Pop()
		b.click.Add(gtx.Ops)
		pointer.CursorPointer.Add(gtx.Ops)
		if b.tabbed {
			event.Op(gtx.Ops, b)
		}
		if b.secondary != nil {
			event.Op(gtx.Ops, b.secondary)
		}
		content.Add(gtx.Ops)
		return dims
	}
}

// Item draws w as a clickable row, highlighted when it is selected or hovered.
func (k *Kit) Item(b *Button, selected bool, w layout.Widget) layout.Widget {
	return b.Area(func(gtx layout.Context) layout.Dimensions {
		box := Box{Radius: 6}
		switch {
		case selected:
			box.Fill = k.Selected
		case b.Hovered():
			box.Fill = Mix(k.Rail, k.Selected, 0.6)
		}
		if b.tabbed && gtx.Focused(b) {
			box.Edge = k.Accent
		}
		return k.Boxed(box, w)(gtx)
	})
}

// Button draws an outlined button.
func (k *Kit) Button(b *Button, text string) layout.Widget {
	return k.button(b, k.Label(text), Box{Edge: k.Outline}, k.Selected, k.Accent)
}

// Primary draws a button filled with c, which is one of Accent, Warning, Danger and Armed.
func (k *Kit) Primary(b *Button, text string, c color.NRGBA) layout.Widget {
	return k.button(b, k.Label(text).Bold().In(k.OnAccent), Box{Fill: c}, Mix(c, k.Text, 0.2), k.Text)
}

func (k *Kit) button(b *Button, label Label, box Box, hovered, focused color.NRGBA) layout.Widget {
	b.tabbed = true
	box.Radius = controlRadius
	return b.Area(func(gtx layout.Context) layout.Dimensions {
		if b.Hovered() {
			box.Fill = hovered
		}
		gtx.Constraints.Min = image.Point{}
		dims := k.Boxed(box, Height(ControlHeight, Pad(11, 0, label.Layout)))(gtx)
		if gtx.Focused(b) {
			// Two lines, so that the focus differs from an outline by more than its colour.
			for inset := range 2 {
				k.DrawBox(gtx, image.Rectangle{Max: dims.Size}.Inset(inset*Hairline(gtx)), Box{Edge: focused, Radius: controlRadius - unit.Dp(inset)})
			}
		}
		return dims
	})
}

// IconButton draws icon as a button. Its tooltip says what it does and, unless that is "", by which key.
func (k *Kit) IconButton(b *Button, icon Icon, does, shortcut string) layout.Widget {
	return k.Tip(b, does, shortcut, b.Area(func(gtx layout.Context) layout.Dimensions {
		box, c := Box{Radius: controlRadius}, k.Muted
		if b.Hovered() {
			box.Fill, c = k.Selected, k.Text
		}
		if gtx.Focused(b) {
			box.Edge = k.Accent
		}
		gtx.Constraints.Min = image.Point{}
		return k.Boxed(box, Pad(4, 4, k.squareIcon(icon, c)))(gtx)
	}))
}

// Mix returns the colour that lies share of the way from a to b.
func Mix(a, b color.NRGBA, share float32) color.NRGBA { return colour.Mix(a, b, share) }
