//go:build !linux

package control

import (
	"net"
	"os"
	"path/filepath"
)

func withAddress(dir string, use func(*net.UnixAddr) error) error {
	if _, err := os.Stat(dir); err != nil {
		return err
	}
	return use(&net.UnixAddr{Net: "unix", Name: filepath.Join(dir, socketName)})
}

// MarkAgent does nothing: only Linux has a mark that a daemon cannot shed.
func MarkAgent(int) {}
