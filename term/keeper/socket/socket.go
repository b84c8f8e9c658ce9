// Package socket opens the Unix sockets in Quay's runtime folder.
package socket

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// Listen replaces the socket of that name in dir, a folder that only the user
// can enter. Closing the listener leaves the file.
func Listen(dir, name string) (listener *net.UnixListener, err error) {
	path := filepath.Join(dir, name)
	os.Remove(path)
	err = withAddress(dir, name, func(address *net.UnixAddr) error {
		listener, err = net.ListenUnix("unix", address)
		return err
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	return listener, os.Chmod(path, 0o600)
}

// Dial connects to the socket of that name in dir.
func Dial(dir, name string) (connection *net.UnixConn, err error) {
	err = withAddress(dir, name, func(address *net.UnixAddr) error {
		connection, err = net.DialUnix("unix", nil, address)
		return err
	})
	return connection, err
}

// IsUnattended reports whether Dial failed because nothing listens there.
func IsUnattended(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}

func withAddress(dir, name string, use func(*net.UnixAddr) error) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	// An address holds about 100 bytes, and QUAY_HOME may be longer.
	if runtime.GOOS == "linux" {
		dir = fmt.Sprintf("/proc/self/fd/%d", folder.Fd())
	} else if room := len(syscall.RawSockaddrUnix{}.Path) - len(name) - 2; len(dir) > room {
		return fmt.Errorf("a socket's folder may have a path of %d bytes here; set QUAY_HOME to a shorter one", room)
	}
	return use(&net.UnixAddr{Net: "unix", Name: filepath.Join(dir, name)})
}
