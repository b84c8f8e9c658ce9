// Package ui is Quay's window. It draws a workspace's snapshots and turns input into the workspace's
// calls; it decides nothing. features.go says how a feature joins the window.
package ui

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"gioui.org/app"
	"gioui.org/io/system"
	"gioui.org/op"

	"quay/panels"
)

// Options are what a window needs besides its workspace.
type Options struct {
	// CacheDir holds the index of the system's fonts.
	CacheDir string
	// Raise brings the window to the front whenever it has a value.
	Raise <-chan struct{}
}

const withoutWindow = "or run `quay serve`, which needs no window"

// CheckDisplay says what to do if there is plainly no display to open a window on.
func CheckDisplay() error {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil
	}
	return errors.New("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Start Quay from a desktop session, " + withoutWindow + ".")
}

// Run shows the workspace in a window until the user closes it or the workspace quits. It may be called
// again afterwards. On macOS the main goroutine must be in app.Main.
func Run(workspace *panels.Workspace, options Options) error {
	if err := CheckDisplay(); err != nil {
		return err
	}
	app.ID = "quay"
	native := new(app.Window)
	native.Option(app.Title("Quay"), app.Size(1280, 800), app.MinSize(560, 360))
	w := newWindow(workspace, options.CacheDir, native.Invalidate)
	defer w.release()

	closed := make(chan struct{})
	defer close(closed)
	go w.watch(native, options.Raise, closed)

	var ops op.Ops
	title := ""
	for {
		switch e := native.Event().(type) {
		case app.DestroyEvent:
			if e.Err != nil {
				return fmt.Errorf("The window could not be shown (%w). Check that the display is running and has OpenGL, %s.", e.Err, withoutWindow)
			}
			return nil
		case app.ConfigEvent:
			w.setInFront(e.Config.Focused)
		case app.FrameEvent:
			gtx := app.NewContext(&ops, e)
			w.frame(gtx)
			e.Frame(gtx.Ops)
			if now := w.title(); now != title {
				title = now
				native.Option(app.Title(title))
			}
		}
	}
}

// watch passes what happens outside the window on to it, until closed is.
func (w *Window) watch(native *app.Window, raise, closed <-chan struct{}) {
	changes, cancel := w.workspace.Subscribe()
	defer cancel()
	for {
		select {
		case <-changes:
			native.Invalidate()
		case <-raise:
			native.Perform(system.ActionRaise)
		case <-w.workspace.Done():
			native.Perform(system.ActionClose)
			return
		case <-closed:
			return
		}
	}
}
