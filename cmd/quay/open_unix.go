//go:build unix

package main

import (
	"errors"
	"time"

	"quay/bridge/control"
	"quay/panels/settings"
)

// openWindow becomes the Quay, or hands over to the one that is running.
func openWindow(asked opening) error {
	// A Quay that is starting or stopping has the lock for a moment without the socket.
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		quay, err := startInstance()
		if err == nil {
			return quay.run(func() error { return quay.show(asked) })
		} else if !errors.Is(err, control.ErrRunning) {
			return err
		}
		if _, err := showVerb.Call(settings.Folders().Runtime, asked); !errors.Is(err, control.ErrNotRunning) || time.Now().After(deadline) {
			return err
		}
	}
}
