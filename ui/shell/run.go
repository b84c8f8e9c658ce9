package shell

import (
	"fmt"
	"sync/atomic"
	"time"

	"gioui.org/app"
	"gioui.org/op"
	"golang.org/x/time/rate"

	"quay/panels/api"
	"quay/panels/settings"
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

// afterStartup is when, after the first frames, work that can wait no longer delays the first output.
const afterStartup = 300 * time.Millisecond

// Run is the event loop of a window that is made of these features. ui.Run describes its results.
func Run(user *api.User, options Options, features func(*Window) []Feature) (keepRunning bool, err error) {
	size := openNative(user.View)
	native := size.native
	w := NewWindow(user, options.CacheDir, native.Invalidate, features)
	w.showOutput = native.ShowOutput
	w.restart, w.titleBar.onClose = options.Restart, func() { w.closeNow = true }
	w.user.View.SetWindowOpen(true)
	defer w.release()
	native.SetTitle(w.title())

	closed := make(chan struct{})
	defer close(closed)
	var raise atomic.Bool
	go watch(w, options.Raise, &raise, closed)

	if options.Ready != nil {
		w.blankUntil(options.Ready)
	}

	var ops op.Ops
	for drawn := 0; ; {
		switch e := native.Event().(type) {
		case app.DestroyEvent:
			return ended(w, e)
		case *app.ClosingEvent:
			if size.keep(); !w.mayClose() {
				e.Abort()
				native.Invalidate()
			}
			continue
		case app.ConfigEvent:
			w.setInFront(e.Config.Focused)
		case app.FrameEvent:
			size.sawFrame(e, w.Post)
			w.titleBar.window = native.Decoration()
			gtx := app.NewContext(&ops, e)
			w.kit.Selection = native.Primary()
			for _, step := range native.Drags() {
				w.FollowDrag(gtx, step)
			}
			w.Frame(gtx)
			native.Frame(e, gtx.Ops)
			// Gio reports a frame that failed only by ending the window, so a second frame is the proof of the first.
			if drawn++; drawn == 1 {
				native.Invalidate()
			} else if drawn == 2 {
				options.Shown()
				time.AfterFunc(afterStartup, w.kit.Fonts.Prepare)
			}
		}
		native.SetTitle(w.title())
		if raise.Swap(false) {
			native.Raise()
		}
		if w.closeNow {
			w.closeNow = false
			native.Close()
		}
	}
}

// ended gives the results of Run.
func ended(w *Window, e app.DestroyEvent) (keepRunning bool, err error) {
	if e.Err != nil {
		return w.user.Process.InUse(), fmt.Errorf("The window could not be shown (%w). Check that the display is running and has OpenGL, or run `quay serve`, which needs no window.", e.Err)
	}
	return w.onClose == settings.KeepOnClose, nil
}

const changeFramesASecond, changeFramesAtOnce = 20, 5

// watch wakes the frame loop for what happens outside the window, until closed is.
func watch(w *Window, raises <-chan struct{}, raise *atomic.Bool, closed <-chan struct{}) {
	changes, cancel := w.user.Subscribe()
	defer cancel()
	// A program can change the workspace with every line that it prints, by its title or its status.
	pace := rate.NewLimiter(changeFramesASecond, changeFramesAtOnce)
	for {
		select {
		case <-changes:
			time.Sleep(pace.Reserve().Delay())
			// The window's own signal of this change may yet be on its way.
			w.Post(func() { w.revision++ })
		case <-raises:
			raise.Store(true)
			w.invalidate()
		case <-closed:
			return
		}
	}
}
