//go:build !linux

package present

import "gioui.org/app"

// Window does nothing on this system.
type Window struct{}

// Of returns nil.
func Of(*app.Window, app.ViewEvent) *Window { return nil }

// Begin reports that the window is shown.
func (*Window) Begin() (hidden bool) { return false }
