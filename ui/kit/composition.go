package kit

import (
	"slices"

	"gioui.org/io/event"
	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/relay"
)

// NextTyped returns the next event of a widget that takes all that is typed while it has the keyboard.
func NextTyped(gtx layout.Context, tag event.Tag) (event.Event, bool) {
	e, ok := gtx.Event(
		key.FocusFilter{Target: tag},
		key.Filter{Focus: tag, Optional: relay.AnyModifier},
		key.Filter{Focus: tag, Name: key.NameTab, Optional: relay.AnyModifier}, // or Gio moves the focus
	)
	if focus, _ := e.(key.FocusEvent); focus.Focus {
		gtx.Execute(key.SoftKeyboardCmd{Show: true}) // input methods wait for this
	}
	return e, ok
}

// Composition is the little document that an input method edits, for a widget that passes text on and keeps
// none. Gio reports pre-edit text as an ordinary edit, and only the next event says that it is not final.
// So text is taken once an event shows that nothing is being composed.
type Composition struct {
	text      []rune
	taken     int // text[:taken] has been passed on
	composing bool
	selection key.Range

	// What Gio was last told. It must match Gio's own copy, or macOS cancels the composition.
	published struct {
		snippet   key.Snippet
		selection key.SelectionCmd
	}
}

// Edit applies a key.EditEvent.
func (c *Composition) Edit(e key.EditEvent) {
	from, to := len(c.text), len(c.text)
	if c.composing {
		from = min(max(min(e.Range.Start, e.Range.End), c.taken), len(c.text))
		to = min(max(e.Range.Start, e.Range.End, from), len(c.text))
	}
	c.text = slices.Replace(c.text, from, to, []rune(e.Text)...)
}

// Compose applies a key.CompositionEvent.
func (c *Composition) Compose(r key.Range) { c.composing = r.Start >= 0 && len(c.text) > c.taken }

// Select applies a key.SelectionEvent.
func (c *Composition) Select(r key.Range) { c.selection = r }

// Composing reports whether there is unfinished text.
func (c *Composition) Composing() bool { return c.composing }

// Unfinished returns the text being composed, and its part before the caret.
func (c *Composition) Unfinished() (text, beforeCaret string) {
	if !c.composing {
		return "", ""
	}
	runes := c.text[c.taken:]
	return string(runes), string(runes[:min(max(c.selection.End-c.taken, 0), len(runes))])
}

// Take returns, once, the text that is final.
func (c *Composition) Take() string {
	if c.composing {
		return ""
	}
	text := string(c.text[c.taken:])
	c.taken = len(c.text)
	return text
}

// Publish tells the input method where its candidates belong, and empties its document between compositions.
func (c *Composition) Publish(gtx layout.Context, tag event.Tag, caret key.Caret) {
	if !c.composing && !relay.MidFrame(gtx) {
		c.text, c.taken, c.selection = c.text[:0], 0, key.Range{}
	}
	snippet := key.Snippet{Range: key.Range{End: len(c.text)}, Text: string(c.text)}
	if snippet != c.published.snippet {
		c.published.snippet = snippet
		gtx.Execute(key.SnippetCmd{Tag: tag, Snippet: snippet})
	}
	selection := key.SelectionCmd{Tag: tag, Range: c.selection, Caret: caret}
	if selection != c.published.selection {
		c.published.selection = selection
		gtx.Execute(selection)
	}
}
