//go:build !windows

package winfix

import "gioui.org/app"

// Mend does nothing: this is not Windows.
func Mend(app.ViewEvent) {}
