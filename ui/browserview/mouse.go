package browserview

import (
	"math"
	"runtime"
	"time"

	"gioui.org/f32"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"quay/panels/browser"
	"quay/ui/relay"
)

// Presses this close in time and place make a double or triple click.
const (
	multiClickTime = 500 * time.Millisecond
	multiClickDp   = 4
)

// cursors maps CSS names; any other is the arrow.
var cursors = map[string]pointer.Cursor{
	"pointer": pointer.CursorPointer, "text": pointer.CursorText, "vertical-text": pointer.CursorVerticalText,
	"crosshair": pointer.CursorCrosshair, "move": pointer.CursorAllScroll, "all-scroll": pointer.CursorAllScroll,
	"grab": pointer.CursorGrab, "grabbing": pointer.CursorGrabbing, "not-allowed": pointer.CursorNotAllowed,
	"wait": pointer.CursorWait, "progress": pointer.CursorProgress, "none": pointer.CursorNone,
	"col-resize": pointer.CursorColResize, "row-resize": pointer.CursorRowResize,
	"ew-resize": pointer.CursorEastWestResize, "e-resize": pointer.CursorEastResize, "w-resize": pointer.CursorWestResize,
	"ns-resize": pointer.CursorNorthSouthResize, "n-resize": pointer.CursorNorthResize, "s-resize": pointer.CursorSouthResize,
	"nwse-resize": pointer.CursorNorthWestSouthEastResize, "nesw-resize": pointer.CursorNorthEastSouthWestResize,
}

type mouse struct {
	held      browser.Buttons
	clicks    int
	pressed   browser.Buttons
	pressedAt f32.Point
	pressTime time.Duration
}

func (v *View) updateMouse(gtx layout.Context) {
	everywhere := pointer.ScrollRange{Min: math.MinInt32, Max: math.MaxInt32}
	for {
		next, ok := gtx.Event(pointer.Filter{
			Target: v, ScrollX: everywhere, ScrollY: everywhere,
			Kinds: pointer.Press | pointer.Release | pointer.Move | pointer.Drag | pointer.Scroll | pointer.Leave,
		})
		if !ok {
			return
		}
		if e, ok := next.(pointer.Event); ok {
			v.handlePointer(gtx, e)
		}
	}
}

func (v *View) handlePointer(gtx layout.Context, e pointer.Event) {
	m := &v.mouse
	if e.Position = e.Position.Sub(layout.FPt(v.corner)); v.region.choosing && e.Kind != pointer.Scroll {
		v.region.pointer(gtx, e)
		return
	}
	at := browser.Pointer{X: float64(e.Position.X), Y: float64(e.Position.Y), Held: m.held, Modifiers: modifiers(e.Modifiers)}
	switch e.Kind {
	case pointer.Press:
		v.Focus(gtx)
		if v.closeMenu() && !v.menu.answered.Suggests {
			return
		}
		// Gio names the buttons that are down, not the one that changed.
		button := buttons(e.Buttons) &^ m.held
		moved := e.Position.Sub(m.pressedAt)
		if button != m.pressed || e.Time-m.pressTime > multiClickTime || math.Hypot(float64(moved.X), float64(moved.Y)) > float64(gtx.Dp(multiClickDp)) {
			m.clicks = 0
		}
		m.held, m.clicks, m.pressed, m.pressedAt, m.pressTime = buttons(e.Buttons), m.clicks%3+1, button, e.Position, e.Time
		at.Held = m.held
		v.Panel.Press(at, button, m.clicks)
	case pointer.Release:
		if button := m.held &^ buttons(e.Buttons); button != 0 {
			m.held &^= button
			at.Held = m.held
			v.Panel.Release(at, button, m.clicks)
		}
	case pointer.Scroll:
		v.closeMenu()
		by := e.Scroll.Mul(scrollGain())
		v.Panel.Scroll(at, float64(by.X), float64(by.Y))
	case pointer.Leave:
		if m.held == 0 {
			v.Panel.Leave()
		}
	default:
		// A release outside the window, or under a dialog, never arrives.
		m.held &= buttons(e.Buttons)
		at.Held = m.held
		v.Panel.Move(at)
	}
}

// scrollGain makes one notch of a wheel 120 CSS pixels, as in Chrome. On macOS, Chrome too takes the system's distances.
func scrollGain() float32 {
	if runtime.GOOS == "darwin" {
		return 1
	}
	return 120 / float32(relay.Notch)
}

func buttons(held pointer.Buttons) (b browser.Buttons) {
	for from, to := range map[pointer.Buttons]browser.Buttons{
		pointer.ButtonPrimary: browser.Left, pointer.ButtonSecondary: browser.Right, pointer.ButtonTertiary: browser.Middle,
	} {
		if held.Contain(from) {
			b |= to
		}
	}
	return b
}
