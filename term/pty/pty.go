// Package pty starts a program on a pseudo-terminal, and ends it with all that it started.
// It is the only package that imports xpty.
package pty

import (
	"fmt"
	"math"
	"os/exec"
	"sync"
	"time"
)

// CloseGrace is how long Close lets a program tidy up.
const CloseGrace = 2 * time.Second

// UnknownExit is the exit code of a program whose own could not be learnt.
const UnknownExit = math.MinInt32

// Command is a program to start.
type Command struct {
	Path string   // the executable; it is not looked up in PATH
	Args []string // the whole argv
	Env  []string // the whole environment
	Dir  string
	// Tag, if set, is how EndTagged finds whatever the program goes on to start.
	Tag string
}

// Process is a program on a pseudo-terminal. Read gives its output and, once it has exited
// and all of that has been read, io.EOF. It is safe for concurrent use.
type Process struct {
	console
	pid      int
	done     chan struct{}
	exitCode int
	closing  sync.Once
}

// Start starts a program on a new pseudo-terminal of this size.
func Start(c Command, cols, rows int) (*Process, error) {
	// A nil environment would mean Quay's own.
	cmd := &exec.Cmd{Path: c.Path, Args: c.Args, Env: append([]string{}, c.Env...), Dir: c.Dir}
	if len(cmd.Args) == 0 {
		cmd.Args = []string{c.Path}
	}
	p := &Process{done: make(chan struct{})}
	if err := tagged(c.Tag, func() error { return p.start(cmd, cols, rows) }); err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", c.Path, err)
	}
	p.pid = cmd.Process.Pid
	go p.await(func() int { return wait(cmd) })
	return p, nil
}

func (p *Process) await(wait func() int) {
	p.exitCode = wait()
	close(p.done)
	p.finishOutput()
}

// Pid returns the program's process id.
func (p *Process) Pid() int { return p.pid }

// Done is closed when the program has exited.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns the program's exit code, which is 128 plus the signal if one ended it.
func (p *Process) Wait() int {
	<-p.done
	return p.exitCode
}

func (p *Process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Close ends the program as End does, with CloseGrace, and releases the pseudo-terminal.
// Output that has not been read by then is lost.
func (p *Process) Close() (err error) {
	p.closing.Do(func() {
		p.End(CloseGrace)
		err = p.release()
	})
	return err
}
