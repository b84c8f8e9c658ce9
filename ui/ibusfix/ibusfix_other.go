//go:build !linux

package ibusfix

import "gioui.org/app"

// Mend does nothing: there is no IBus here.
func Mend(*app.Window) {}
