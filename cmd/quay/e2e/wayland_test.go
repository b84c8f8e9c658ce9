package e2e

import (
	"image"
	"os"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
)

const (
	noKeyRepeat = 60_000
	utf8Text    = "text/plain;charset=utf-8"
)

// waitWaylandWindow waits until the window is drawn and its place satisfies wanted, and returns that place.
func waitWaylandWindow(w *rig.Window, what string, wanted func(image.Rectangle) bool) (place image.Rectangle) {
	dark := assets.ThemeNamed("dark").UI
	w.WaitFor(what, func(screen image.Image) bool {
		// The title bar and the status bar have the rail's colour.
		place = rig.BoundsOf(screen, dark.Rail)
		return !place.Empty() && wanted(place)
	})
	return place
}

func anywhere(image.Rectangle) bool { return true }

func copyOnWayland(t *testing.T, q *rig.Quay, mime, data string) {
	t.Helper()
	owner := q.Command("wl-copy", "--type", mime)
	owner.Stdin = strings.NewReader(data)
	if err := owner.Run(); err != nil {
		t.Fatal(err)
	}
}

func TestOnWaylandKeysTheWheelAndTheClipboardReachTheProgram(t *testing.T) {
	t.Parallel()
	const open, end = "\x1b[200~", "\x1b[201~"
	q := rig.New(t)
	q.Display(2).Key("a") // X gives the synthetic keyboard a layout of its own when it is first used
	q.Exec("setxkbmap", "us,de,ru")
	q.Wayland(2, noKeyRepeat)
	r := openRawReader(t, q, firstCellMarked+"naïve\x1b[?2004;1000;1006h")
	cell := cellFinder(r.Window)

	r.Key("a", "shift+b", "alt+b", "ctrl+c", "shift+Tab", "Insert", "Return")
	r.want("aB\x1bb\x03\x1b[Z\x1b[2~\r")
	r.Key("udiaeresis", "dead_acute", "e", "Cyrillic_en", "y") // xdotool switches to the layout that has each
	r.want("üéнy")

	r.Pointer(cell(4, 2).X, cell(4, 2).Y, "click", "5", "click", "4", "click", "1")
	r.want("\x1b[<65;5;3M\x1b[<64;5;3M\x1b[<0;5;3M\x1b[<0;5;3m")

	r.Key("ctrl+shift+v", "x") // The clipboard is empty.
	r.want("x")
	picture := smallPNG(t)
	copyOnWayland(t, q, "image/png", picture)
	r.Key("ctrl+shift+v")
	pasted := r.next("the image's path", func(got string) bool { return strings.HasSuffix(got, end) })
	if saved, err := os.ReadFile(strings.TrimSuffix(strings.TrimPrefix(pasted, open), end)); string(saved) != picture {
		t.Errorf("%q is not the image: %v", pasted, err)
	}
	long := strings.Repeat("naïve 日本語 ", 50_000)
	copyOnWayland(t, q, utf8Text, long)
	r.Key("shift+Insert")
	r.want(open + long + end)

	// A field has no way to read the clipboard but Gio's, which the pastes that found no text must not have spoilt.
	copyOnWayland(t, q, utf8Text, "日本")
	q.Wait("a title with the pasted text", func() bool {
		r.Key("ctrl+shift+n", "a", "ctrl+v")
		items := q.Run("next")
		r.Key("Return") // It can overtake the paste.
		return strings.Contains(items, "a日本")
	})
}

func TestOnWaylandTheTitleBarWorksAndAgentsOutliveTheCompositor(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Display(1)
	compositor := q.Wayland(1, 200)
	r := openRawReader(t, q, firstCellMarked+"naïve")
	agent := q.Agent("claude", "agent")
	pid := agent.Info().PID
	first := waitWaylandWindow(w, "the window", anywhere)

	q.Exec("xdotool", "keydown", "x")
	r.next("the key to repeat", func(got string) bool { return len(got) > 3 })
	q.Exec("xdotool", "keyup", "x")

	cell := cellFinder(w)
	w.Drag(cell(1, 0), cell(6, 0))
	q.Wait("the selection to be offered as UTF-8", func() bool {
		w.Key("ctrl+shift+c")
		copied, _ := q.Command("timeout", "15", "wl-paste", "--no-newline", "--type", utf8Text).Output()
		return string(copied) == "naïve"
	})

	grip, step := first.Min.Add(image.Pt(100, 15)), "20"
	if first.Min.X > 50 { // Weston places it at random, and it has to stay on the screen.
		step = "-20"
	}
	q.Wait("the title bar to move the window", func() bool {
		w.Pointer(grip.X, grip.Y, "mousedown", "1", "sleep", "0.5", "mousemove_relative", "--", step, "0", "mouseup", "1")
		return waitWaylandWindow(w, "the window", anywhere).Min != first.Min
	})
	moved := waitWaylandWindow(w, "the window", anywhere)

	w.Key("super+shift+m") // The compositor maximises it, and the bar's button has to know.
	full := waitWaylandWindow(w, "the window to be maximised", func(place image.Rectangle) bool { return place.Dx() == rig.ScreenWidth })
	const restore, closeButton = 48, 18 // from the right
	w.Click(full.Max.X-restore, 16)
	back := waitWaylandWindow(w, "the window to have its size back", func(place image.Rectangle) bool { return place.Size() == moved.Size() })

	w.Click(back.Max.X-closeButton, back.Min.Y+15)
	w.WaitFor("the question to dim the rest", func(screen image.Image) bool { return rig.BoundsOf(screen, rig.CellMark).Empty() })
	w.Key("Return")
	w.WaitFor("the window to close", func(screen image.Image) bool { return rig.BoundsOf(screen, assets.ThemeNamed("dark").UI.Rail).Empty() })

	quay := q.QuayPID()
	q.Run()
	waitWaylandWindow(w, "a second window", anywhere)
	rig.WantText(t, q.Run(), "open already")
	compositor.Crash()
	q.Wait("Quay to notice", func() bool { return strings.Contains(q.Log(), "the window was lost") })
	// Gio would fall back to X11 for a window of its own.
	if stray, _ := q.Command("xdotool", "search", "--name", "^Gio$").Output(); len(stray) > 0 {
		t.Error("the lost window left a blank one behind")
	}
	// The next session is X11, and what Quay knows of Wayland is stale.
	delete(q.Env, "WAYLAND_DISPLAY")
	q.Run()
	q.Wait("a window on X11", func() bool { return strings.HasSuffix(w.Title(), "Quay") })
	if q.QuayPID() != quay || agent.Info().PID != pid {
		t.Error("Quay or its agent was replaced")
	}
}
