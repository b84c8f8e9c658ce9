// Package ui is Quay's window. It draws a workspace's snapshots and turns input into the workspace's
// calls; it decides nothing. features.go lists what it is made of.
package ui

import (
	"errors"
	"os"
	"runtime"

	"quay/panels/api"
	"quay/ui/shell"
)

// CheckDisplay says what to do if there is plainly no display to open a window on.
func CheckDisplay() error {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil
	}
	return errors.New("There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Start Quay from a desktop session, or run `quay serve`, which needs no window.")
}

// Options are what a window needs besides its workspace.
type Options = shell.Options

// Run shows the workspace in a window until that closes, and reports whether the workspace is to go on
// without it. It may be called again afterwards. On macOS the main goroutine must be in platform.Main.
func Run(user *api.User, options Options) (keepRunning bool, err error) {
	return shell.Run(user, options, features)
}
