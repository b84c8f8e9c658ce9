//go:build unix

package control

import (
	"net"

	"quay/term/keeper/socket"
)

type listener struct{ *net.UnixListener }

func listen(dir string) (*listener, error) {
	l, err := socket.Listen(dir, socketName)
	return &listener{l}, err
}

func (l *listener) accept() (connection, error) { return l.AcceptUnix() }

func dial(dir string) (*net.UnixConn, error) {
	connection, err := socket.Dial(dir, socketName)
	if socket.IsUnattended(err) {
		return nil, ErrNotRunning
	}
	return connection, err
}
