package kit

import (
	"image"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op/clip"
)

// Checkbox is an option that is on or off. Space flips it.
type Checkbox struct {
	Checked bool
	button  Button
}

// Changed applies clicks and keys, and reports whether they flipped the box. Ask before laying it out.
func (c *Checkbox) Changed(gtx layout.Context) bool {
	clicked, pressed := c.button.Clicked(gtx), Pressed(gtx, c, key.NameSpace) != ""
	c.Checked = c.Checked != (clicked != pressed)
	return clicked != pressed
}

// Checkbox draws c with text beside it.
func (k *Kit) Checkbox(c *Checkbox, text string) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		c.Changed(gtx)
		box, tick := Box{Fill: k.Background, Edge: k.Outline, Radius: 4}, k.Background
		if c.Checked {
			box.Fill, box.Edge, tick = k.Accent, k.Accent, k.OnAccent
		}
		ring := Box{Radius: 6}
		if gtx.Focused(c) {
			ring.Edge = k.Accent
		}
		gtx.Constraints.Min = image.Point{}
		square := k.Boxed(ring, Pad(2, 2, k.Boxed(box, k.squareMark(MarkCheck, tick))))
		return Focusable(c, c.button.Area(Row(6, Fit(square), Fit(k.Label(text).Layout))))(gtx)
	}
}

// Focusable makes w the place of tag in the order of Tab. The tag's owner calls Pressed in each frame.
func Focusable(tag event.Tag, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		call, size := Measure(gtx, func(inner layout.Context) layout.Dimensions {
			inner.Constraints = gtx.Constraints
			return w(inner)
		})
		defer clip.Rect{Max: size}.Push(gtx.Ops).Pop()
		event.Op(gtx.Ops, tag)
		call.Add(gtx.Ops)
		return layout.Dimensions{Size: size}
	}
}

// Option is one answer of a Choice. A dim option can be chosen, but looks unavailable.
type Option struct {
	Text string
	Dim  bool
}

// Options turns texts into options.
func Options(texts ...string) []Option {
	options := make([]Option, len(texts))
	for i, text := range texts {
		options[i].Text = text
	}
	return options
}

// Choice is one of several options, all in view. It is one stop for Tab, and its own focus tag. Arrows move
// the choice, and typing the start of an option chooses it.
type Choice struct {
	Options []Option
	Index   int

	buttons []Button
	typed   string
}

// Changed applies clicks and keys, and reports whether they moved Index. Ask before laying it out.
func (c *Choice) Changed(gtx layout.Context) bool {
	before, count := c.Index, len(c.Options)
	if len(c.buttons) != count {
		c.buttons = make([]Button, count)
	}
	for i := range c.buttons {
		if c.buttons[i].Clicked(gtx) {
			c.Index = i
			gtx.Execute(key.FocusCmd{Tag: c})
		}
	}
	for count > 0 {
		e, ok := gtx.Event(key.FocusFilter{Target: c},
			key.Filter{Focus: c, Name: key.NameLeftArrow}, key.Filter{Focus: c, Name: key.NameRightArrow},
			key.Filter{Focus: c, Name: key.NameUpArrow}, key.Filter{Focus: c, Name: key.NameDownArrow})
		if !ok {
			break
		}
		switch e := e.(type) {
		case key.EditEvent:
			c.seek(strings.ToLower(e.Text))
		case key.FocusEvent:
			c.typed = ""
		case key.Event:
			if e.State != key.Press {
				continue
			}
			step := 1
			if e.Name == key.NameLeftArrow || e.Name == key.NameUpArrow {
				step = count - 1
			}
			c.Index, c.typed = (c.Index+step)%count, ""
		}
	}
	return c.Index != before
}

// seek chooses the first option that starts with all that was typed. Failing that, the new letter alone
// leads to the next option that starts with it, so repeating a letter steps through them.
func (c *Choice) seek(letter string) {
	find := func(prefix string, from int) bool {
		for n := range c.Options {
			if i := (from + n) % len(c.Options); strings.HasPrefix(strings.ToLower(c.Options[i].Text), prefix) {
				c.Index, c.typed = i, prefix
				return true
			}
		}
		return false
	}
	if !find(c.typed+letter, 0) {
		find(letter, c.Index+1)
	}
}

// Choice draws c's options side by side, on as many lines as they need.
func (k *Kit) Choice(c *Choice) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		c.Changed(gtx)
		chips := make([]layout.Widget, len(c.Options))
		for i, option := range c.Options {
			box, label := Box{Edge: k.Border, Radius: controlRadius}, k.Label(option.Text)
			switch {
			case i == c.Index && gtx.Focused(c):
				box.Fill, box.Edge, label = k.Accent, k.Accent, label.In(k.OnAccent)
			case i == c.Index:
				box.Fill, box.Edge, label = k.Selected, k.Accent, label.In(k.Accent)
			case c.buttons[i].Hovered():
				box.Fill = k.Selected
			case option.Dim:
				label = label.In(k.Faint)
			default:
				box.Edge = k.Outline
			}
			chips[i] = c.buttons[i].Area(k.Boxed(box, Height(26, Pad(9, 0, label.Layout))))
		}
		return Focusable(c, Flow(5, chips...))(gtx)
	}
}
