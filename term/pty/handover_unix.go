//go:build unix

package pty

import "os"

// Handle is what another process needs, beside the master, to use a Process.
type Handle struct {
	Pid   int    `json:"pid"`
	Slave string `json:"slave"`
}

// Handover returns what Attach takes. The master stays the Process's own.
func (p *Process) Handover() (master *os.File, handle Handle) {
	return p.master.file, Handle{p.pid, p.slaveName}
}

// Attach returns a Process for a program that another process started, and takes
// over file, the master. wait blocks until the program exits, and returns its exit code.
func Attach(file *os.File, handle Handle, wait func() int) (*Process, error) {
	defer file.Close()
	master, err := newMaster(file)
	if err != nil {
		return nil, err
	}
	p := &Process{pid: handle.Pid, done: make(chan struct{})}
	p.master, p.slaveName = master, handle.Slave
	go p.await(wait)
	return p, nil
}
