//go:build unix

package pty

import "golang.org/x/sys/unix"

// Continue lets the program go on after it has suspended itself, as a shell's `fg` would.
func (p *Process) Continue() {
	_ = p.master.control(func(fd int) error { // A program that has ended needs nothing.
		group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		if err != nil || group <= 0 {
			return err
		}
		return unix.Kill(-group, unix.SIGCONT)
	})
}
