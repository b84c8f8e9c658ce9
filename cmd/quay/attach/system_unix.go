//go:build unix

package attach

import (
	"context"
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

// watchSize returns a channel that has a value when the terminal's size has changed.
func watchSize(ctx context.Context) <-chan struct{} {
	signals, resized := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(signals, unix.SIGWINCH)
	go func() {
		for range signals {
			select {
			case resized <- struct{}{}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return resized
}

func session() int {
	leader, _ := unix.Getsid(0) // It cannot fail for this process.
	return leader
}
