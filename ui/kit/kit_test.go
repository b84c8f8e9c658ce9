package kit

import (
	"errors"
	"image"
	"slices"
	"testing"
	"time"

	"gioui.org/f32"
	"gioui.org/io/input"
	"gioui.org/io/key"
	"gioui.org/io/pointer"
	"gioui.org/layout"
	"gioui.org/op"

	"quay/assets"
	"quay/ui/fonts"
	"quay/ui/relay"
)

func TestRank(t *testing.T) {
	entries := []Entry{
		{Title: "Close panel"}, {Title: "Split right"}, {Title: "Split down"}, {Title: "Unsplit"},
		{Title: "New terminal"}, {Title: "term", Detail: "Codex"}, {Title: "Focus pane to the right"}, {Title: "請求書の修正"},
	}
	for query, want := range map[string][]string{
		"split":       {"Split right", "Split down", "Unsplit"},
		"RIGHT split": {"Split right"},
		"term":        {"term", "New terminal"},
		"codex":       {"term"},
		"spdn":        {"Split down"},
		"修正":          {"請求書の修正"},
		"zzz":         nil,
	} {
		var got []string
		for _, i := range Rank(query, entries) {
			got = append(got, entries[i].Title)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
	if all := Rank(" ", entries); len(all) != len(entries) || !slices.IsSorted(all) {
		t.Errorf("an empty query gives %v", all)
	}
}

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{
		"no such panel":             "No such panel.",
		"Is it installed?":          "Is it installed?",
		"settings.toml is too long": "settings.toml is too long.",
	} {
		if got := Sentence(errors.New(text)); got != want {
			t.Errorf("%q reads %q", text, got)
		}
	}
}

func TestTooltipsStayInTheWindow(t *testing.T) {
	window, size := image.Pt(800, 600), image.Pt(200, 24)
	for _, pointer := range []image.Point{{0, 0}, {799, 0}, {0, 599}, {799, 599}, {400, 300}} {
		tip := image.Rectangle{Max: size}.Add(tooltipCorner(pointer, size, window, 20, 4))
		if !tip.In(image.Rectangle{Max: window}) || pointer.In(tip) {
			t.Errorf("with the pointer at %v the tooltip is at %v", pointer, tip)
		}
	}
}

func TestEveryMarkHasAShapeOfItsOwn(t *testing.T) {
	shapes := map[[256]bool]Mark{}
	for mark := MarkRing; mark <= MarkDot; mark++ {
		var shape [256]bool
		for i := range shape {
			shape[i] = mark.distance(point{float64(i%16) - 7.5, float64(i/16) - 7.5}) < 0
		}
		if other, same := shapes[shape]; same || shape == [256]bool{} {
			t.Errorf("mark %d is blank or the same as mark %d", mark, other)
		}
		shapes[shape] = mark
	}
}

// screen runs content as the window does.
type screen struct {
	*Kit
	window  input.Router
	relay   relay.Relay
	content func(layout.Context)
	now     time.Time
}

func newScreen(t *testing.T) *screen {
	return &screen{Kit: New(assets.ThemeNamed("dark"), fonts.Load(fonts.Options{CacheDir: t.TempDir()}))}
}

func (s *screen) frame() {
	gtx := layout.Context{Ops: new(op.Ops), Source: s.window.Source(), Now: s.now, Constraints: layout.Exact(image.Pt(800, 600))}
	s.relay.Frame(gtx, s.content)
	s.window.Frame(gtx.Ops)
}

func (s *screen) press(name key.Name, modifiers key.Modifiers) {
	s.window.Queue(key.Event{Name: name, Modifiers: modifiers})
	s.frame()
}

func (s *screen) write(text string) {
	s.window.Queue(key.EditEvent{Range: s.window.EditorState().Selection.Range, Text: text})
	s.frame()
}

func TestADialogIsFilledInByKeyboard(t *testing.T) {
	var (
		s       = newScreen(t)
		choice  = Choice{Options: Options("Claude Code", "Codex", "Copilot", "Shell")}
		name    Field
		notes   = Field{Rows: 3}
		check   Checkbox
		modal   = Modal{Title: "Test", Confirm: "Go", Focus: &choice}
		outcome Outcome
	)
	s.content = func(gtx layout.Context) {
		body := Column(8, s.Choice(&choice), s.Field(&name, ""), s.Checkbox(&check, "On"), s.Field(&notes, ""))
		outcome = max(outcome, s.Modal(gtx, &modal, body))
	}
	expect := func(want Outcome, after string) {
		t.Helper()
		if outcome != want {
			t.Errorf("after %s the outcome is %d, want %d", after, outcome, want)
		}
		outcome = Undecided
	}
	s.frame()
	for _, letter := range []string{"c", "o", "p"} {
		s.write(letter)
	}
	s.press(key.NameLeftArrow, 0)
	s.press(key.NameTab, 0)
	s.write("builder")
	s.press(key.NameReturn, 0)
	expect(Confirmed, "Enter in a one-line field")
	s.press(key.NameTab, 0)
	s.press(key.NameSpace, 0)
	s.press(key.NameTab, 0)
	s.press(key.NameReturn, 0)
	expect(Undecided, "Enter in a field of several lines")
	s.press(key.NameReturn, key.ModShortcut)
	expect(Confirmed, "Ctrl+Enter")
	s.press(key.NameTab, 0)
	s.press(key.NameReturn, 0)
	expect(Cancelled, "Enter on Cancel")
	s.press(key.NameTab, key.ModShift)
	s.press(key.NameEscape, 0)
	expect(Cancelled, "Esc")
	if choice.Index != 1 || name.Text() != "builder" || !check.Checked || notes.Text() != "\n" {
		t.Errorf("the form holds %d, %q, %v, %q", choice.Index, name.Text(), check.Checked, notes.Text())
	}
}

func TestAPickerKeepsItsSelectionInView(t *testing.T) {
	s, picked := newScreen(t), -1
	picker := Picker{Entries: make([]Entry, 100)}
	picker.Entries[70].Title = "needle"
	modal := Modal{Focus: picker.Query.Tag()}
	s.content = func(gtx layout.Context) {
		if i, ok := picker.Picked(gtx); ok {
			picked = i
		}
		s.Popup(gtx, &modal, s.Picker(&picker, "", ""))
	}
	s.frame()
	for _, name := range slices.Concat(slices.Repeat([]key.Name{key.NameDownArrow}, 30), slices.Repeat([]key.Name{key.NameUpArrow}, 35)) {
		s.press(name, 0)
		if at, i := picker.list.Position, picker.list.Selected; i < at.First || i >= at.First+at.Count {
			t.Fatalf("row %d is selected while %d rows from %d are in view", i, at.Count, at.First)
		}
	}
	if s.press(key.NameReturn, 0); picked != 95 {
		t.Errorf("picked %d after 30 down and 35 up", picked)
	}
	s.write("ndl")
	if s.press(key.NameReturn, 0); picked != 70 {
		t.Errorf("picked %d for a query", picked)
	}
}

func TestATooltipAnswersOnlyAPointerThatMoved(t *testing.T) {
	s := newScreen(t)
	var button Button
	covered := false
	s.content = func(gtx layout.Context) {
		behind := gtx
		if covered {
			behind = gtx.Disabled()
		}
		s.Tip(&button, "Does it", "F1", s.Button(&button, "Do"))(behind)
		s.Overlay(gtx, 0, s.relay.Hand())
	}
	expect := func(shown bool, after string, events ...pointer.Event) {
		t.Helper()
		for _, e := range events {
			s.window.Queue(e)
		}
		s.frame()
		s.now = s.now.Add(tooltipDelay)
		if s.frame(); (s.tip.owner != nil) != shown {
			t.Errorf("after %s the tooltip should show: %v", after, shown)
		}
	}
	here, near := f32.Pt(10, 10), f32.Pt(12, 10)
	expect(false, "nothing")
	expect(true, "a move", pointer.Event{Kind: pointer.Move, Position: here})
	expect(false, "a click", pointer.Event{Kind: pointer.Press, Buttons: pointer.ButtonPrimary, Position: here}, pointer.Event{Kind: pointer.Release, Position: here})
	expect(true, "another move", pointer.Event{Kind: pointer.Move, Position: near})
	s.press(key.NameEscape, 0)
	expect(false, "a key")
	covered = true
	s.frame()
	expect(false, "a move under a dialog", pointer.Event{Kind: pointer.Move, Position: f32.Pt(400, 400)})
	covered = false
	if expect(false, "the dialog has gone"); button.Hovered() {
		t.Error("the button is lit with the pointer elsewhere")
	}
}

func TestShiftPageKeysScrollADialogFromInsideAField(t *testing.T) {
	s, notes := newScreen(t), Field{Rows: 3}
	modal := Modal{Focus: notes.Tag()}
	s.content = func(gtx layout.Context) { s.Modal(gtx, &modal, Column(0, s.Field(&notes, ""), Height(2000, Nothing))) }
	s.frame()
	s.frame()
	s.press(key.NamePageDown, key.ModShift)
	down := modal.scroll.Position.Offset
	if s.press(key.NamePageUp, key.ModShift); down < 300 || down > 600 || modal.scroll.Position.Offset != 0 {
		t.Errorf("a page down is %d pixels, and a page up leaves %d", down, modal.scroll.Position.Offset)
	}
}
