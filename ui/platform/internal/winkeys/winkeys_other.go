//go:build !windows

package winkeys

import "gioui.org/app"

// Patch does nothing: this is not Windows.
func Patch(app.ViewEvent) {}
