package term

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"quay/term/input"
)

func TestShiftEnterIsSpecialOnlyIfAsked(t *testing.T) {
	for output, want := range map[string]string{"": "\r", "^[>1u": "^[13;2u", "^[>1u^[<u": "\r", "^[>4;2m": "^[27;2;13~"} {
		terminal := fed(8, 4, escaped(output))
		terminal.Key(KeyEvent{Key: input.Enter, Mods: input.Shift})
		expect(t, "Shift+Enter after "+output, string(terminal.TakeInput()), escaped(want))
	}
}

func TestRepeatsAndReleasesNeedTheirPress(t *testing.T) {
	terminal := fed(8, 4, escaped("^[>3u"))
	for _, key := range []KeyEvent{{Key: 'p', Release: true}, {Key: input.Up}, {Key: input.Up}, {Key: input.Up, Release: true}, {Key: input.Up}} {
		terminal.Key(key)
	}
	expect(t, "the input", string(terminal.TakeInput()), escaped("^[A^[1;1:2A^[1;1:3A^[A"))
}

func TestTheUsersInputIsAnnouncedBeforeItIsQueued(t *testing.T) {
	var terminal *Terminal
	var events []Event
	var sent []string
	terminal = New(Options{OnEvent: func(e Event) {
		events, sent = append(events, e), append(sent, string(terminal.TakeInput()))
	}})
	feed(terminal, escaped("^[?1000;1006h"))
	terminal.Key(KeyEvent{Key: 'é'})
	terminal.Text("é")
	terminal.Key(KeyEvent{Key: input.Enter})
	terminal.Paste("a\nb")
	terminal.Send([]byte("quay"))
	terminal.Mouse(MouseEvent{Button: input.LeftButton})
	terminal.Type([]byte("\x15"))
	want := []Event{
		InputEvent{Kind: InputText, Text: "é"}, InputEvent{Kind: InputKey, Key: KeyEvent{Key: input.Enter}},
		InputEvent{Kind: InputPaste, Text: "a\nb"}, InputEvent{Kind: InputRaw, Text: "\x15"},
	}
	if diff := cmp.Diff(want, events, cmpopts.IgnoreFields(InputEvent{}, "Queue", "Withhold")); diff != "" {
		t.Error(diff)
	}
	expect(t, "what was queued before each event", strings.Join(sent, "|"), escaped("|é|\r|a\rbquay^[<0;1;1M"))
}

func TestAListenerCanQueueTheUsersInputAmongItsOwn(t *testing.T) {
	var terminal *Terminal
	terminal = New(Options{OnEvent: func(e Event) {
		terminal.Send([]byte("<"))
		e.(InputEvent).Queue()
		terminal.Send([]byte(">"))
	}})
	terminal.Text("key")
	expect(t, "the input", string(terminal.TakeInput()), "<key>")
}

func TestAListenerCanWithholdInputThatWasHeldBack(t *testing.T) {
	terminal := New(Options{OnEvent: func(e Event) {
		if input := e.(InputEvent); !input.HeldSince.IsZero() {
			input.Withhold()
		}
	}})
	terminal.Text("live")
	terminal.ExpectHeldInput(time.Now())
	terminal.Text("held")
	expect(t, "the input", string(terminal.TakeInput()), "live")
}

func TestAPasteCannotEndItself(t *testing.T) {
	const text = "a\x1b[201~\r\nrm\u009b201~\x03\tb\r"
	terminal := New(Options{})
	expect(t, "asking before lines without brackets", terminal.PasteNeedsConfirmation(text), true)
	ended := New(Options{})
	ended.disconnect()
	expect(t, "asking when the program has ended", ended.PasteNeedsConfirmation(text), false)
	expect(t, "asking before one line", terminal.PasteNeedsConfirmation("ls"), false)
	feed(terminal, escaped("^[?2004h"))
	expect(t, "asking with brackets", terminal.PasteNeedsConfirmation(text), false)
	terminal.Paste(text)
	expect(t, "the paste", string(terminal.TakeInput()), escaped("^[200~a[201~\nrm201~\tb\n^[201~"))
}

func TestInputPastTheLimitIsRefusedWhole(t *testing.T) {
	terminal, events := recording()
	terminal.Type(make([]byte, MaxInputBytes-1))
	if err := terminal.Text("ab"); !errors.Is(err, ErrInputFull) {
		t.Errorf("the error is %v", err)
	}
	expect(t, "the number of events", len(*events), 1)
	expect(t, "Ctrl+C's error", terminal.Key(KeyEvent{Key: 'c', Mods: input.Ctrl}), nil)
	expect(t, "what is left", string(terminal.TakeInput()), "\x03")
}

func TestWhoGetsTheMouse(t *testing.T) {
	click, wheel := MouseEvent{Button: input.LeftButton, Col: 99, Row: -1}, MouseEvent{Button: input.WheelUp}
	drag := func(col int) MouseEvent {
		return MouseEvent{Action: input.Move, Button: input.LeftButton, Col: col, X: 9 * col}
	}
	shifted := click
	shifted.Mods = input.Shift
	for _, c := range []struct {
		name, output string
		events       []MouseEvent
		taken        bool
		want         string
	}{
		{"no tracking", "", []MouseEvent{click, wheel}, false, ""},
		{"a click outside", "^[?1000;1006h", []MouseEvent{click}, true, "^[<0;8;1M"},
		{"Shift", "^[?1000;1006h", []MouseEvent{shifted}, false, ""},
		{"moves within a cell", "^[?1002;1006h", []MouseEvent{click, drag(7), drag(2), drag(2)}, true, "^[<0;8;1M^[<32;3;1M"},
		{"the wheel in a pager", "^[?1049h^[?1h", []MouseEvent{wheel, wheel}, true, "^OA^OA"},
		{"the wheel without alternate scroll", "^[?1049h^[?1007l", []MouseEvent{wheel}, false, ""},
	} {
		terminal := fed(8, 4, escaped(c.output))
		for _, event := range c.events {
			expect(t, c.name+": being taken", terminal.Mouse(event), c.taken)
		}
		expect(t, c.name, string(terminal.TakeInput()), escaped(c.want))
	}
}
