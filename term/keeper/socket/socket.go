// Package socket opens the Unix sockets in Quay's data folder, and tells when their other end has stopped.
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
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ECONNREFUSED)
}

// withAddress gives the socket a short path: an address holds about 100 bytes, and dir may be longer.
func withAddress(dir, name string, use func(*net.UnixAddr) error) error {
	switch fits := len(dir)+len(name)+2 <= len(syscall.RawSockaddrUnix{}.Path); {
	case fits:
	case runtime.GOOS == "linux":
		folder, err := os.Open(dir)
		if err != nil {
			return err
		}
		defer folder.Close()
		dir = fmt.Sprintf("/proc/self/fd/%d", folder.Fd())
	default:
		private, err := os.MkdirTemp("/tmp", "quay")
		if err != nil {
			return err
		}
		defer os.RemoveAll(private)
		link := filepath.Join(private, "data")
		if err := os.Symlink(dir, link); err != nil {
			return err
		}
		dir = link
	}
	return use(&net.UnixAddr{Net: "unix", Name: filepath.Join(dir, name)})
}
