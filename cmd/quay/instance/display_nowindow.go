//go:build nowindow

package instance

import "errors"

var errNoWindow = errors.New("This build of Quay has no window. Run `quay serve`, and use it through the other verbs.")

// CheckDisplay says that there can be no window.
func CheckDisplay() error { return errNoWindow }

func (w *window) draw(<-chan struct{}, func()) (keepRunning bool, err error) {
	return true, errNoWindow
}

func holdMainThread(func()) { select {} }
