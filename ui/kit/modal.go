package kit

import (
	"cmp"
	"image"
	"image/color"
	"runtime"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/clip"
	"gioui.org/unit"
)

// Outcome is what the user did with a Modal in one frame.
type Outcome uint8

// A Modal is Undecided until Enter or its main button confirms it, or Esc or Cancel cancels it.
const (
	Undecided Outcome = iota
	Confirmed
	Cancelled
)

// Modal is the frame of a dialog. It takes the keyboard, so open one only when the user asks for it.
// Tab and Shift+Tab move between its controls. In a field of several lines, Ctrl+Enter confirms.
type Modal struct {
	Title   string
	Confirm string        // the main button's text; "" leaves the button out
	Cancel  string        // "Cancel" unless set
	Tint    color.NRGBA   // of the main button; Accent unless set
	Width   unit.Dp       // 480 unless set
	Focus   event.Tag     // what has the keyboard at first
	Err     error         // shown above the buttons
	Busy    bool          // what was confirmed is under way
	Footer  layout.Widget // left of the buttons
	// Near, if set, puts a Popup at this point of the window, which it leaves undimmed.
	Near *image.Point

	confirm, cancel Button
	scroll          Scroll
	opened          bool
	enterBreaksLine bool // in the last layout
	scrim, card     int  // pointer tags
}

// Modal dims the window and draws m around body, which scrolls if the window is too short for it.
func (k *Kit) Modal(gtx layout.Context, m *Modal, body layout.Widget) Outcome {
	clicked := Undecided
	if m.confirm.Clicked(gtx) {
		clicked = Confirmed
	}
	if m.cancel.Clicked(gtx) {
		clicked = Cancelled
	}
	m.scroll.Page(gtx)
	content := func(gtx layout.Context) layout.Dimensions {
		// The buttons are measured first so that the body gets what is left, but placed last for Tab's order.
		foot, footSize := Measure(gtx, Inset(layout.Inset{Left: 20, Right: 20, Top: 12, Bottom: 18}, k.modalFoot(m)))
		gtx.Constraints.Max.Y = max(0, gtx.Constraints.Max.Y-footSize.Y)
		top := Column(0,
			Inset(layout.Inset{Left: 20, Right: 20, Top: 18, Bottom: 10}, k.Label(m.Title).Title().Lines(2).Layout),
			k.Scrolled(&m.scroll, Pad(20, 4, body)),
		)(gtx).Size
		if m.scroll.MoreBelow(1) {
			At(gtx, image.Pt(0, top.Y), Rule(k.Border))
		}
		Place(gtx, image.Pt(0, top.Y), foot)
		return layout.Dimensions{Size: image.Pt(top.X, top.Y+footSize.Y)}
	}
	if outcome := k.modalCard(gtx, m, false, content); outcome != Undecided {
		return outcome
	}
	return clicked
}

// Popup is a Modal with no title or buttons, such as a Picker. A click outside it cancels it.
func (k *Kit) Popup(gtx layout.Context, m *Modal, body layout.Widget) Outcome {
	return k.modalCard(gtx, m, true, body)
}

func (k *Kit) modalFoot(m *Modal) layout.Widget {
	cancel, tint, footer := m.Cancel, m.Tint, m.Footer
	if cancel == "" {
		cancel = "Cancel"
	}
	if tint.A == 0 {
		tint = k.Accent
	}
	if m.Busy {
		// What was confirmed cannot be called off.
		footer, cancel = k.Waiting("Working"), "Hide"
	}
	if footer == nil {
		footer = Nothing
	}
	buttons := []layout.FlexChild{Grow(Align(layout.W, footer)), Fit(k.Tip(&m.cancel, cancel, "Esc", k.Button(&m.cancel, cancel)))}
	if m.Confirm != "" && m.enterBreaksLine {
		buttons = append(buttons, Fit(Inset(layout.Inset{Left: 6}, k.Label(ConfirmKey()).Small().In(k.Faint).Layout)))
	}
	if m.Confirm != "" {
		buttons = append(buttons, Fit(k.Tip(&m.confirm, m.Confirm, ConfirmKey(), k.Primary(&m.confirm, m.Confirm, tint))))
	}
	return Column(10, k.Problem(m.Err), Row(8, buttons...))
}

