//go:build unix

package control

import (
	"os"

	"golang.org/x/sys/unix"
)

func restrict(socket string) error { return os.Chmod(socket, 0o600) }

const errRefused = unix.ECONNREFUSED

// inAgentSession finds a process whose parent has exited: an agent leads the
// session of its terminal.
func inAgentSession(pid int, isAgent func(int) bool) bool {
	session, err := unix.Getsid(pid)
	return err == nil && isAgent(session)
}
