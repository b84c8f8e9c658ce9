//go:build unix

package pty

import (
	"time"

	"golang.org/x/sys/unix"
)

// Job is the command line of the job that the program has in the foreground, or nil if there is none.
func (p *Process) Job() []string {
	if group := p.jobGroup(); group != 0 {
		return commandLine(group)
	}
	return nil
}

// EndJob asks the foreground job to end, and reports whether it left the foreground in time. It blocks.
func (p *Process) EndJob(patience time.Duration) bool {
	group := p.jobGroup()
	if group == 0 {
		return true
	}
	_ = unix.Kill(-group, unix.SIGTERM) // It may have just ended.
	for limit := time.Now().Add(patience); p.jobGroup() == group; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			return false
		}
	}
	return true
}

// jobGroup is 0 if there is no job.
func (p *Process) jobGroup() (group int) {
	err := p.master.control(func(fd int) (err error) {
		group, err = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err
	})
	if err != nil || group <= 0 || group == p.pid {
		return 0
	}
	return group
}
