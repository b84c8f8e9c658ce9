package rig

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
)

const westonConfig = `[core]
idle-time=0
[shell]
panel-position=none
background-color=0xff800080
startup-animation=none
close-animation=none
locking=false
[input-method]
path=
[keyboard]
repeat-delay=%d
`

// A Compositor is Weston, in a window that fills the test's X display. The Window's keys, clicks and
// pictures therefore work as they do on X11. Like GNOME, it draws no title bars.
type Compositor struct {
	q   *Quay
	pid int
}

// Wayland starts Weston on the display, which takes its keyboard layouts from X, and adds WAYLAND_DISPLAY
// to Env. Keys repeat after repeatDelay milliseconds; a short one lets a busy machine double a key.
func (q *Quay) Wayland(scale, repeatDelay int) *Compositor {
	q.t.Helper()
	runtime, config := filepath.Join(q.Root, "runtime"), filepath.Join(q.Root, "weston.ini")
	q.check(os.MkdirAll(runtime, 0o700))
	q.WriteFile(config, fmt.Sprintf(westonConfig, repeatDelay))
	const socket = "wayland-test"
	q.Env["XDG_RUNTIME_DIR"], q.Env["WAYLAND_DISPLAY"] = runtime, socket
	weston := q.Command("weston", "--backend=x11-backend.so", "--use-pixman", "--config="+config, "--socket="+socket,
		fmt.Sprint("--width=", ScreenWidth), fmt.Sprint("--height=", ScreenHeight), fmt.Sprint("--scale=", scale))
	q.check(weston.Start())
	go func() { _ = weston.Wait() }()
	q.Wait("Weston (make setup installs it)", func() bool { return q.window.Title() != "" && q.Exists(filepath.Join(runtime, socket)) })
	// Weston adds up the pointer's movements, so the two pointers agree only once both have been stopped by a corner.
	// It can miss them as it starts, and the first that it hears puts its pointer at 0,0.
	q.Wait("Weston's pointer to follow", func() bool {
		q.window.Pointer(ScreenWidth*scale-1, ScreenHeight*scale-1, "mousemove", "0", "0", "mousemove", "40", "40")
		screen, background := q.window.Image(), color.RGBA{R: 0x80, B: 0x80, A: 0xff}
		return screen.At(20, 20) == background && screen.At(42, 48) != background
	})
	q.window.Pointer(0, 0)
	return &Compositor{q, weston.Process.Pid}
}

// Sway is Wayland for a compositor that has a primary selection, which Weston lacks. Windows are tiled with
// no border, and one whose title is "floating" lies over the others.
func (q *Quay) Sway() {
	q.t.Helper()
	runtime, err := os.MkdirTemp("", "sway") // Another user could not enter the test's own folder.
	q.check(err)
	q.t.Cleanup(func() { os.RemoveAll(runtime) })
	config := filepath.Join(runtime, "sway.conf")
	q.WriteFile(config, `xwayland disable
swaybg_command -
default_border none
input * repeat_delay 60000
for_window [title="floating"] floating enable, move position 20 500
`)
	q.Env["XDG_RUNTIME_DIR"] = runtime
	sway := q.Command("sway", "--config", config)
	if os.Geteuid() == 0 { // sway runs only as an ordinary user.
		q.Exec("chown", "-R", "nobody", runtime)
		sway = q.Command("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "sway", "--config", config)
	}
	sway.Env = append(sway.Env, "WLR_BACKENDS=x11", "WLR_RENDERER=pixman")
	q.check(sway.Start())
	go func() { _ = sway.Wait() }()
	q.Env["WAYLAND_DISPLAY"] = "wayland-1"
	q.Wait("sway (make setup installs it)", func() bool { return q.window.Title() != "" && q.Exists(filepath.Join(runtime, "wayland-1")) })
}

// Crash kills the compositor under its windows.
func (c *Compositor) Crash() {
	c.q.t.Helper()
	c.q.Kill(c.pid)
	c.q.Wait("Weston's window to go", func() bool { return c.q.window.Title() == "" })
}
