package keeper

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"quay/term/pty"
)

func memoryFile() (*os.File, error) {
	fd, err := unix.MemfdCreate("quay-output", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "quay-output"), nil
}

func releaseMemory(pages []byte) { _ = unix.Madvise(pages, unix.MADV_REMOVE) } // At worst they stay.

// adoptOrphans makes this process the parent of every orphan below it. qemu-user, which runs a container
// made for another processor, cannot. Orphans then go to init, as they do on macOS.
func adoptOrphans() error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); !errors.Is(err, unix.EINVAL) {
		return err
	}
	return nil
}

func children() (pids []int) {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list) // A thread that has ended has no children.
		for word := range strings.FieldsSeq(string(text)) {
			if pid, err := strconv.Atoi(word); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// awaitNonChild blocks until a process that is not a child exits, and returns its exit code if Linux tells.
func awaitNonChild(pid int) int {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		pollForExit(pid)
		return pty.UnknownExit
	}
	defer unix.Close(fd)
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		_, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, -1)
	}
	// Until its parent has waited for it, the status is in /proc, for those who may signal it. See proc_pid_stat(5).
	const state, exitStatus = 0, 49
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) > exitStatus && fields[state] == "Z" && unix.PidfdSendSignal(fd, 0, nil, 0) == nil {
		if status, err := strconv.Atoi(fields[exitStatus]); err == nil {
			return pty.ExitCode(syscall.WaitStatus(status))
		}
	}
	// Afterwards Linux 6.15 and later keep it with the descriptor.
	info := unix.PidfdInfo{Mask: unix.PIDFD_INFO_EXIT}
	if unix.IoctlPidfdInfo(fd, &info) == nil && info.Mask&unix.PIDFD_INFO_EXIT != 0 {
		return pty.ExitCode(syscall.WaitStatus(info.Exit_code))
	}
	return pty.UnknownExit
}
