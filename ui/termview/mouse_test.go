package termview

import (
	"fmt"
	"strings"
	"testing"

	"gioui.org/f32"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"

	"quay/term"
)

func numberedLines(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "line %d\r\n", i)
	}
	return text.String()
}

func TestSelection(t *testing.T) {
	for _, tc := range []struct {
		name string
		act  func(*harness)
		want string
	}{
		{"a click selects nothing", func(h *harness) { h.drag(h.point(1, 0), h.point(1, 0), 0) }, ""},
		{"a drag selects characters", func(h *harness) { h.drag(h.point(4, 0), h.point(4, 1), 0) }, "two three\nfour"},
		{"two clicks select a word", func(h *harness) {
			h.drag(h.point(5, 0), h.point(5, 0), 0)
			h.drag(h.point(5, 0), h.point(5, 0), 0)
		}, "two"},
		{"three select a line", func(h *harness) {
			for range 3 {
				h.drag(h.point(5, 0), h.point(5, 0), 0)
			}
		}, "one two three"},
		{"Alt selects a block", func(h *harness) { h.drag(h.point(1, 0), h.point(3, 1), key.ModAlt) }, "ne\nou"},
		{"Shift extends", func(h *harness) {
			h.drag(h.point(0, 0), h.point(3, 0), 0)
			h.drag(h.point(7, 0), h.point(7, 0), key.ModShift)
		}, "one two"},
		{"Shift starts anew once typing has ended the selection", func(h *harness) {
			h.drag(h.point(0, 0), h.point(3, 0), 0)
			h.key(key.NameReturn, 0)
			h.drag(h.point(4, 0), h.point(7, 0), key.ModShift)
		}, "two"},
		{"Alt selects a block with the link key too, even on a link", func(h *harness) {
			h.OnLink = func(term.Link) {}
			h.print("\x1b[Hone.go")
			h.drag(h.point(1, 0), h.point(3, 1), key.ModAlt|key.ModShortcut)
		}, "ne\nou"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			h := newHarness(t, 20, 4)
			h.print("one two three\r\nfour five")
			tc.act(h)
			h.do(func(gtx layout.Context) { h.Copy(gtx) })
			if _, copied, _ := h.router.WriteClipboard(); strings.TrimSuffix(string(copied), "\n") != tc.want {
				t.Errorf("copied %q, want %q", copied, tc.want)
			}
		})
	}
}

func TestDraggingAboveTheTopScrollsAndSelects(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print(numberedLines(10))
	h.pointer(pointer.Press, h.point(6, 2), pointer.ButtonPrimary, 0)
	h.pointer(pointer.Move, h.point(0, -1), pointer.ButtonPrimary, 0)
	for range 10 {
		h.now = h.now.Add(autoScrollGap)
		h.frame()
	}
	h.wantSelected(strings.TrimSpace(strings.ReplaceAll(numberedLines(10), "\r", "")))
	if h.router.WakeupTime(); h.wantsFrame() {
		t.Error("frames go on with nothing left to scroll")
	}
}

func (h *harness) wantsFrame() bool {
	h.frame()
	_, wake := h.router.WakeupTime()
	return wake
}

func TestMouseModes(t *testing.T) {
	for mode, want := range map[int]string{
		1000: "\x1b[<0;3;2M\x1b[<0;6;2m",
		1002: "\x1b[<0;3;2M\x1b[<32;6;2M\x1b[<0;6;2m",
		1003: "\x1b[<35;2;1M\x1b[<0;3;2M\x1b[<32;6;2M\x1b[<0;6;2m",
	} {
		t.Run(fmt.Sprint(mode), func(t *testing.T) {
			h := newHarness(t, 20, 4)
			h.print(fmt.Sprintf("one two\x1b[?%d;1006h", mode))
			h.pointer(pointer.Move, h.point(1, 0), 0, 0)
			h.pointer(pointer.Move, h.point(1, 0).Add(f32.Pt(1, 1)), 0, 0)
			h.drag(h.point(2, 1), h.point(5, 1), 0)
			h.wantInput(want)
			h.wantSelected("")

			h.drag(h.point(0, 0), h.point(3, 0), key.ModShift)
			h.wantInput("")
			h.wantSelected("one")
		})
	}
}

