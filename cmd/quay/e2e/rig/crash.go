package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// QuayPID returns the id of the process that owns the workspace, or 0 if there is none just now.
func (q *Quay) QuayPID() int {
	for _, pid := range q.Processes() {
		if q.holds(pid, "owner.lock") {
			return pid
		}
	}
	return 0
}

// KeeperPID returns the keeper's process id, or 0 if there is none just now.
func (q *Quay) KeeperPID() int {
	for _, pid := range q.Processes() {
		if arguments, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)); strings.HasSuffix(string(arguments), "\x00quay-keeper\x00") {
			return pid
		}
	}
	return 0
}

func (q *Quay) holds(pid int, name string) bool {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); filepath.Base(target) == name {
			return true
		}
	}
	return false
}

// Kill kills one of the test's own processes, and waits until it has gone.
func (q *Quay) Kill(pid int) {
	q.t.Helper()
	if pid <= 0 {
		q.t.Fatal("there is no such process to kill")
	}
	process, err := os.FindProcess(pid)
	q.check(err)
	defer process.Release() //nolint:errcheck // It only frees a descriptor.
	_ = process.Kill()      // It may have just exited.
	q.Wait("the killed process to go", func() bool { return !Alive(pid) })
}

// Crash kills Quay, and waits until its keeper has brought it back.
func (q *Quay) Crash() {
	q.t.Helper()
	q.Kill(q.QuayPID())
	q.WaitServing()
}

// WaitServing waits until some Quay answers.
func (q *Quay) WaitServing() {
	q.t.Helper()
	q.Wait("Quay to answer", func() bool {
		_, err := q.Try("list")
		return err == nil
	})
}

// LoseDisplay ends the X server under the window.
func (w *Window) LoseDisplay() { w.stopServer() }
