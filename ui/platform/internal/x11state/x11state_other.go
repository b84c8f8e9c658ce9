//go:build !linux

package x11state

import "gioui.org/app"

// Window is never made here: there is no X11.
type Window struct{}

func Of(app.ViewEvent) *Window  { return nil }
func (*Window) Maximised() bool { return false }
func (*Window) Maximise()       {}
