package ui

import (
	"image"
	"image/color"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/unit"

	"quay/ui/kit"
)

// An action is a key that works while a view has the keyboard, and the button that does the same.
type action struct {
	// keyName is how the first of keys is shown.
	text, keyName string
	keys          []key.Filter
	// when says whether the action makes sense now; nil is always.
	when   func() bool
	run    func(gtx layout.Context)
	button kit.Button
}

// anyOf is the keys of an action: each of names, with exactly these modifiers.
func anyOf(modifiers key.Modifiers, names ...key.Name) (filters []key.Filter) {
	for _, name := range names {
		filters = append(filters, key.Filter{Name: name, Required: modifiers})
	}
	return filters
}

// shortcutWith names a key that is pressed with Ctrl, or on macOS with Cmd.
func shortcutWith(name string) string { return key.ModShortcut.String() + "+" + name }

func (a *action) available() bool { return a.when == nil || a.when() }

// takeActions runs the action whose button was clicked, or whose key was pressed while focus had the keyboard.
func takeActions(gtx layout.Context, focus event.Tag, actions ...*action) {
	for _, a := range actions {
		if !a.available() { // Another action may have the same key.
			continue
		}
		pressed := false
		for _, filter := range a.keys {
			filter.Focus = focus
			pressed = kit.LastPress(gtx, filter).Name != "" || pressed
		}
		if a.button.Clicked(gtx) || pressed {
			a.run(gtx)
			kit.Refresh(gtx)
		}
	}
}

// actionButton is nil while a makes no sense. tint may be plainButton.
func (w *Window) actionButton(a *action, tint color.NRGBA) layout.Widget {
	if !a.available() {
		return nil
	}
	button := w.kit.Button(&a.button, a.text)
	if tint != plainButton {
		button = w.kit.Primary(&a.button, a.text, tint)
	}
	return w.kit.Tip(&a.button, a.text, a.keyName, button)
}

// actionHint is a's key and text as a quiet button, for the foot of a view.
func (w *Window) actionHint(a *action) layout.Widget {
	if !a.available() {
		return nil
	}
	return w.kit.Item(&a.button, false, w.keyHint(a.keyName, a.text))
}

func (w *Window) keyHint(keyName, text string) layout.Widget {
	return kit.Pad(6, 3, kit.Row(6, kit.Fit(w.kit.Keycap(keyName)), kit.Fit(w.kit.Label(text).Small().Muted().Layout)))
}

// sidebar puts side, on the rail's colour, left of main. side takes a third of the width at most.
func (w *Window) sidebar(width unit.Dp, side, main layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		size, rule := gtx.Constraints.Max, kit.Hairline(gtx)
		edge := min(gtx.Dp(width), size.X/3)
		kit.Fill(gtx, image.Rect(0, 0, edge, size.Y), w.kit.Rail)
		kit.Fill(gtx, image.Rect(edge, 0, edge+rule, size.Y), w.kit.Border)
		kit.Within(gtx, image.Rect(edge+rule, 0, size.X, size.Y), main)
		kit.Within(gtx, image.Rect(0, 0, edge, size.Y), kit.Pad(6, 6, side))
		return layout.Dimensions{Size: size}
	}
}

// sideBySide gives controls equal shares of the width, with their tops in line.
func sideBySide(controls ...layout.Widget) layout.Widget {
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

func noWiderThan(width unit.Dp, w layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Max.X = min(gtx.Constraints.Max.X, gtx.Dp(width))
		return w(gtx)
	}
}
