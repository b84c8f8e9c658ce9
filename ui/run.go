// Package ui is Quay's window. It draws a workspace's snapshots and turns input into the workspace's
// calls; it decides nothing. features.go says how a feature joins the window.
package ui

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"gioui.org/app"
	"gioui.org/io/system"
	"gioui.org/op"
	"golang.org/x/time/rate"

	"quay/panels"
	"quay/panels/settings"
	"quay/ui/ibusfix"
	"quay/ui/private"
	"quay/ui/waylandfix"
	"quay/ui/winfix"
	"quay/ui/x11icon"
)

// Options are what a window needs besides its workspace.
type Options struct {
	// CacheDir holds the index of the system's fonts, and pasted images.
	CacheDir string
	// Raise brings the window to the front whenever it has a value.
	Raise <-chan struct{}
	// Ready, if set, is closed when the workspace holds what the window was opened for. Until then the
	// window is blank and keeps what is typed, so that the graphics can start meanwhile.
	Ready <-chan struct{}
	// Shown is called once the window is known to draw.
	Shown func()
	// Restart replaces the process, as `quay restart` does. It blocks.
	Restart func() error
}

var firstSize = app.Size(1280, 800)

// startIsOver is when, after the first frames, work that can wait no longer delays the first output.
const startIsOver = 300 * time.Millisecond

const withoutWindow = "or run `quay serve`, which needs no window"

// CheckDisplay says what to do if there is plainly no display to open a window on.
func CheckDisplay() error {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil
	}
	return errors.New("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Start Quay from a desktop session, " + withoutWindow + ".")
}

// Run shows the workspace in a window until that closes, and reports whether the workspace is to go on
// without it. It may be called again afterwards. On macOS the main goroutine must be in app.Main.
func Run(workspace *panels.Workspace, options Options) (keepRunning bool, err error) {
	app.ID = "quay" // The name of the desktop entry, by which a desktop finds the icon.
	waylandfix.Prepare()
	native := new(app.Window)
	frames := newFrameRequests(native.Invalidate)
	defer frames.stop()
	w := newWindow(workspace, options.CacheDir, frames.request)
	w.restart = options.Restart
	workspace.SetWindowOpen(true)
	defer w.release()
	title := w.title()
	native.Option(app.Title(title), firstSize, app.MinSize(560, 360))

	closed := make(chan struct{})
	defer close(closed)
	var raise atomic.Bool
	go w.watch(options.Raise, &raise, closed)

	if options.Ready != nil {
		w.blankUntil(options.Ready)
	}

	var ops op.Ops
	for drawn := 0; ; {
		switch e := native.Event().(type) {
		case app.DestroyEvent:
			return w.ended(e)
		case *app.ClosingEvent:
			if !w.mayClose() {
				e.Abort()
				frames.request()
			}
			continue
		case app.ViewEvent:
			if e.Valid() {
				ibusfix.Mend(native)
				x11icon.Set(e)
				winfix.Mend(e)
			}
			if w.titleBar.window = waylandfix.Mend(native, e, frames.request); w.titleBar.window != nil {
				// This only stops Gio drawing a title bar. A compositor that draws one goes on doing so.
				native.Option(app.Decorated(false), firstSize)
			}
			if end := comingEnd(native); end != nil {
				return w.ended(*end)
			}
		case app.ConfigEvent:
			w.setInFront(e.Config.Focused)
			w.titleBar.decorated = e.Config.Decorated
		case app.FrameEvent:
			frames.began()
			gtx := app.NewContext(&ops, e)
			w.frame(gtx)
			e.Frame(gtx.Ops)
			frames.ended()
			if wayland := w.titleBar.window; wayland != nil {
				wayland.FrameEnded(e.Metric)
			}
			// Gio reports a frame that failed only by ending the window, so a second frame is the proof of the first.
			if drawn++; drawn == 1 {
				frames.request()
			} else if drawn == 2 {
				options.Shown()
				time.AfterFunc(startIsOver, w.kit.Fonts.Prepare)
			}
		}
		if now := w.title(); now != title {
			title = now
			native.Option(app.Title(title))
		}
		if raise.Swap(false) {
			native.Perform(system.ActionRaise)
			if wayland := w.titleBar.window; wayland != nil {
				wayland.Activate()
			}
		}
		if w.closeNow {
			w.closeNow = false
			native.Perform(system.ActionClose)
		}
	}
}

// comingEnd is the DestroyEvent that waits behind a ViewEvent on X11 and Wayland, or nil. Asking Gio for
// it would first open a second, blank window, which nothing could close.
func comingEnd(native *app.Window) *app.DestroyEvent {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return nil
	}
	if end := private.Field[*app.DestroyEvent](native, "coalesced", "destroy"); end != nil {
		return *end
	}
	return nil
}

// ended gives the results of Run.
func (w *Window) ended(e app.DestroyEvent) (keepRunning bool, err error) {
	if e.Err != nil {
		return w.workspace.InUse(), fmt.Errorf("The window could not be shown (%w). Check that the display is running and has OpenGL, %s.", e.Err, withoutWindow)
	}
	return w.onClose == settings.KeepOnClose, nil
}

const changeFramesASecond, changeFramesAtOnce = 20, 5

// watch wakes the frame loop for what happens outside the window, until closed is.
func (w *Window) watch(raises <-chan struct{}, raise *atomic.Bool, closed <-chan struct{}) {
	changes, cancel := w.workspace.Subscribe()
	defer cancel()
	// A program can change the workspace with every line that it prints, by its title or its status.
	pace := rate.NewLimiter(changeFramesASecond, changeFramesAtOnce)
	for {
		select {
		case <-changes:
			time.Sleep(pace.Reserve().Delay())
		case <-raises:
			raise.Store(true)
		case <-closed:
			return
		}
		w.invalidate()
	}
}
