package pty

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
	"unsafe"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/windows"
)

// killTime bounds the wait for a terminated job.
const killTime = 2 * time.Second

type console struct {
	// The pipes are copies, so that the last output can be read after the console is closed.
	input, output *os.File
	job           windows.Handle

	mu     sync.Mutex
	conPTY *xpty.ConPty // nil once closed
}

func (p *Process) start(cmd *exec.Cmd, cols, rows int) (err error) {
	if p.conPTY, err = xpty.NewConPty(cols, rows); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			p.finishOutput()
			_ = p.release() // err says what went wrong first
		}
	}()
	if p.input, err = duplicate(p.conPTY.InPipeWriteFd()); err != nil {
		return err
	}
	if p.output, err = duplicate(p.conPTY.OutPipeReadFd()); err != nil {
		return err
	}
	if p.job, err = newJob(); err != nil {
		return err
	}
	if err = p.conPTY.Start(cmd); err != nil {
		return err
	}
	var failure error
	err = cmd.Process.WithHandle(func(handle uintptr) {
		failure = windows.AssignProcessToJobObject(p.job, windows.Handle(handle))
	})
	return errors.Join(err, failure)
}

func duplicate(handle uintptr) (*os.File, error) {
	var copied windows.Handle
	self := windows.CurrentProcess()
	err := windows.DuplicateHandle(self, windows.Handle(handle), self, &copied, 0, false, windows.DUPLICATE_SAME_ACCESS)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(copied), "conpty"), nil
}

// newJob returns a job object that takes its processes with it, even if Quay crashes.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return job, err
}

func wait(cmd *exec.Cmd) int {
	_ = xpty.WaitProcess(context.Background(), cmd) // the state says how it ended
	return cmd.ProcessState.ExitCode()
}

// finishOutput closes the console, which writes its last output, ends the pipe and sends
// CTRL_CLOSE_EVENT to its programs. It can block until that output has been read.
func (p *Process) finishOutput() {
	p.mu.Lock()
	conPTY := p.conPTY
	p.conPTY = nil
	p.mu.Unlock()
	if conPTY != nil {
		_ = conPTY.Close() // nothing more can be done with it either way
	}
}

func (p *Process) Read(buffer []byte) (int, error) {
	n, err := p.output.Read(buffer)
	if errors.Is(err, os.ErrClosed) {
		err = io.EOF
	}
	return n, err
}

func (p *Process) Write(data []byte) (int, error) { return p.input.Write(data) }

// Resize tells the program of a new size.
func (p *Process) Resize(cols, rows int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.conPTY == nil {
		return os.ErrClosed
	}
	return p.conPTY.Resize(cols, rows)
}

// Busy reports whether the program has started another that still runs:
// Windows has no foreground job.
func (p *Process) Busy() bool { return p.running() > 1 }

// running returns the number of processes in the job.
func (p *Process) running() uint32 {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64
		_      [2]uint32
		active uint32
		_      uint32
	}
	// If it fails the job has been released, and nothing runs.
	_ = windows.QueryInformationJobObject(p.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil)
	return accounts.active
}

// End closes the program's console, terminates what is left of its job after grace,
// and returns when they are gone.
func (p *Process) End(grace time.Duration) {
	go p.finishOutput()
	for began := time.Now(); p.running() > 0 && time.Since(began) < grace+killTime; {
		if time.Since(began) >= grace {
			_ = windows.TerminateJobObject(p.job, 1) // it is tried again until the time is up
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (p *Process) release() error {
	return errors.Join(p.input.Close(), p.output.Close(), windows.CloseHandle(p.job))
}
