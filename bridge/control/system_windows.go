package control

import (
	"errors"
	"log/slog"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"quay/term/pty/job"
)

func peerProcess(pipe uintptr) (int, error) {
	var pid uint32
	err := windows.GetNamedPipeClientProcessId(windows.Handle(pipe), &pid)
	return int(pid), err
}

// parentProcess returns 0 once the parent has exited. Windows goes on giving its id,
// and soon reuses that, perhaps for an agent.
func parentProcess(pid int) int {
	parent, born := describeProcess(pid)
	if _, parentBorn := describeProcess(parent); parentBorn == 0 || parentBorn > born {
		return 0
	}
	return parent
}

// describeProcess returns zeros for a process that is gone or another user's.
func describeProcess(pid int) (parent int, born int64) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0, 0
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it is open
	var info windows.PROCESS_BASIC_INFORMATION
	var created, unused windows.Filetime
	if windows.NtQueryInformationProcess(process, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil) != nil ||
		windows.GetProcessTimes(process, &created, &unused, &unused, &unused) != nil {
		return 0, 0
	}
	return int(info.InheritedFromUniqueProcessId), created.Nanoseconds()
}

// marks has a job for each agent, which a daemon cannot leave. Agents cannot share
// one, because a job nests inside at most one other, here its terminal's.
var marks struct {
	sync.Mutex
	jobs []*job.Job
}

// MarkAgent marks a process, and all that it goes on to start, as an agent's.
func MarkAgent(pid int) {
	mark, err := job.New()
	if err == nil {
		if err = mark.Add(pid); err != nil {
			err = errors.Join(err, mark.Close())
		}
	}
	if err != nil {
		slog.Warn("an agent could not be marked; it may have exited", "error", err)
		return
	}
	marks.Lock()
	defer marks.Unlock()
	spent := func(old *job.Job) bool { return old.Running() == 0 && old.Close() == nil }
	marks.jobs = append(slices.DeleteFunc(marks.jobs, spent), mark)
}

func isMarked(pid int, _ func(int) bool) bool {
	marks.Lock()
	defer marks.Unlock()
	return slices.ContainsFunc(marks.jobs, func(mark *job.Job) bool { return mark.Holds(pid) })
}
