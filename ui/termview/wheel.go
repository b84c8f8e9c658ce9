package termview

import (
	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/unit"

	"quay/term/input"
	"quay/ui/relay"
)

const rowsPerNotch = 3

// wheel keeps the part of a step that a touchpad has moved so far.
type wheel struct{ x, y float32 }

// notch returns how far one notch of a wheel scrolls. macOS reports pixels,
// which for a touchpad should move the text as far.
func notch(metric unit.Metric, cellHeight int) float32 {
	if system == "darwin" {
		return float32(rowsPerNotch * cellHeight)
	}
	return float32(metric.Dp(relay.Notch))
}

// steps adds distance to rest and takes out the whole steps.
func steps(rest *float32, distance float32) int {
	if *rest*distance < 0 { // a turn back acts at once
		*rest = 0
	}
	*rest += distance
	whole := int(*rest * 1.0001) // three thirds are one
	*rest -= float32(whole)
	return whole
}

func (v *View) scroll(metric unit.Metric, e pointer.Event) {
	shift := e.Modifiers.Contain(key.ModShift)
	if shift && e.Scroll.Y == 0 { // Gio turns a wheel sideways under Shift
		e.Scroll = f32.Pt(0, e.Scroll.X)
	}
	by, rest := e.Scroll.Div(notch(metric, v.grid.Cell.Y)), &v.mouse.wheel
	// A program that takes the mouse expects one event for a notch, and scrolls several rows for it.
	if shift || v.snapshot.Modes.Mouse == input.TrackNothing {
		by.Y *= rowsPerNotch
	}
	if rows := steps(&rest.y, by.Y); !v.reportWheel(rows, input.WheelUp, input.WheelDown, e.Modifiers) {
		v.Terminal.ScrollBy(rows)
		if v.mouse.selecting {
			v.Terminal.SelectTo(v.pointed())
		}
	}
	v.reportWheel(steps(&rest.x, by.X), input.WheelLeft, input.WheelRight, e.Modifiers)
}

func (v *View) reportWheel(count int, back, forth input.Button, held key.Modifiers) (taken bool) {
	if count < 0 {
		count, forth = -count, back
	}
	for range count {
		if !v.report(input.Press, forth, held) {
			return false
		}
	}
	return true
}
