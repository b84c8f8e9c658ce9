package rig

import (
	"bufio"
	"cmp"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

// The screen's size at scale 1. The window is maximised to fill it, so screen and window
// coordinates are the same.
const (
	ScreenWidth  = 1440
	ScreenHeight = 900
)

const openboxConfig = `<openbox_config xmlns="http://openbox.org/3.4/rc">
<focus><focusNew>yes</focusNew></focus>
<applications><application class="*"><decor>no</decor><maximized>%s</maximized></application></applications>
<keyboard><keybind key="A-F4"><action name="Close"/></keybind><keybind key="A-F10"><action name="ToggleMaximize"/></keybind></keyboard>
</openbox_config>`

// A Window is an X display of the test's own. Input goes through the X server, so the program
// cannot tell it from a keyboard and a mouse. Coordinates are in pixels.
type Window struct {
	q      *Quay
	server *exec.Cmd
	size   image.Point
}

// Display starts Xvfb and a window manager, at a scale of 1 or 2, and adds DISPLAY to Env.
// Window calls it if the test has not.
func (q *Quay) Display(scale int) *Window {
	q.t.Helper()
	return q.DisplayOf(image.Pt(ScreenWidth, ScreenHeight), scale)
}

// Unmaximised comes before Display, and leaves a window at the size that it asks for. Alt+F10 maximises it, or restores it.
func (q *Quay) Unmaximised() *Quay {
	q.unmaximised = true
	return q
}

// DisplayOf is Display for a screen that has another size at scale 1.
func (q *Quay) DisplayOf(screen image.Point, scale int) *Window {
	q.t.Helper()
	w := &Window{q: q, size: screen.Mul(scale)}
	for tries := 0; !w.startServer(); tries++ {
		if tries == 20 {
			q.t.Fatal("Xvfb does not start")
		}
	}
	q.window = w
	q.Exec("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", fmt.Sprintf("Xft.dpi: %d", 96*scale))

	config, ready := filepath.Join(q.Root, "openbox.xml"), filepath.Join(q.Root, "openbox-ready")
	q.WriteFile(config, fmt.Sprintf(openboxConfig, map[bool]string{false: "yes", true: "default"}[q.unmaximised]))
	manager := q.Command("openbox", "--sm-disable", "--config-file", config, "--startup", "touch "+ready)
	q.check(manager.Start())
	go func() { _ = manager.Wait() }()
	q.Wait("the window manager", func() bool { return q.Exists(ready) })
	return w
}

// displays counts the X servers started. No number is used twice: a Quay that had lost its
// display would come back on the next test's, and take that test's keys.
var displays atomic.Int32

// startServer reports false if Xvfb exits, as when another program has that display.
func (w *Window) startServer() bool {
	q := w.q
	q.t.Helper()
	ready, readyOut, err := os.Pipe()
	q.check(err)
	defer ready.Close()
	q.Env["DISPLAY"] = fmt.Sprint(":", 100+displays.Add(1))
	w.server = q.Command("Xvfb", q.Env["DISPLAY"], "-displayfd", "3", "-screen", "0", fmt.Sprintf("%dx%dx24", w.size.X, w.size.Y), "-nolisten", "tcp", "-noreset", "-fbdir", q.Root)
	w.server.ExtraFiles = []*os.File{readyOut}
	q.check(w.server.Start())
	readyOut.Close()
	if _, err = bufio.NewReader(ready).ReadString('\n'); err != nil {
		w.stopServer()
	}
	return err == nil
}

// stopServer lets Xvfb remove its socket, which it cannot when killed.
func (w *Window) stopServer() {
	_ = w.server.Process.Signal(syscall.SIGTERM)
	_ = w.server.Wait()
}

// Window runs `quay ARG...` and waits until its window has the keyboard and is drawn.
func (q *Quay) Window(args ...string) *Window {
	q.t.Helper()
	if q.window == nil {
		q.Display(1)
	}
	q.start(args...)
	w := q.window
	q.Wait("the window to take the keyboard", func() bool { return w.Title() != "" })
	w.WaitFor("the first frame", func(screen image.Image) bool {
		// X gives a window that is not yet drawn, or not yet at its full size, a black corner.
		corner := screen.Bounds().Max.Sub(image.Pt(1, 1))
		r, g, b, _ := screen.At(corner.X, corner.Y).RGBA()
		return r|g|b != 0
	})
	return w
}

// Title is the title of the window that has the keyboard, or "" if none has.
func (w *Window) Title() string {
	title, _ := output(w.q.Command("xdotool", "getactivewindow", "getwindowname"))
	return title
}

// Key presses keys in turn, by their X names: "ctrl+shift+t", "alt+1", "Return", "Escape".
func (w *Window) Key(keys ...string) {
	w.q.t.Helper()
	w.q.Exec("xdotool", append([]string{"key"}, keys...)...)
}

// Type types text, key by key. A newline is Return.
func (w *Window) Type(text string) {
	w.q.t.Helper()
	w.q.Exec("xdotool", "type", "--", strings.ReplaceAll(text, "\n", "\r"))
}

// Click clicks the left button.
func (w *Window) Click(x, y int) {
	w.q.t.Helper()
	w.Pointer(x, y, "click", "1")
}

// Drag drags with the left button.
func (w *Window) Drag(from, to image.Point) {
	w.q.t.Helper()
	middle := from.Add(to).Div(2)
	w.Pointer(from.X, from.Y, "mousedown", "1")
	w.Pointer(middle.X, middle.Y)
	w.Pointer(to.X, to.Y, "mouseup", "1")
}

// Pointer moves the pointer and then runs any further xdotool commands: "click", "4" is the wheel.
func (w *Window) Pointer(x, y int, then ...string) {
	w.q.t.Helper()
	w.q.Exec("xdotool", append([]string{"mousemove", strconv.Itoa(x), strconv.Itoa(y)}, then...)...)
}

// Close closes the window as its title bar's button would.
func (w *Window) Close() {
	w.q.t.Helper()
	w.Key("alt+F4")
	w.q.Wait("the window to close", func() bool { return w.Title() == "" })
}

// Image is what the screen shows now.
func (w *Window) Image() image.Image {
	w.q.t.Helper()
	screen := image.NewRGBA(image.Rectangle{Max: w.size})
	// Bare pixels, because the race detector makes any decoding slow.
	pixels := w.q.Exec("import", "-silent", "-window", "root", "-depth", "8", "rgba:-")
	if len(pixels) != len(screen.Pix) {
		w.q.t.Fatalf("a screen of %v came as %d bytes", w.size, len(pixels))
	}
	copy(screen.Pix, pixels)
	return screen
}

// WaitFor waits until the screen looks as done wants, and returns it.
func (w *Window) WaitFor(what string, done func(image.Image) bool) (screen image.Image) {
	w.q.t.Helper()
	w.q.Wait(what, func() bool {
		screen = w.Image()
		return done(screen)
	})
	return screen
}

// Screenshot saves the screen for a person to look at, under bin/e2e/screenshots or $QUAY_SCREENSHOTS.
func (w *Window) Screenshot(name string) {
	w.q.t.Helper()
	path, err := w.save(name)
	w.q.check(err)
	w.q.t.Log("screenshot:", path)
}

func (w *Window) save(name string) (string, error) {
	dir := cmp.Or(os.Getenv("QUAY_SCREENSHOTS"), filepath.Join(repository(), "bin", "e2e", "screenshots"))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, strings.ReplaceAll(w.q.t.Name(), "/", "-")+"-"+name+".png")
	_, err := output(w.q.Command("import", "-silent", "-window", "root", "-define", "png:compression-level=1", "-define", "png:compression-filter=0", "png24:"+path))
	return path, err
}
