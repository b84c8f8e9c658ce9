//go:build unix

package control

import "golang.org/x/sys/unix"

// inAgentSession finds a process whose parent has exited: an agent leads the
// session of its terminal.
func inAgentSession(pid int, isAgent func(int) bool) bool {
	session, err := unix.Getsid(pid)
	return err == nil && isAgent(session)
}
