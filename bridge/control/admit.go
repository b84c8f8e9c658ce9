package control

import (
	"errors"
	"net"
)

// Admit applies the control socket's rule to another socket of the user's: it refuses an agent's descendants.
func Admit(connection *net.UnixConn, isAgent func(pid int) bool) error {
	return admit(connection, isAgent)
}

// IsRefusal reports whether a call failed because it came from an agent.
func IsRefusal(err error) bool { return err != nil && err.Error() == errAgent.Error() }

// IsOwned reports whether some Quay, perhaps on another machine, holds the data folder dir.
func IsOwned(dir string) bool { return isLocked(dir, lockName) }

// Peer is the id of the process at the other end of a socket.
func Peer(connection *net.UnixConn) (pid int, err error) {
	raw, err := connection.SyscallConn()
	if err != nil {
		return 0, err
	}
	failure := raw.Control(func(fd uintptr) { pid, err = peerProcess(fd) })
	return pid, errors.Join(err, failure)
}
