package main

import (
	"sync"

	"gioui.org/app"

	"quay/panels"
	"quay/panels/settings"
	"quay/ui"
)

// window is the workspace's view on a display.
type window struct {
	workspace *panels.Workspace
	raise     chan struct{}

	mu     sync.Mutex
	isOpen bool
	err    error
}

func newWindow(workspace *panels.Workspace) *window {
	return &window{workspace: workspace, raise: make(chan struct{}, 1)}
}

// checkDisplay says what to do if there is plainly nowhere to open a window.
func checkDisplay() error { return ui.CheckDisplay() }

// show opens the window, or raises it, and returns.
func (w *window) show() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isOpen {
		select {
		case w.raise <- struct{}{}:
		default:
		}
		return nil
	}
	w.isOpen = true
	go w.run()
	return nil
}

func (w *window) run() {
	err := ui.Run(w.workspace, ui.Options{CacheDir: settings.Folders().Cache, Raise: w.raise})
	w.mu.Lock()
	w.isOpen, w.err = false, err
	w.mu.Unlock()
	w.workspace.Quit()
}

// failure is why the window made the workspace quit, or nil.
func (w *window) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// holdMainThread never returns. macOS draws windows on the main thread only.
func (w *window) holdMainThread() { app.Main() }
