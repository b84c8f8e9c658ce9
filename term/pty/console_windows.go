package pty

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/windows"

	"quay/term/pty/job"
)

// killTime bounds the wait for a terminated job.
const killTime = 2 * time.Second

var (
	resumeProcess  = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")
	setCtrlHandler = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler")
)

type console struct {
	// The pipes are copies, so that the last output can be read after the console is closed.
	input, output *os.File
	job           *job.Job

	mu     sync.Mutex
	conPTY *xpty.ConPty // nil once closed
}

func (p *Process) start(cmd *exec.Cmd, cols, rows int) (err error) {
	if p.job, err = job.NewFatal(); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			// With the pipes closed first, the console does not wait for a reader.
			_ = p.release() // err says what went wrong first
			p.finishOutput()
		}
	}()
	if p.conPTY, err = xpty.NewConPty(cols, rows); err != nil {
		return err
	}
	if p.input, err = duplicate(p.conPTY.InPipeWriteFd()); err != nil {
		return err
	}
	if p.output, err = duplicate(p.conPTY.OutPipeReadFd()); err != nil {
		return err
	}
	return p.spawn(cmd)
}

// spawn holds the program still until it is in the job, so that no child of its escapes.
// xpty's own Start could not, and never closes the handle that it is given.
func (p *Process) spawn(cmd *exec.Cmd) error {
	// Whatever started Quay may have told it to ignore Ctrl+C, which its programs would inherit.
	_, _, _ = setCtrlHandler.Call(0, 0)
	suspended := &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}
	pid, handle, err := p.conPTY.Spawn(cmd.Path, cmd.Args, &syscall.ProcAttr{Dir: cmd.Dir, Env: cmd.Env, Sys: suspended})
	if err != nil {
		return err
	}
	defer windows.CloseHandle(windows.Handle(handle)) //nolint:errcheck // it is open
	if err = p.job.Add(pid); err == nil {
		cmd.Process, err = os.FindProcess(pid)
	}
	if err != nil {
		return errors.Join(err, windows.TerminateProcess(windows.Handle(handle), 1))
	}
	if status, _, _ := resumeProcess.Call(handle); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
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
func (p *Process) Busy() bool { return p.job.Running() > 1 }

// End closes the program's console, terminates what is left of its job after grace,
// and returns when they are gone.
func (p *Process) End(grace time.Duration) {
	go p.finishOutput()
	for began := time.Now(); p.job.Running() > 0 && time.Since(began) < grace+killTime; {
		if time.Since(began) >= grace {
			p.job.Terminate()
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (p *Process) release() error {
	return errors.Join(p.job.Close(), p.input.Close(), p.output.Close())
}
