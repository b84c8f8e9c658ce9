package pty

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls here are raw because none blocks. The runtime's monitor would else take each read
// of a flood for a long call, and wake a thread to relieve it.

// hasOutput is how to wait awake. Trying the read itself would gain nothing: with nothing ready,
// Linux sleeps in it until its tty worker has run.
func hasOutput(master int) bool {
	var waiting int32
	unix.RawSyscallNoError(unix.SYS_IOCTL, uintptr(master), unix.TIOCINQ, uintptr(unsafe.Pointer(&waiting)))
	return waiting > 0
}

func readMaster(master int, buffer []byte) (int, error) {
	for {
		n, _, errno := unix.RawSyscall(unix.SYS_READ, uintptr(master), uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
		if errno == 0 {
			return int(n), nil
		} else if errno != unix.EINTR {
			return 0, errno
		}
	}
}
