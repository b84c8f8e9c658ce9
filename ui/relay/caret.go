package relay

import (
	"image"

	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/layout"
)

// caretTracker keeps typed text at the caret. The window gives each piece of text the range that it
// believes to be selected, and learns the truth only once a frame; a Backspace, an arrow or a Tab earlier
// in the same frame makes that belief wrong.
type caretTracker struct {
	believed key.Range // the window's selection
	actual   key.Range // the focused widget's, as of the last layout
	shift    int       // how far the last text was moved
}

func (c *caretTracker) translate(e event.Event) event.Event {
	switch e := e.(type) {
	case key.EditEvent:
		c.shift = 0
		if e.Range == c.believed {
			c.shift = min(c.actual.Start, c.actual.End) - min(e.Range.Start, e.Range.End)
			e.Range = c.actual
		}
		return e
	case key.SelectionEvent:
		c.believed = key.Range(e)
		c.actual = key.Range{Start: e.Start + c.shift, End: e.End + c.shift}
		return key.SelectionEvent(c.actual)
	}
	return e
}

// publish tells the window, and so the input method, about the focused widget's text and caret.
func (c *caretTracker) publish(gtx layout.Context, tag event.Tag, state input.EditorState) {
	selection := state.Selection
	*c = caretTracker{believed: selection.Range, actual: selection.Range}
	selection.Pos = selection.Transform.Transform(selection.Pos)
	if bounds := selection.CompositionBounds; !bounds.Empty() {
		selection.CompositionBounds = image.Rectangle{
			Min: selection.Transform.Transform(layout.FPt(bounds.Min)).Round(),
			Max: selection.Transform.Transform(layout.FPt(bounds.Max)).Round(),
		}
	}
	gtx.Execute(key.SelectionCmd{Tag: tag, Range: selection.Range, Caret: selection.Caret, CompositionBounds: selection.CompositionBounds})
	gtx.Execute(key.SnippetCmd{Tag: tag, Snippet: state.Snippet})
}
