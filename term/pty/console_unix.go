//go:build unix

package pty

import (
	"errors"
	"io"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/charmbracelet/x/xpty"
	"golang.org/x/sys/unix"
)

// After the program exits, something that it left running may keep the terminal open.
// The output then counts as ended once lingerTime has passed and nothing waits to be
// read, or after lingerBytes more.
const (
	lingerTime  = 100 * time.Millisecond
	lingerBytes = 1 << 20
)

type console struct {
	master    *master
	slaveName string
	lingered  atomic.Int64 // bytes read since the exit
}

func (p *Process) start(cmd *exec.Cmd, cols, rows int) error {
	pair, err := xpty.NewUnixPty(cols, rows)
	if err != nil {
		return err
	}
	// Only the program may hold the slave, or its exit would not end the output.
	defer pair.Close()
	p.slaveName = pair.SlaveName()
	if p.master, err = newMaster(pair.Master()); err != nil {
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err = p.master.control(setUTF8); err == nil {
		err = pair.Start(cmd)
	}
	if err != nil {
		return errors.Join(err, p.master.Close())
	}
	return nil
}

// setUTF8 makes the kernel's line editing erase whole characters.
func setUTF8(fd int) error {
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return err
	}
	settings.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(fd, setTermios, settings)
}

func wait(cmd *exec.Cmd) int {
	_ = cmd.Wait() // the state says how it ended
	if cmd.ProcessState == nil {
		return UnknownExit
	}
	return ExitCode(cmd.ProcessState.Sys().(syscall.WaitStatus))
}

// ExitCode is what Wait gives for a program that ended with this status.
func ExitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// finishOutput wakes a Read that began before the exit.
func (p *Process) finishOutput() { time.AfterFunc(lingerTime, p.master.stopWaiting) }

func (p *Process) Read(buffer []byte) (int, error) {
	if p.lingered.Load() > lingerBytes {
		return 0, io.EOF
	}
	n, err := p.master.Read(buffer)
	if n > 0 && p.exited() {
		p.lingered.Add(int64(n))
	}
	return n, err
}

func (p *Process) Write(data []byte) (int, error) { return p.master.Write(data) }

// Resize tells the program of a new size.
func (p *Process) Resize(cols, rows int) error {
	return p.master.control(func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
	})
}

// Busy reports whether the program, a shell, has given the terminal to a job.
func (p *Process) Busy() bool {
	var group int
	err := p.master.control(func(fd int) (err error) {
		group, err = unix.IoctlGetInt(fd, unix.TIOCGPGRP)
		return err
	})
	return err == nil && group > 0 && group != p.pid
}

// JobWrote reports whether a job had the terminal when the last Read's output was read.
// It is to be asked straight after.
func (p *Process) JobWrote() bool { return p.Busy() }

// DiscardInput drops what the program has not read, as the kernel would on seeing Ctrl+C.
// It drops nothing if the program reads Ctrl+C as a key: it might lose the end of a paste.
func (p *Process) DiscardInput() error {
	return p.withSlave(func(fd int) error {
		if !keysSignal(fd) {
			return nil
		}
		return flushInput(fd)
	})
}

// keysSignal reports whether the kernel turns keys such as Ctrl+C into signals.
func keysSignal(fd int) bool {
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	return err == nil && settings.Lflag&unix.ISIG != 0
}

// HasUnreadInput reports whether a read of the program's would return at once. Unlike FIONREAD,
// a poll counts what Linux has yet to pass on to the terminal's own buffer. It is false
// where keys are signals, which must reach a program that has stopped reading.
func (p *Process) HasUnreadInput() (unread bool) {
	_ = p.withSlave(func(fd int) error { // With no answer, input is not held back.
		if keysSignal(fd) {
			return nil
		}
		asked := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, err := unix.Poll(asked, 0)
		unread = errors.Is(err, unix.EINTR) || asked[0].Revents == unix.POLLIN
		return err
	})
	return unread
}

// withSlave opens the program's end for a moment. Kept open, it would hide the end of the output.
func (p *Process) withSlave(use func(fd int) error) error {
	fd, err := unix.Open(p.slaveName, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	return errors.Join(use(fd), unix.Close(fd))
}

func (p *Process) release() error { return p.master.Close() }
