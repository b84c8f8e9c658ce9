//go:build unix

package pty

import (
	"syscall"
	"time"
)

// process is a row of the system's process table.
type process struct {
	identity
	parent, session int
	name            string
}

// identity tells a process from a later one with the same id.
type identity struct {
	pid     int
	started int64
}

// killTime bounds the wait for killed processes, which the kernel may hold in a system call.
const killTime = 2 * time.Second

// End hangs up on the program and on everything that it started, kills what is left
// after grace, and returns when they are gone. A daemon that had already left both the
// session and the family, such as a tmux server, lives on.
func (p *Process) End(grace time.Duration) { end(grace, p.members, p.exited) }

func end(grace time.Duration, find func(known map[identity]bool) []int, reaped func() bool) {
	known := map[identity]bool{}
	for _, member := range find(known) {
		// A stopped job must run to see the hang-up.
		_, _ = syscall.Kill(member, syscall.SIGHUP), syscall.Kill(member, syscall.SIGCONT)
	}
	began := time.Now()
	for pause := time.Millisecond; time.Since(began) < grace+killTime; pause = min(2*pause, 50*time.Millisecond) {
		members := find(known)
		if len(members) == 0 && reaped() {
			return
		}
		if time.Since(began) >= grace {
			for _, member := range members {
				_ = syscall.Kill(member, syscall.SIGKILL) // it fails if the process has just gone
			}
		}
		time.Sleep(pause)
	}
}

// members returns the live processes of the program's session and their descendants.
// It adds them to known, so that one orphaned by the hang-up is still found.
func (p *Process) members(known map[identity]bool) (pids []int) {
	// The id cannot be reused while its session has members. If it has been, the session is another's.
	session, exited := p.pid, p.exited()
	table := processes()
	children := map[int][]process{}
	for _, row := range table {
		if exited && row.pid == p.pid {
			session = -1
		}
		children[row.parent] = append(children[row.parent], row)
	}
	seen := map[int]bool{}
	var visit func(process)
	visit = func(row process) {
		if !seen[row.pid] {
			seen[row.pid], known[row.identity], pids = true, true, append(pids, row.pid)
			for _, child := range children[row.pid] {
				visit(child)
			}
		}
	}
	for _, row := range table {
		if row.session == session || known[row.identity] {
			visit(row)
		}
	}
	return pids
}
