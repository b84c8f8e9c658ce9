package termview

import (
	"testing"

	"gioui.org/io/key"
	"gioui.org/io/pointer"

	"quay/term"
)

// desktopSelection answers a read once answer has a value.
type desktopSelection struct {
	set    []string
	answer chan string
}

func (d *desktopSelection) Set(text string) { d.set = append(d.set, text) }
func (d *desktopSelection) Read() func() (string, error) {
	return func() (string, error) { return <-d.answer, nil }
}

func (h *harness) click(col, row int, button pointer.Buttons, held key.Modifiers) {
	h.pointer(pointer.Press, h.point(col, row), button, held)
	h.pointer(pointer.Release, h.point(col, row), 0, held)
}

func TestOnlyAFinishedSelectionIsSharedAndTheClipboardIsLeftAlone(t *testing.T) {
	h, desktop := newHarness(t, 20, 4), &desktopSelection{}
	h.kit.Selection = desktop
	h.print("one two")
	h.drag(h.point(0, 0), h.point(3, 0), 0)
	h.click(9, 2, pointer.ButtonPrimary, 0)
	if _, _, copied := h.router.WriteClipboard(); copied || len(desktop.set) != 1 || desktop.set[0] != "one" {
		t.Errorf("the primary selection was set to %q, and the clipboard: %v", desktop.set, copied)
	}
}

func TestAMiddleClickIsAPasteLikeAnyOther(t *testing.T) {
	h, desktop := newHarness(t, 40, 10), &desktopSelection{answer: make(chan string, 1)}
	h.kit.Selection = desktop
	answer := func(text string) {
		desktop.answer <- text
		h.eventually("paste", func() bool { h.frame(); return h.View.paste.request == nil })
	}
	h.print("\x1b[?1000;1006h")
	h.click(0, 0, pointer.ButtonTertiary, 0)
	h.wantInput("\x1b[<1;1;1M\x1b[<1;1;1m")

	h.click(0, 0, pointer.ButtonTertiary, key.ModShift)
	h.key(key.NameReturn, 0)
	answer("ls\x1b")
	h.wantInput("ls\r")

	h.click(0, 0, pointer.ButtonTertiary, key.ModShift)
	answer("make clean\n")
	h.click(0, 0, pointer.ButtonTertiary, key.ModShift)
	if h.wantInput(""); !h.View.paste.asking() {
		t.Error("a line with its Enter was not asked about")
	}
}

func TestARightClickOpensTheMenuUnlessTheProgramTakesIt(t *testing.T) {
	h := newHarness(t, 40, 4)
	var links []*term.Link
	h.OnMenu = func(link *term.Link) { links = append(links, link) }
	h.print("see https://example.com/a\x1b[?1000;1006h")
	h.click(6, 0, pointer.ButtonSecondary, 0)
	h.wantInput("\x1b[<2;7;1M\x1b[<2;7;1m")
	h.click(6, 0, pointer.ButtonSecondary, key.ModShift)
	h.click(6, 2, pointer.ButtonSecondary, key.ModShift)
	if h.wantInput(""); len(links) != 2 || links[0].URL != "https://example.com/a" || links[1] != nil {
		t.Errorf("the menu was opened for %v", links)
	}
}
