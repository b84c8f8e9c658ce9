package pty

import (
	"encoding/binary"
	"strings"
	"syscall"
	"unsafe"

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

// Folder is the program's working directory, or "" if it has ended. This is the call behind libproc's proc_pidinfo.
func (p *Process) Folder() string {
	const callPidInfo, vnodePathInfo = 2, 9
	// The working directory and the root, each as a vnode_info and a path.
	var info [2]struct {
		vnode [152]byte
		path  [1024]byte
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, callPidInfo, uintptr(p.pid), vnodePathInfo, 0, uintptr(unsafe.Pointer(&info)), unsafe.Sizeof(info))
	if errno != 0 {
		return ""
	}
	return unix.ByteSliceToString(info[0].path[:])
}
