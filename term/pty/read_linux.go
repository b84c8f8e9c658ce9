package pty

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// On a busy machine a thread that yields waits out another's turn, while one that sleeps is
// woken ahead of it. So time past the allowance is paid back many times over, in reads that sleep.
const (
	overdraftRate = 32
	mostOverdrawn = 100 * time.Millisecond
)

// readSoon reads a master that does not block, after waiting awake for output for as long as
// allowance lasts. It takes what it used off the allowance.
//
// Trying the read itself in a loop would gain nothing: with nothing ready, Linux sleeps in it
// until its tty worker has run. The calls are raw because none blocks, and the runtime's monitor
// would else take each read for a long call, and wake a thread to relieve it.
func readSoon(fd int, buffer []byte, allowance *time.Duration) (int, error) {
	if *allowance > 0 && !hasOutput(fd) {
		deadline := time.Now().Add(*allowance)
		for ready := false; !ready && *allowance > 0; *allowance = time.Until(deadline) {
			unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) // Any thread with work to do goes first.
			ready = hasOutput(fd)
		}
		if *allowance < 0 {
			*allowance = max(*allowance*overdraftRate, -mostOverdrawn)
		}
	}
	for {
		n, _, errno := unix.RawSyscall(unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
		if errno == 0 {
			return int(n), nil
		} else if errno != unix.EINTR {
			return 0, errno
		}
	}
}

func hasOutput(fd int) bool {
	var waiting int32
	unix.RawSyscallNoError(unix.SYS_IOCTL, uintptr(fd), unix.TIOCINQ, uintptr(unsafe.Pointer(&waiting)))
	return waiting > 0
}