func TestAProgramSeesTheReleaseOfADragThatLeaves(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("\x1b[?1000;1006h")
	h.pointer(pointer.Press, h.point(0, 0), pointer.ButtonSecondary, 0)
	h.pointer(pointer.Release, h.point(99, 99), 0, key.ModShift)
	h.wantInput("\x1b[<2;1;1M\x1b[<2;20;4m")
}

func TestWheel(t *testing.T) {
	for _, tc := range []struct {
		name, system, modes string
		by                  f32.Point
		times               int
		held                key.Modifiers
		rowsBack            int
		input               string
	}{
		{"a notch in two halves, as on X11", "linux", "", f32.Pt(0, -27), 2, 0, 3, ""},
		{"a whole notch", "windows", "", f32.Pt(0, -54), 1, 0, 3, ""},
		{"a touchpad's small steps add up", "windows", "", f32.Pt(0, -4), 10, 0, 2, ""},
		{"a program with the mouse gets one event", "linux", "\x1b[?1000;1006h", f32.Pt(0, -27), 2, 0, 0, "\x1b[<64;1;1M"},
		{"Shift keeps it from that program", "linux", "\x1b[?1000;1006h", f32.Pt(-27, 0), 2, key.ModShift, 3, ""},
		{"a pager gets arrow keys", "linux", "\x1b[?1049;1007h", f32.Pt(0, 27), 2, 0, 0, "\x1b[B\x1b[B\x1b[B"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			onSystem(t, tc.system)
			h := newHarness(t, 20, 4)
			h.print(numberedLines(50) + tc.modes)
			for range tc.times {
				h.queue(pointer.Event{Kind: pointer.Scroll, Position: h.point(0, 0), Scroll: tc.by, Modifiers: tc.held})
			}
			if s := h.snapshot.Scroll; s.Total-s.Visible-s.Top != tc.rowsBack {
				t.Errorf("scrolled to %+v, want %d rows back", s, tc.rowsBack)
			}
			h.wantInput(tc.input)
		})
	}
}

func TestTheScrollbarDragsAndSelectsNothing(t *testing.T) {
	h := newHarness(t, 20, 10)
	h.print(numberedLines(500))
	track, thumb := h.thumb(h.context())
	middle := layout.FPt(thumb.Min.Add(thumb.Size().Div(2)))
	h.drag(middle, middle.Sub(f32.Pt(30, float32(track.Dy()-thumb.Dy())/2)), 0)
	if top := h.snapshot.Scroll.Top; top < 235 || top > 255 {
		t.Errorf("halfway up shows row %d of 500", top)
	}
	h.wantSelected("")
}

func TestLinksNeedTheKeyAndOutrankTheProgram(t *testing.T) {
	h := newHarness(t, 60, 4)
	var opened []term.Link
	h.OnLink = func(link term.Link) { opened = append(opened, link) }
	h.print("see https://example.com/a and\r\nui/view.go:12:5: bad")
	h.drag(h.point(8, 0), h.point(8, 0), 0)
	if len(opened) != 0 || h.mouse.link != nil {
		t.Fatal("a link is live without the key")
	}
	h.queue(key.Event{Name: linkKey()})
	if h.router.Cursor() != pointer.CursorPointer {
		t.Error("the key alone does not show the link under the pointer")
	}
	h.print("\x1b[?1000h")
	h.drag(h.point(8, 0), h.point(8, 0), key.ModShortcut)
	h.drag(h.point(3, 1), h.point(3, 1), key.ModShortcut)
	if len(opened) != 2 || opened[0].URL != "https://example.com/a" || opened[1].Path != "ui/view.go" || opened[1].Line != 12 {
		t.Errorf("opened %+v", opened)
	}
	h.wantInput("")
}
