//go:build unix && !linux

package pty

import (
	"time"

	"golang.org/x/sys/unix"
)

// readSoon reads a master that does not block. Waiting awake has been seen to pay only on Linux.
func readSoon(fd int, buffer []byte, _ *time.Duration) (int, error) { return unix.Read(fd, buffer) }
