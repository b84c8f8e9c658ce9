package job

import (
	"errors"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var isProcessInJob = windows.NewLazySystemDLL("kernel32.dll").NewProc("IsProcessInJob")

// Job is a set of processes. It is safe for concurrent use, and empty once closed.
type Job struct {
	mu sync.Mutex
	// handle is zero once closed: Windows soon gives its value to another object.
	handle windows.Handle
}

// New returns a job that only watches its processes.
func New() (*Job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	return &Job{handle: handle}, nil
}

// NewFatal returns a job whose processes end when it is closed, as it is if this process crashes.
func NewFatal() (*Job, error) {
	j, err := New()
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(j.handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Job) withProcess(pid int, access uint32, use func(windows.Handle) error) error {
	process, err := windows.OpenProcess(access, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // it is open
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.handle == 0 {
		return windows.ERROR_INVALID_HANDLE
	}
	return use(process)
}

// Add puts a process in the job. The children that it already has stay outside.
func (j *Job) Add(pid int) error {
	return j.withProcess(pid, windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, func(process windows.Handle) error {
		return windows.AssignProcessToJobObject(j.handle, process)
	})
}

// Holds reports whether a process is in the job.
func (j *Job) Holds(pid int) bool {
	var held int32
	err := j.withProcess(pid, windows.PROCESS_QUERY_INFORMATION, func(process windows.Handle) error {
		if ok, _, err := isProcessInJob.Call(uintptr(process), uintptr(j.handle), uintptr(unsafe.Pointer(&held))); ok == 0 {
			return err
		}
		return nil
	})
	return err == nil && held != 0
}

// Running returns the number of processes in the job.
func (j *Job) Running() int {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64
		_      [2]uint32
		active uint32
		_      uint32
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	// To this call a zero handle means the job that Quay itself is in.
	if j.handle == 0 || windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil) != nil {
		return 0
	}
	return int(accounts.active)
}

// Terminate begins to end every process in the job. Running tells when they are gone.
func (j *Job) Terminate() {
	j.mu.Lock()
	defer j.mu.Unlock()
	_ = windows.TerminateJobObject(j.handle, 1) // It fails only once the job is closed.
}

// Close releases the job.
func (j *Job) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	handle := j.handle
	j.handle = 0
	return windows.CloseHandle(handle)
}
