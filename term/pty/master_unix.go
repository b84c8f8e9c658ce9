//go:build unix

package pty

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"quay/term/awake"
)

const shortagePause = 5 * time.Millisecond

// master is Quay's end of a PTY.
//
// Go's poller watches it only while a read or a write has to sleep. A descriptor that stayed
// in the poller would wake a thread for every 4 KB of a flood, in Quay and in the keeper.
type master struct {
	file *os.File
	// Once waiting is cancelled, a read that finds nothing is the end of the output.
	waiting, open      context.Context
	stopWaiting, close func()
	awake              awake.Budget // the reader's own
}

// newMaster returns a master with a descriptor of its own.
func newMaster(from *os.File) (*master, error) {
	// NewFile gives the poller any descriptor that does not block. So it is shown another,
	// which the master then replaces.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	own, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	m := &master{file: os.NewFile(uintptr(own), from.Name())}
	if err := WithDescriptor(from, func(fd int) error { return errors.Join(unix.SetNonblock(fd, true), unix.Dup2(fd, own)) }); err != nil {
		return nil, errors.Join(err, m.file.Close())
	}
	unix.CloseOnExec(own)
	m.open, m.close = context.WithCancel(context.Background())
	m.waiting, m.stopWaiting = context.WithCancel(m.open)
	return m, nil
}

// WithDescriptor avoids File.Fd, which can make a descriptor blocking for every process that shares it.
// It takes a file and not any syscall.Conn, with which each read of a terminal would allocate.
func WithDescriptor(file *os.File, use func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var failure error
	if raw.Control(func(fd uintptr) { failure = use(int(fd)) }) != nil {
		return os.ErrClosed
	}
	return failure
}

func (m *master) control(use func(fd int) error) error { return WithDescriptor(m.file, use) }

// Read is for one goroutine at a time.
func (m *master) Read(buffer []byte) (int, error) {
	n, err := m.readNow(buffer)
	for ended := false; errors.Is(err, unix.EAGAIN) && !ended; {
		n, err = m.asleep(m.waiting, (*os.File).Read, buffer)
		if ended = errors.Is(err, os.ErrClosed); ended {
			n, err = m.readNow(buffer)
		}
	}
	if n > 0 {
		m.awake.Earn(n)
		return n, nil
	}
	// Linux reports a closed slave as EIO.
	if err == nil || errors.Is(err, unix.EIO) || errors.Is(err, unix.EAGAIN) || errors.Is(err, os.ErrClosed) {
		err = io.EOF
	}
	return 0, err
}

func (m *master) readNow(buffer []byte) (n int, err error) {
	err = m.control(func(fd int) (err error) {
		m.awake.Wait(func() bool { return hasOutput(fd) })
		n, err = readMaster(fd, buffer)
		return err
	})
	return n, err
}

func (m *master) Write(data []byte) (int, error) {
	written, err := m.file.Write(data)
	for errors.Is(err, unix.EAGAIN) {
		var n int
		n, err = m.asleep(m.open, (*os.File).Write, data[written:])
		written += n
	}
	return written, err
}

// asleep reads or writes through a copy that the poller watches, so it holds no thread.
// It fails with os.ErrClosed once until is cancelled.
//
// Running out of descriptors must not end a program or lose its input. With none for the copy,
// it pauses and tries the master itself, which may fail with EAGAIN.
func (m *master) asleep(until context.Context, transfer func(*os.File, []byte) (int, error), data []byte) (int, error) {
	var copied int
	err := m.control(func(fd int) (err error) {
		copied, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		return err
	})
	if err != nil {
		select {
		case <-until.Done():
			return 0, os.ErrClosed
		case <-time.After(shortagePause):
			return transfer(m.file, data)
		}
	}
	watched := os.NewFile(uintptr(copied), m.file.Name())
	defer watched.Close()
	defer context.AfterFunc(until, func() { watched.Close() })()
	return transfer(watched, data)
}

func (m *master) Close() error {
	m.close()
	return m.file.Close()
}
