//go:build !linux

package ibus

import "gioui.org/app"

// Patch does nothing: there is no IBus here.
func Patch(*app.Window) {}
