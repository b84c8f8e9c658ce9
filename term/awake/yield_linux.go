package awake

import "golang.org/x/sys/unix"

const pays = true

func yield() { unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }
