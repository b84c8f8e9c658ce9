//go:build !nowindow

package instance

import (
	"quay/panels/settings"
	"quay/ui"
	"quay/ui/platform"
)

// errNoWindow is nil in a build that has the window. This is the only file outside ui that imports it.
var errNoWindow error

// CheckDisplay says what to do if there is plainly nowhere to open a window.
func CheckDisplay() error { return ui.CheckDisplay() }

// draw returns when the window has closed.
func (w *window) draw(ready <-chan struct{}, shown func()) (keepRunning bool, err error) {
	return ui.Run(w.user, ui.Options{CacheDir: settings.Folders().Cache, Raise: w.raise, Ready: ready, Shown: shown, Restart: w.restart})
}

// holdMainThread never returns. macOS draws windows on the main thread only.
// quit is called, and must not block, when the desktop asks Quay itself to quit.
func holdMainThread(quit func()) { platform.Main(quit) }
