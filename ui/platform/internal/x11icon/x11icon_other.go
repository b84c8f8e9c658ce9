//go:build !linux

package x11icon

import "gioui.org/app"

// Set does nothing: there is no X11 here.
func Set(app.ViewEvent) {}
