package main

import (
	"errors"

	"quay/panels"
)

// window is the workspace's view on a display.
type window struct{ workspace *panels.Workspace }

func newWindow(workspace *panels.Workspace) *window { return &window{workspace} }

// checkDisplay says what to do if there is plainly nowhere to open a window.
func checkDisplay() error { return errors.New("This build has no window. Use `quay serve`.") }

// show opens the window, or raises it, and returns.
func (w *window) show() error { return checkDisplay() }

// failure is why the window made the workspace quit, or nil.
func (w *window) failure() error { return nil }

// holdMainThread never returns.
func (w *window) holdMainThread() { select {} }
