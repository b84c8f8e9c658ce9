package input

import (
	"fmt"
	"unicode/utf8"
)

// EncodeMouse returns the report for a mouse event, or none if the program did not
// ask for its kind or the format cannot hold its position.
func EncodeMouse(e MouseEvent, m Modes) []byte {
	if !tracked(e, m.Mouse) {
		return nil
	}
	button := [...]int{3, 0, 1, 2, 64, 65, 66, 67}[e.Button]
	final := 'M'
	if e.Action == Release {
		final = 'm'
		if m.MouseFormat != FormatSGR && m.MouseFormat != FormatPixels {
			button = 3
		}
	}
	if e.Action == Move {
		button += 32
	}
	if m.Mouse != TrackPresses {
		button += int(e.Mods&(Shift|Alt|Ctrl)) << 2
	}
	const offset = 32 // the older formats keep their values printable
	col, row := e.Col+1, e.Row+1
	switch m.MouseFormat {
	case FormatSGR:
		return fmt.Appendf(nil, "\x1b[<%d;%d;%d%c", button, col, row, final)
	case FormatPixels:
		return fmt.Appendf(nil, "\x1b[<%d;%d;%d%c", button, max(e.X, 0)+1, max(e.Y, 0)+1, final)
	case FormatURXVT:
		return fmt.Appendf(nil, "\x1b[%d;%d;%dM", button+offset, col, row)
	case FormatUTF8:
		report := []byte("\x1b[M")
		for _, value := range []int{button, col, row} {
			report = utf8.AppendRune(report, rune(value+offset))
		}
		return report
	default:
		if max(col, row)+offset > 0xff {
			return nil
		}
		return []byte{'\x1b', '[', 'M', byte(button + offset), byte(col + offset), byte(row + offset)}
	}
}

func tracked(e MouseEvent, tracking Tracking) bool {
	switch {
	case tracking == TrackNothing || e.Button > WheelRight:
		return false
	case e.Action == Move:
		return tracking == TrackMotion || tracking == TrackDrags && e.Button != NoButton
	case e.Action == Release:
		return tracking != TrackPresses && e.Button < WheelUp
	}
	return e.Button != NoButton
}
