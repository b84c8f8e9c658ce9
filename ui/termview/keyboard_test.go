package termview

import (
	"image"
	"testing"
	"time"

	"gioui.org/io/event"
	"gioui.org/io/key"
)

func TestKeysReachTheProgram(t *testing.T) {
	const kitty = "\x1b[>1u"
	for _, tc := range []struct {
		name, modes string
		key         key.Name
		held        key.Modifiers
		want        string
	}{
		{"Esc", "", key.NameEscape, 0, "\x1b"},
		{"Tab", "", key.NameTab, 0, "\t"},
		{"Shift+Tab", "", key.NameTab, key.ModShift, "\x1b[Z"},
		{"Ctrl+C", "", "C", key.ModCtrl, "\x03"},
		{"Ctrl+Space", "", key.NameSpace, key.ModCtrl, "\x00"},
		{"Alt+B", "", "B", key.ModAlt, "\x1bb"},
		{"Alt+Shift+B", "", "B", key.ModAlt | key.ModShift, "\x1bB"},
		{"Ctrl+Left", "", key.NameLeftArrow, key.ModCtrl, "\x1b[1;5D"},
		{"F5", "", key.NameF5, 0, "\x1b[15~"},
		{"Shift+Enter for a program that asked", kitty, key.NameReturn, key.ModShift, "\x1b[13;2u"},
		{"a letter waits for its text", kitty, "A", 0, ""},
		{"a modifier alone", kitty, key.NameShift, 0, ""},
		{"Cmd is the window's", "", "K", key.ModCommand, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			h := newHarness(t, 20, 4)
			h.print(tc.modes)
			h.key(tc.key, tc.held)
			h.wantInput(tc.want)
			if !h.Focused(h.context()) {
				t.Error("the key moved the focus")
			}
		})
	}
}

func TestAReleaseWithoutItsPressIsNotReported(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("\x1b[>3u")
	h.queue(key.Event{Name: key.NameEscape, State: key.Release})
	h.wantInput("")
	h.key(key.NameEscape, 0)
	h.wantInput("\x1b[27u\x1b[27;1:3u")
}

// The events are those that Gio's driver for each system makes, in its order.
func TestAThirdLayerCharacterIsOnlyText(t *testing.T) {
	const altGr = key.ModCtrl | key.ModAlt
	for _, tc := range []struct {
		name, system string
		events       []event.Event
		want         string
	}{
		{"AltGr on Linux", "linux", []event.Event{key.Event{Name: "@"}, key.EditEvent{Text: "@"}}, "@"},
		{"AltGr on Windows", "windows", []event.Event{key.Event{Name: "Q", Modifiers: altGr}, key.EditEvent{Text: "@"}}, "@"},
		{"Ctrl+Alt on Windows", "windows", []event.Event{key.Event{Name: "B", Modifiers: altGr}}, "\x1b\x02"},
		{"Option on macOS", "darwin", []event.Event{key.EditEvent{Text: "@"}, key.Event{Name: "L", Modifiers: key.ModAlt}}, "@"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			onSystem(t, tc.system)
			h := newHarness(t, 20, 4)
			h.queue(tc.events...)
			h.wantInput(tc.want)
		})
	}
}

// preedit and commit are what Gio makes of an input method replacing this range.
func preedit(from, to int, text string) []event.Event {
	end := from + len([]rune(text))
	return []event.Event{
		key.EditEvent{Range: key.Range{Start: from, End: to}, Text: text},
		key.CompositionEvent{Start: from, End: end}, key.SelectionEvent{Start: end, End: end},
	}
}

func commit(from, to int, text string) []event.Event {
	events := preedit(from, to, text)
	events[1] = key.CompositionEvent{Start: -1, End: -1}
	return events
}

func TestJapaneseSendsOnlyWhatIsCommitted(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.queue(preedit(0, 0, "n")...)
	h.queue(preedit(0, 1, "にほん")...)
	h.wantInput("")
	if state := h.router.EditorState(); state.Snippet.Text != "にほん" || state.Selection.End != 3 {
		t.Errorf("the input method's document is %+v", state)
	}
	// The input method keeps the press of the confirming Enter, but not its release.
	h.queue(append(commit(0, 3, "日本"), key.Event{Name: key.NameReturn, State: key.Release})...)
	h.wantInput("日本")
	h.queue(preedit(0, 0, "ご")...)
	h.queue(commit(0, 1, "")...)
	h.wantInput("")
}

func TestKoreanLosesNoSyllableAndKeepsItsOrder(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.queue(preedit(0, 0, "한")...)
	h.queue(append(commit(0, 1, "한"), preedit(1, 1, "ㄱ")...)...)
	h.queue(preedit(1, 2, "글")...)
	h.wantInput("한")
	h.key(key.NameReturn, 0) // an input method may pass the key on before the text that it ends
	h.queue(commit(1, 2, "")...)
	h.queue(commit(0, 0, "글")...)
	h.wantInput("글\r")
}

func TestAKeyIgnoredDuringACompositionDoesNotFireLater(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.queue(preedit(0, 0, "に")...)
	h.key(key.NameReturn, 0)
	h.now = h.now.Add(time.Second)
	h.queue(commit(0, 1, "に")...)
	h.wantInput("に")
}

func TestCandidatesAppearAtTheCursor(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("\x1b[3;6H")
	want := h.origin.Add(h.corner(5, 2)).Add(image.Pt(0, h.grid.Baseline))
	if got := h.router.EditorState().Selection.Pos.Round(); got != want {
		t.Errorf("the caret is at %v, want %v", got, want)
	}
}

func TestFocusIsReported(t *testing.T) {
	h := newHarness(t, 20, 4)
	h.print("\x1b[?1004h")
	h.Terminal.TakeInput()
	h.queue(key.FocusEvent{Focus: false})
	h.queue(key.FocusEvent{Focus: true})
	h.Release()
	h.wantInput("\x1b[O\x1b[I\x1b[O")
}
