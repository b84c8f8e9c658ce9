//go:build !linux

package pty

import "time"

func tagged(_ string, start func() error) error { return start() }

// EndTagged does nothing. On Windows a job object already holds every
// descendant, and macOS has no mark that a daemon keeps.
func EndTagged(time.Duration, ...string) {}
