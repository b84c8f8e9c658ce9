package termview

import (
	"image"
	"slices"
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

// composition is the little document that an input method edits. Gio reports
// pre-edit text as an ordinary edit, and only the next event says that it is
// not final. So text is sent once an event shows that nothing is being composed.
type composition struct {
	text      []rune
	sent      int // text[:sent] has gone to the program
	composing bool
	selection key.Range
	held      []input.KeyEvent
	heldAt    time.Time

	// What Gio was last told. It must match Gio's own copy, or macOS cancels the composition.
	published struct {
		snippet   key.Snippet
		selection key.SelectionCmd
	}
}

func (c *composition) edit(e key.EditEvent) {
	from, to := len(c.text), len(c.text)
	if c.composing {
		from = min(max(min(e.Range.Start, e.Range.End), c.sent), len(c.text))
		to = min(max(e.Range.Start, e.Range.End, from), len(c.text))
	}
	c.text = slices.Replace(c.text, from, to, []rune(e.Text)...)
}

func (c *composition) compose(r key.Range) {
	c.composing = r.Start >= 0 && len(c.text) > c.sent
}

func (c *composition) hold(e input.KeyEvent, now time.Time) {
	if now.Sub(c.heldAt) > heldKeyLife {
		c.held = nil
	}
	c.held, c.heldAt = append(c.held, e), now
}

func (v *View) commitText(gtx layout.Context) {
	c := &v.ime
	if c.composing {
		return
	}
	text, held := string(c.text[c.sent:]), c.held
	if text == "" { // IBus clears the pre-edit text before it commits
		return
	}
	c.sent, c.held = len(c.text), nil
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

// publishCaret tells the input method where its candidates belong, and empties its document between compositions.
func (v *View) publishCaret(gtx layout.Context) {
	c := &v.ime
	if !v.focused {
		return
	}
	if !c.composing {
		c.text, c.sent, c.selection = c.text[:0], 0, key.Range{}
	}
	snippet := key.Snippet{Range: key.Range{End: len(c.text)}, Text: string(c.text)}
	if snippet != c.published.snippet {
		c.published.snippet = snippet
		gtx.Execute(key.SnippetCmd{Tag: v, Snippet: snippet})
	}
	at := v.origin.Add(v.corner(v.snapshot.Cursor.Col, v.snapshot.Cursor.Row))
	selection := key.SelectionCmd{Tag: v, Range: c.selection, Caret: key.Caret{
		Pos:    f32.Pt(float32(at.X), float32(at.Y+v.grid.Baseline)),
		Ascent: float32(v.grid.Baseline), Descent: float32(v.grid.Cell.Y - v.grid.Baseline),
	}}
	if selection != c.published.selection {
		c.published.selection = selection
		gtx.Execute(selection)
	}
}

// drawPreedit draws the text being composed over the cursor's place, and reports whether there is any.
func (v *View) drawPreedit(gtx layout.Context) bool {
	c := &v.ime
	if !c.composing {
		return false
	}
	colours, width := &v.snapshot.Colors, v.snapshot.Cols*v.grid.Cell.X
	style := fonts.Style{Size: v.size, Mono: true, Color: colours.Foreground}
	gtx.Constraints = layout.Constraints{Max: image.Pt(width, v.grid.Cell.Y*2)}
	text := c.text[c.sent:]
	dims := v.kit.Fonts.Measure(gtx, style, string(text))
	at := v.corner(v.snapshot.Cursor.Col, min(max(v.snapshot.Cursor.Row, 0), len(v.snapshot.Rows)-1))
	at.X = max(0, min(at.X, width-dims.Size.X))
	area := image.Rectangle{Min: at, Max: at.Add(image.Pt(dims.Size.X, v.grid.Cell.Y))}
	kit.Fill(gtx, area, colours.Background)
	kit.At(gtx, at.Add(image.Pt(0, v.grid.Baseline-(dims.Size.Y-dims.Baseline))), func(gtx layout.Context) layout.Dimensions {
		return v.kit.Fonts.Label(gtx, style, string(text))
	})
	kit.Fill(gtx, image.Rect(area.Min.X, area.Max.Y-v.grid.Stroke, area.Max.X, area.Max.Y), colours.Foreground)
	before := text[:min(max(c.selection.End-c.sent, 0), len(text))]
	caret := at.X + v.kit.Fonts.Measure(gtx, style, string(before)).Size.X
	kit.Fill(gtx, image.Rect(caret, area.Min.Y, caret+v.grid.Stroke, area.Max.Y), colours.Cursor)
	return true
}
