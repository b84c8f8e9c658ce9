package pty

import "golang.org/x/sys/unix"

const getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA

func flushInput(slave int) error {
	return unix.IoctlSetPointerInt(slave, unix.TIOCFLUSH, unix.TCIFLUSH)
}

// processes returns the live processes.
func processes() (table []process) {
	const zombie = 5 // SZOMB
	rows, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range rows {
		info := &rows[i].Proc
		session, err := unix.Getsid(int(info.P_pid))
		if err == nil && info.P_stat != zombie {
			table = append(table, process{identity{int(info.P_pid), info.P_starttime.Nano()}, int(rows[i].Eproc.Ppid), session, unix.ByteSliceToString(info.P_comm[:])})
		}
	}
	return table
}
