package termview

import (
	"image/color"
	"testing"

	"gioui.org/io/key"

	"quay/term"
)

func (h *harness) count(c color.NRGBA) (pixels int) {
	picture := h.picture()
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if picture.RGBAAt(x, y) == opaque(c) {
				pixels++
			}
		}
	}
	return pixels
}

func TestFindTakesTheKeysAndGivesThemBack(t *testing.T) {
	h := newHarness(t, 60, 6)
	h.print("needle\r\n" + numberedLines(50) + "needle")
	h.do(h.Find)
	h.queue(key.EditEvent{Text: "needle"})
	if h.find.found != (term.Found{Current: 2, Count: 2}) || h.count(h.kit.Warning) == 0 {
		t.Errorf("found %+v, with %d highlighted pixels", h.find.found, h.count(h.kit.Warning))
	}
	h.key(key.NameReturn, 0)
	if h.snapshot.Scroll.Top != 0 {
		t.Errorf("Enter shows row %d, not the older match", h.snapshot.Scroll.Top)
	}
	h.key(key.NameReturn, key.ModShift)
	if h.find.found.Current != 2 {
		t.Errorf("Shift+Enter went to %+v", h.find.found)
	}
	h.paste("x\ny")
	if h.find.found.Count != 0 {
		t.Error("a paste did not go to the query")
	}
	h.key(key.NameEscape, 0)
	h.wantInput("")
	h.key(key.NameEscape, 0)
	h.wantInput("\x1b")
	if h.count(h.kit.Warning) != 0 {
		t.Error("the highlight outlives the bar")
	}
}

func TestFindStartsFromTheSelection(t *testing.T) {
	h := newHarness(t, 60, 6)
	h.print("one two one")
	h.drag(h.point(0, 0), h.point(3, 0), 0)
	h.do(h.Find)
	if h.find.field.Text() != "one" || h.find.found.Count != 2 {
		t.Errorf("%q has %+v", h.find.field.Text(), h.find.found)
	}
}
