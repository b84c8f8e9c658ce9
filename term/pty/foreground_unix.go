//go:build unix

package pty

import "golang.org/x/sys/unix"

// Job is the command line of the job that the program has in the foreground, or nil if there is none.
func (p *Process) Job() []string {
	var group int
	err := p.master.control(func(fd int) (err error) {
		group, err = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err
	})
	if err != nil || group <= 0 || group == p.pid {
		return nil
	}
	return commandLine(group)
}
