package termview

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
)

func TestPasteNeedsNoAnswerWhenItIsSafe(t *testing.T) {
	h := newHarness(t, 60, 20)
	h.paste("one line")
	h.wantInput("one line")
	h.print("\x1b[?2004h")
	h.paste("a\nb\x1b[201~c")
	if got := string(h.Terminal.TakeInput()); !strings.HasPrefix(got, "\x1b[200~a") || strings.Index(got, "\x1b[201~") != len(got)-6 {
		t.Errorf("the program got %q, want one bracketed paste", got)
	}
}

func TestSeveralLinesWaitForAnAnswer(t *testing.T) {
	for _, tc := range []struct {
		name   string
		answer func(*harness)
		want   string
	}{
		{"Enter", func(h *harness) { h.key(key.NameReturn, 0) }, "a\rb"},
		{"pasting again", func(h *harness) { h.do(h.Paste) }, "a\rb"},
		{"Esc", func(h *harness) { h.key(key.NameEscape, 0) }, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			h := newHarness(t, 60, 20)
			h.paste("a\r\nb")
			h.key(key.NameReturn, 0) // from habit
			h.queue(key.EditEvent{Text: "x"})
			h.wantInput("")
			h.now = h.now.Add(readingTime)
			tc.answer(h)
			h.wantInput(tc.want)
			h.key(key.NameReturn, 0)
			h.wantInput("\r")
		})
	}
}

func TestAnUnansweredPasteDoesNotBlockTheNext(t *testing.T) {
	h := newHarness(t, 20, 4)
	for attempt := range 2 {
		if h.do(h.Paste); !h.router.ClipboardRequested() {
			t.Fatalf("paste %d did not read the clipboard", attempt+1)
		}
		h.now = h.now.Add(gioAnswerTime)
		h.eventually("end of the paste", func() bool { h.frame(); return h.View.paste.request == nil })
	}
}

func TestKeysTypedAfterAPasteFollowIt(t *testing.T) {
	for clipboard, want := range map[string]string{"make": "make!\r", "make\nclean": ""} {
		h := newHarness(t, 60, 20)
		h.do(h.Paste)
		h.queue(key.EditEvent{Text: "!"})
		h.key(key.NameReturn, 0)
		h.clipboardAnswers(clipboard)
		h.wantInput(want)
	}
}

func TestAMissingClipboardToolIsNamed(t *testing.T) {
	onSystem(t, "linux")
	t.Setenv("PATH", t.TempDir())
	if got := askClipboardTool(""); got.err == nil || !strings.Contains(got.err.Error(), "install xclip") {
		t.Errorf("got %+v", got)
	}
}

func TestSavingAnImageRemovesOnlyOldImages(t *testing.T) {
	dir := t.TempDir()
	old := time.Now().Add(-2 * imageLife)
	for name, made := range map[string]time.Time{"pasted-1.png": old, "pasted-2.png": time.Now(), "notes.png": old} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, made, made); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := saveImage(dir, []byte(pngSignature)); err != nil {
		t.Fatal(err)
	}
	left, _ := os.ReadDir(dir)
	if _, err := os.Stat(filepath.Join(dir, "pasted-1.png")); err == nil || len(left) != 3 {
		t.Errorf("left %v", left)
	}
}
