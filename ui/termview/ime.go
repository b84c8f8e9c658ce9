package termview

import (
	"image"
	"time"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/term/input"
	"quay/ui/fonts"
	"quay/ui/kit"
)

// An input method that commits on Enter, as Korean ones do, may pass the key on
// before its text. Such a key waits this long for the text, and then follows it.
const heldKeyLife = 500 * time.Millisecond

// composition is an input method's text, and the keys that wait for it.
type composition struct {
	kit.Composition
	held   []input.KeyEvent
	heldAt time.Time
}

func (c *composition) hold(e input.KeyEvent, now time.Time) {
	if now.Sub(c.heldAt) > heldKeyLife {
		c.held = nil
	}
	c.held, c.heldAt = append(c.held, e), now
}

func (v *View) commitText(gtx layout.Context) {
	c := &v.ime
	if c.Composing() {
		return
	}
	text, held := c.Take(), c.held
	if text == "" { // IBus clears the pre-edit text before it commits
		return
	}
	c.held = nil
	if v.paste.asking() {
		return
	}
	v.sendText(text)
	if gtx.Now.Sub(c.heldAt) <= heldKeyLife {
		for _, e := range held {
			v.sendKey(e)
		}
	}
}

// publishCaret tells the input method where the cursor is.
func (v *View) publishCaret(gtx layout.Context) {
	if !v.focused {
		return
	}
	at := v.origin.Add(v.corner(v.snapshot.Cursor.Col, v.snapshot.Cursor.Row))
	v.ime.Publish(gtx, v, key.Caret{
		Pos:    f32.Pt(float32(at.X), float32(at.Y+v.grid.Baseline)),
		Ascent: float32(v.grid.Baseline), Descent: float32(v.grid.Cell.Y - v.grid.Baseline),
	})
}

// drawPreedit draws the text being composed over the cursor's place, and reports whether there is any.
func (v *View) drawPreedit(gtx layout.Context) bool {
	c := &v.ime
	if !c.Composing() {
		return false
	}
	colours, width := &v.snapshot.Colors, v.snapshot.Cols*v.grid.Cell.X
	style := fonts.Style{Size: v.size, Mono: true, Color: colours.Foreground}
	gtx.Constraints = layout.Constraints{Max: image.Pt(width, v.grid.Cell.Y*2)}
	text, before := c.Unfinished()
	dims := v.kit.Fonts.Measure(gtx, style, text)
	at := v.corner(v.snapshot.Cursor.Col, min(max(v.snapshot.Cursor.Row, 0), len(v.snapshot.Rows)-1))
	at.X = max(0, min(at.X, width-dims.Size.X))
	area := image.Rectangle{Min: at, Max: at.Add(image.Pt(dims.Size.X, v.grid.Cell.Y))}
	kit.Fill(gtx, area, colours.Background)
	kit.At(gtx, at.Add(image.Pt(0, v.grid.Baseline-(dims.Size.Y-dims.Baseline))), func(gtx layout.Context) layout.Dimensions {
		return v.kit.Fonts.Label(gtx, style, text)
	})
	kit.Fill(gtx, image.Rect(area.Min.X, area.Max.Y-v.grid.Stroke, area.Max.X, area.Max.Y), colours.Foreground)
	caret := at.X + v.kit.Fonts.Measure(gtx, style, before).Size.X
	kit.Fill(gtx, image.Rect(caret, area.Min.Y, caret+v.grid.Stroke, area.Max.Y), colours.Cursor)
	return true
}