// ConfirmKey names the key that confirms a Modal from any of its controls.
func ConfirmKey() string {
	if runtime.GOOS == "darwin" {
		return "Cmd+Enter"
	}
	return "Ctrl+Enter"
}

func (k *Kit) modalCard(gtx layout.Context, m *Modal, closesOnScrim bool, content layout.Widget) Outcome {
	outcome := Undecided
	// It takes the keyboard as it opens, and again whenever it comes back.
	if k.modalDrawn = true; !m.opened || k.modal != m {
		m.opened, k.modal = true, m
		k.dropNotes()
		if m.Focus == nil {
			m.Focus = m
		}
		gtx.Execute(key.FocusCmd{Tag: m.Focus})
	}
	if PointerPressed(gtx, &m.scrim) && closesOnScrim {
		outcome = Cancelled
	}
	PointerPressed(gtx, &m.card)

	window, margin := gtx.Constraints.Max, gtx.Dp(12)
	area := clip.Rect{Max: window}.Push(gtx.Ops)
	event.Op(gtx.Ops, &m.scrim)
	if m.Focus == event.Tag(m) {
		Pressed(gtx, m)
		event.Op(gtx.Ops, m)
	}
	area.Pop()
	if m.Near == nil {
		Fill(gtx, image.Rectangle{Max: window}, k.Scrim)
	}

	width := m.Width
	if width == 0 {
		width = 480
	}
	gtx.Constraints.Max = image.Pt(max(0, window.X-2*margin), max(0, window.Y-2*margin))
	k.submitted, k.enterBreaksLine = false, false
	card, size := Measure(gtx, Width(width, k.Boxed(Box{Fill: k.Raised, Edge: k.Outline, Radius: 10}, content)))
	// The top stays put while the content grows and shrinks, as far as there is room.
	at := image.Pt((window.X-size.X)/2, max(margin, min(window.Y/7, (window.Y-size.Y)/2)))
	if m.Near != nil {
		at = image.Pt(max(margin, min(m.Near.X, window.X-margin-size.X)), max(margin, min(m.Near.Y, window.Y-margin-size.Y)))
	}
	if m.Near != nil { // A shadow parts it from the undimmed window.
		shadow := k.Scrim
		shadow.A /= 3
		for _, spread := range [...]unit.Dp{2, 5} {
			k.DrawBox(gtx, image.Rectangle{Min: at, Max: at.Add(size)}.Inset(-gtx.Dp(spread)).Add(image.Pt(0, gtx.Dp(2))), Box{Fill: shadow, Radius: 10 + spread})
		}
	}
	if m.enterBreaksLine != k.enterBreaksLine {
		m.enterBreaksLine = k.enterBreaksLine
		Refresh(gtx)
	}
	area = clip.Rect{Min: at, Max: at.Add(size)}.Push(gtx.Ops)
	event.Op(gtx.Ops, &m.card)
	Place(gtx, at, card)
	area.Pop()

	// These come after the content, so a focused control that wants one of the keys has had it.
	pressed := LastPress(gtx, key.Filter{Name: key.NameEscape},
		key.Filter{Name: key.NameReturn, Optional: key.ModShortcut}, key.Filter{Name: key.NameEnter, Optional: key.ModShortcut})
	switch {
	case pressed.Name == key.NameEscape:
		return Cancelled
	case pressed.Name != "" || k.submitted:
		Refresh(gtx)
		return Confirmed
	}
	return outcome
}

// PointerPressed reports whether a pointer went down on the area of tag.
func PointerPressed(gtx layout.Context, tag event.Tag) bool { return pressedButtons(gtx, tag) != 0 }

func pressedButtons(gtx layout.Context, tag event.Tag) (pressed pointer.Buttons) {
	for {
		e, ok := gtx.Event(pointer.Filter{Target: tag, Kinds: pointer.Press})
		if !ok {
			return pressed
		}
		if e, ok := e.(pointer.Event); ok && e.Kind == pointer.Press {
			pressed |= cmp.Or(e.Buttons, pointer.ButtonPrimary) // A finger has no button.
		}
	}
}

// Refresh asks for another frame, for a change made after what shows it was laid out.
func Refresh(gtx layout.Context) { gtx.Execute(op.InvalidateCmd{}) }
