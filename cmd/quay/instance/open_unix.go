//go:build unix

package instance

import (
	"errors"
	"fmt"
	"time"

	"quay/bridge/control"
	"quay/panels/settings"
	"quay/term/keeper/socket"
)

// openWindow becomes the Quay, or hands over to the one that is running.
func openWindow(version string, asked opening) error {
	// A Quay that is starting or stopping has the lock for a moment without the socket.
	for deadline := time.Now().Add(socket.Patience); time.Now().Before(deadline); {
		answer, err := showVerb.Call(settings.Folders(), asked)
		if answer.WasOpen && asked.Display["WAYLAND_DISPLAY"] != "" {
			fmt.Println("Quay's window is open already. On Wayland the desktop decides whether it comes to the front, so you may have to switch to it.")
		}
		if !errors.Is(err, control.ErrNotRunning) {
			return err
		}
		quay, err := start(version)
		if err == nil {
			return quay.run(func() error { return quay.showFirst(asked) })
		} else if !errors.Is(err, control.ErrRunning) {
			return err
		}
	}
	return unreachable()
}
