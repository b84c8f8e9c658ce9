package kit

import (
	"image"
	"image/color"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"
)

// An Action is a key that works while a view has the keyboard, and the button that does the same.
type Action struct {
	// KeyName is how the first of Keys is shown.
	Text, KeyName string
	Keys          []key.Filter
	// When says whether the action makes sense now; nil is always.
	When   func() bool
	Run    func(gtx layout.Context)
	Button Button
}

// AnyOf is the keys of an action: each of names, with exactly these modifiers.
func AnyOf(modifiers key.Modifiers, names ...key.Name) (filters []key.Filter) {
	for _, name := range names {
		filters = append(filters, key.Filter{Name: name, Required: modifiers})
	}
	return filters
}

// ShortcutWith names a key that is pressed with Ctrl, or on macOS with Cmd.
func ShortcutWith(name string) string { return key.ModShortcut.String() + "+" + name }

func (a *Action) Available() bool { return a.When == nil || a.When() }

// TakeActions runs the action whose button was clicked, or whose key was pressed while focus had the keyboard.
func TakeActions(gtx layout.Context, focus event.Tag, actions ...*Action) {
	for _, a := range actions {
		if !a.Available() { // Another action may have the same key.
			continue
		}
		pressed := false
		for _, filter := range a.Keys {
			filter.Focus = focus
			if LastPress(gtx, filter).Name == "" {
				continue
			}
			if pressed = true; focus != nil && len(filter.Name) == 1 && filter.Required&^key.ModShift == 0 {
				// The key's character is taken too, or it would be typed into a field that the action focuses.
				LastPress(gtx, key.FocusFilter{Target: focus})
			}
		}
		if a.Button.Clicked(gtx) || pressed {
			a.Run(gtx)
			Refresh(gtx)
		}
	}
}

// ActionButton is nil while a makes no sense. tint may be PlainButton.
func (k *Kit) ActionButton(a *Action, tint color.NRGBA) layout.Widget {
	if !a.Available() {
		return nil
	}
	button := k.Button(&a.Button, a.Text)
	if tint != PlainButton {
		button = k.Primary(&a.Button, a.Text, tint)
	}
	return k.Tip(&a.Button, a.Text, a.KeyName, button)
}

// ActionHint is a's key and text as a quiet button, for the foot of a view.
func (k *Kit) ActionHint(a *Action) layout.Widget {
	if !a.Available() {
		return nil
	}
	return k.Item(&a.Button, false, k.KeyHint(a.KeyName, a.Text))
}

func (k *Kit) KeyHint(keyName, text string) layout.Widget {
	return Pad(6, 3, Row(6, Fit(k.Keycap(keyName)), Fit(k.Label(text).Small().Muted().Layout)))
}

// Sidebar puts side, on the rail's colour, left of main. side takes a third of the width at most.
func (k *Kit) Sidebar(width unit.Dp, side, main layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size, rule := gtx.Constraints.Max, Hairline(gtx)
		edge := min(gtx.Dp(width), size.X/3)
		Fill(gtx, image.Rect(0, 0, edge, size.Y), k.Rail)
		Fill(gtx, image.Rect(edge, 0, edge+rule, size.Y), k.Border)
		Within(gtx, image.Rect(edge+rule, 0, size.X, size.Y), main)
		Within(gtx, image.Rect(0, 0, edge, size.Y), Pad(6, 6, side))
		return layout.Dimensions{Size: size}
	}
}

// SideBySide gives controls equal shares of the width, with their tops in line.
func SideBySide(controls ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		var children []layout.FlexChild
		for i, control := range controls {
			if i > 0 {
				children = append(children, layout.Rigid(layout.Spacer{Width: 12}.Layout))
			}
			children = append(children, layout.Flexed(1, control))
		}
		return layout.Flex{}.Layout(gtx, children...)
	}
}

func NoWiderThan(width unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(width))
		return w(gtx)
	}
}

// PlainButton is the tint of a button that is not the main one.
var PlainButton color.NRGBA

// Strip is a band across a pane, under a rule.
func (k *Kit) Strip(fill, rule color.NRGBA, content layout.Widget) layout.Widget {
	return Column(0, Rule(rule), Wide(k.Boxed(Box{Fill: fill}, Pad(10, 8, content))))
}
