package rig

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// A Home marks its processes with a limit on real-time CPU use of its own choosing, which binds
// no ordinary process. Unlike a parent, a session or an environment, it stays with every
// descendant, daemons included. Quay has marks of its own in the limit on file locks.
func newMark() int64 { return 1<<40 + rand.Int64N(1<<40) }

func (h *Home) marker() []string {
	return []string{"/usr/bin/prlimit", fmt.Sprintf("--rttime=%d", h.mark), "--"}
}

// Command prepares a program to run in the project, with Env. It is looked for on Env's PATH.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	argv := slices.Concat(h.marker(), []string{program}, args)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = h.Project, h.Environ()
	return cmd
}

// Processes returns the ids of the live processes that were started here, and of their descendants.
func (h *Home) Processes() []int {
	marked := regexp.MustCompile(fmt.Sprintf(`Max realtime timeout +%d `, h.mark))
	files, _ := filepath.Glob("/proc/[0-9]*/limits") // the pattern is well formed
	var pids []int
	for _, file := range files {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if limits, err := os.ReadFile(file); err == nil && marked.Match(limits) && Alive(pid) {
			pids = append(pids, pid)
		}
	}
	return pids
}

var zombie = regexp.MustCompile(`(?m)^State:\s+[ZX]`)

// Alive reports whether a process exists and has not yet exited.
func Alive(pid int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return err == nil && !zombie.Match(status)
}

// killAll goes round again because a process can fork between the listing and its end.
func (h *Home) killAll() {
	for pids := h.Processes(); len(pids) > 0; pids = h.Processes() {
		for _, pid := range pids {
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Kill() // it may have just exited
				_ = process.Release()
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
}
