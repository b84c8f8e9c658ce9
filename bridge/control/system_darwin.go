package control

import "golang.org/x/sys/unix"

func peerProcess(socket uintptr) (int, error) {
	return unix.GetsockoptInt(int(socket), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}

func parentProcess(pid int) int {
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(process.Eproc.Ppid)
}

var isMarked = inAgentSession

// MarkAgent does nothing: macOS has no mark that a daemon cannot shed.
func MarkAgent(int) {}
