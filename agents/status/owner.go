package status

import (
	"errors"
	"os"
	"syscall"
)

// Owner is the process whose signals are the terminal's. A CLI that the agent runs as a tool
// inherits the token, and signals as the agent does. The terminal's own process may be a wrapper,
// so the owner is the first to signal: it does that before it can run any tool.
type Owner struct {
	PID int
	// Leaving is set once it has said that it exits, as it also does to start itself again.
	Leaving bool
}

// Admits reports whether a signal from pid counts. One that names no process does. A process that is
// starting takes the place of an owner that has gone, as when a wrapper runs the CLI in a loop.
func (o *Owner) Admits(pid int, starting bool) bool {
	if pid != 0 && (o.PID == 0 || starting && (o.Leaving || !isRunning(o.PID))) {
		*o = Owner{PID: pid}
	}
	return pid == 0 || pid == o.PID
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // It fails only when called twice.
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
