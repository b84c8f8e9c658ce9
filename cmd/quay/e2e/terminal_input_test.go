package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// rawReader is a window whose one panel records every byte that it is sent.
type rawReader struct {
	*rig.Window
	t     *testing.T
	q     *rig.Quay
	file  string
	taken int
}

// openRawReader first prints text, which is how a program asks for modes.
func openRawReader(t *testing.T, q *rig.Quay, text string) *rawReader {
	t.Helper()
	r := &rawReader{t: t, q: q, file: filepath.Join(q.Root, "input")}
	r.Window = q.Window("-e", "sh", "-c", `stty raw -echo; printf %s "$1"; exec cat >"$0"`, r.file, text)
	q.Wait("the program to read", func() bool { return q.Exists(r.file) })
	return r
}

// next waits until what has come since the last call satisfies done, and returns it.
func (r *rawReader) next(what string, done func(string) bool) (input string) {
	r.t.Helper()
	r.q.Wait(what, func() bool {
		all, _ := os.ReadFile(r.file)
		input = string(all[r.taken:])
		return done(input)
	})
	r.taken += len(input)
	return input
}

func (r *rawReader) want(want string) {
	r.t.Helper()
	got := r.next(fmt.Sprintf("the input %.60q", want), func(got string) bool { return got == want || !strings.HasPrefix(want, got) })
	if got != want {
		r.t.Fatalf("the program got %.200q, want %.200q", got, want)
	}
}

func TestRealKeysReachTheProgramAndShortcutsDoNot(t *testing.T) {
	t.Parallel()
	r := openRawReader(t, rig.New(t), "")
	r.Key("Escape", "Tab", "shift+Tab", "ctrl+shift+c", "alt+1", "shift+Prior", "a", "alt+b", "ctrl+c", "ctrl+underscore", "Insert", "F2", "Return")
	r.want("\x1b\t\x1b[Za\x1bb\x03\x1f\x1b[2~\x1bOQ\r")
}

func TestShiftEnterIsItsOwnKeyForAProgramThatAsks(t *testing.T) {
	t.Parallel()
	r := openRawReader(t, rig.New(t), "\x1b[>1u\x1b[c")
	r.next("the answer that shows the request was read", func(got string) bool { return strings.HasSuffix(got, "c") })
	r.Key("shift+Return", "Return")
	r.want("\x1b[13;2u\r")
}

// Keys are given by their X key codes, so that they are the physical keys of each layout.
func TestKeyboardLayouts(t *testing.T) {
	t.Parallel()
	const ctrl, shift, altGr, keyQ, keyE, keyA, keyC, equals, space = "37", "50", "108", "24", "26", "38", "54", "21", "65"
	q := rig.New(t)
	q.Env["LANG"] = "en_IN" // X has no table of dead keys for it
	r := openRawReader(t, q, "")
	r.Key("a") // X gives the synthetic keyboard a layout of its own when it is first used
	r.want("a")
	for _, step := range []struct{ layout, xdotool, want string }{
		{"de", "keydown " + altGr + " key " + keyQ + " keyup " + altGr, "@"},
		{"de", "key " + equals + " " + keyE, "é"},
		{"de", "keydown " + shift + " key " + equals + " keyup " + shift + " key " + space, "`"},
		{"ru", "key " + keyC, "с"},
		{"ru", "keydown " + ctrl + " key " + keyC + " keyup " + ctrl, "\x03"},
		{"gr,fr", "keydown " + ctrl + " key " + keyA + " keyup " + ctrl + " key " + keyE, "\x11ε"},
	} {
		q.Exec("setxkbmap", step.layout)
		q.Exec("xdotool", strings.Fields(step.xdotool)...)
		r.want(step.want)
	}
}

func TestAKoreanInputMethodLosesNoKeyAndKeepsTheirOrder(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	q.Display(1)
	q.Env["IBUS_ADDRESS"], q.Env["XMODIFIERS"] = "unix:path="+filepath.Join(q.Root, "ibus"), "@im=ibus"
	q.Env["GSETTINGS_BACKEND"] = "memory" // the default settings
	daemon := q.Command("dbus-run-session", "ibus-daemon", "--panel=disable", "--emoji-extension=disable", "--address", q.Env["IBUS_ADDRESS"])
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { _ = daemon.Wait() }()
	q.Wait("IBus", func() bool { return q.Command("ibus", "list-engine").Run() == nil })
	r := openRawReader(t, q, "")
	q.Wait("the Hangul engine", func() bool { return q.Command("ibus", "engine", "hangul").Run() == nil })
	r.Key("shift+space")
	r.Type("gksrmf")
	r.want("한")
	r.Screenshot("preedit")
	r.Key("Return")
	r.want("글\r")
	// A space, a digit and Enter each end a syllable, even one of a single key.
	r.Type("gks rmf1z\n2")
	r.want("한 글1ㅋ\r2")
	r.Key("BackSpace", "z", "ctrl+c")
	r.want("\x7fㅋ\x03")
	// Several words within one frame.
	q.Exec("xdotool", "type", "--delay", "0", strings.Repeat("gksrmf ", 10))
	r.want(strings.Repeat("한글 ", 10))
}

func TestCtrlCStopsAFlood(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window("-e", "sh", "-c", `trap : INT; yes flooding; echo "stopped by $?"; exec cat`)
	panel := q.Find(q.Panels()[0].Name).WaitText("flooding")
	w.Key("ctrl+c")
	panel.WaitText("stopped by 130")
}
