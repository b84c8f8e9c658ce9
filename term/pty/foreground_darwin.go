package pty

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// commandLine reads the count of arguments, which the program's path, the arguments and the environment follow.
func commandLine(pid int) []string {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	// An empty argument stays, or a variable would be counted in its place.
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(len(words), int(binary.NativeEndian.Uint32(data)))]
}
