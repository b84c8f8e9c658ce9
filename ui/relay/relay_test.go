package relay

import (
	"image"
	"io"
	"strings"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/font"
	"gioui.org/font/gofont"
	"gioui.org/io/event"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/io/transfer"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/text"
	"gioui.org/widget"
)

// form is three editors, 40 pixels apart, behind a Relay in a stand-in for Gio's window.
type form struct {
	window  input.Router
	relay   Relay
	editors [3]widget.Editor
	shaper  *text.Shaper
	caret   key.Range // what the window believes
	layouts int
	now     time.Time
	// focusNext takes the keyboard in the next layout.
	focusNext event.Tag
}

func newForm() *form {
	f := &form{shaper: text.NewShaper(text.NoSystemFonts(), text.WithCollection(gofont.Regular()))}
	f.frame()
	f.press(key.NameTab, 0)
	f.frame()
	return f
}

func (f *form) frame() {
	gtx := layout.Context{Ops: new(op.Ops), Source: f.window.Source(), Now: f.now, Constraints: layout.Exact(image.Pt(200, 120))}
	f.relay.Frame(gtx, func(gtx layout.Context) {
		f.layouts++
		if f.focusNext != nil {
			gtx.Execute(key.FocusCmd{Tag: f.focusNext})
			f.focusNext = nil
		}
		gtx.Constraints = layout.Exact(image.Pt(200, 40))
		for i := range f.editors {
			offset := op.Offset(image.Pt(0, 40*i)).Push(gtx.Ops)
			f.editors[i].Layout(gtx, f.shaper, font.Font{}, 12, op.CallOp{}, op.CallOp{})
			offset.Pop()
		}
	})
	f.window.Frame(gtx.Ops)
	f.caret = f.window.EditorState().Selection.Range
}

func (f *form) press(name key.Name, modifiers key.Modifiers) {
	var press event.Event = key.Event{Name: name, Modifiers: modifiers}
	if name == key.NameTab {
		press = input.SystemEvent{Event: press}
	}
	f.window.Queue(press, key.Event{Name: name, Modifiers: modifiers, State: key.Release})
}

func (f *form) write(text string) {
	for _, r := range text {
		after := min(f.caret.Start, f.caret.End) + 1
		f.window.Queue(key.Event{Name: key.Name(strings.ToUpper(string(r)))},
			key.EditEvent{Range: f.caret, Text: string(r)}, key.SelectionEvent{Start: after, End: after})
		f.caret = key.Range{Start: after, End: after}
	}
}

func (f *form) expect(t *testing.T, want string) {
	t.Helper()
	if got := f.editors[0].Text() + "|" + f.editors[1].Text() + "|" + f.editors[2].Text(); got != want {
		t.Errorf("the fields hold %q, want %q", got, want)
	}
}

func TestKeysWithinOneFrameKeepTheirOrder(t *testing.T) {
	f := newForm()
	f.write("onx")
	f.press(key.NameDeleteBackward, 0)
	f.write("e")
	f.press(key.NameTab, 0)
	f.write("to")
	f.press(key.NameLeftArrow, 0)
	f.write("w")
	f.press(key.NameTab, 0)
	f.write("three")
	f.press(key.NameTab, key.ModShift)
	f.press(key.NameEnd, 0)
	f.write("!")
	f.frame()
	f.expect(t, "one|two!|three")
}

func TestTypingAfterAClickGoesWhereItLanded(t *testing.T) {
	f := newForm()
	f.write("a")
	click := pointer.Event{Kind: pointer.Press, Source: pointer.Mouse, Buttons: pointer.ButtonPrimary, Position: f32.Pt(5, 90)}
	f.window.Queue(click, pointer.Event{Kind: pointer.Release, Source: pointer.Mouse, Position: click.Position})
	f.write("b")
	f.frame()
	f.expect(t, "a||b")
	if y := f.window.EditorState().Selection.Pos.Y; y < 80 || y > 120 {
		t.Errorf("the input method is told that the caret is at y=%v, outside the third field", y)
	}
	if cursor := f.window.Cursor(); cursor != pointer.CursorText {
		t.Errorf("the pointer over a field is %v", cursor)
	}
}

func TestOneKeyCostsOneLayout(t *testing.T) {
	f := newForm()
	f.layouts = 0
	f.write("a")
	f.frame()
	if f.layouts != 1 {
		t.Errorf("one key took %d layouts", f.layouts)
	}
}

func TestTheClipboardPassesBothWays(t *testing.T) {
	f := newForm()
	f.write("out")
	f.press("A", key.ModShortcut)
	f.press("C", key.ModShortcut)
	f.press("V", key.ModShortcut)
	f.frame()
	if _, copied, _ := f.window.WriteClipboard(); string(copied) != "out" {
		t.Errorf("copied %q", copied)
	}
	if !f.window.ClipboardRequested() {
		t.Fatal("paste did not ask for the clipboard")
	}
	f.window.Queue(transfer.DataEvent{Type: textMIME, Open: func() io.ReadCloser { return io.NopCloser(strings.NewReader("in")) }})
	f.frame()
	f.expect(t, "in||")
}

func TestHeldKeysAreReplayedOrDropped(t *testing.T) {
	f := newForm()
	f.relay.Hold()
	f.write("a")
	f.frame()
	f.press(key.NameTab, 0)
	f.write("bc")
	f.frame()
	f.expect(t, "||")
	f.relay.Release(true)
	f.write("d")
	f.frame()
	f.expect(t, "a|bcd|")

	f.relay.Hold()
	f.write("lost")
	f.frame()
	f.relay.Release(false)
	f.write("e")
	f.frame()
	f.expect(t, "a|bcde|")
}

func TestTheFirstKeyAfterAHoldMeetsWhatTheWorkLeft(t *testing.T) {
	f := newForm()
	f.relay.Hold()
	f.frame()
	f.focusNext = &f.editors[2]
	f.relay.Release(true)
	f.press(key.NameTab, key.ModShift)
	f.write("a")
	f.frame()
	f.expect(t, "|a|")
}

func TestAnEmptyClipboardDoesNotEndPasting(t *testing.T) {
	f := newForm()
	for attempt := range 2 {
		f.now = f.now.Add(time.Minute)
		f.press("V", key.ModShortcut)
		if f.frame(); !f.window.ClipboardRequested() {
			t.Fatalf("paste %d did not ask for the clipboard", attempt+1)
		}
	}
}
