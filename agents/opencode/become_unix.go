//go:build unix

package opencode

import (
	"os"
	"syscall"
)

// become replaces this process with a program, which keeps the pipes open for as long as it runs.
func become(argv []string, pipes ...*os.File) error {
	for _, pipe := range pipes {
		// A duplicate is not closed by exec.
		if _, err := syscall.Dup(int(pipe.Fd())); err != nil {
			return err
		}
	}
	return syscall.Exec(argv[0], argv, os.Environ())
}
