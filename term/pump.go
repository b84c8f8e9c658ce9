package term

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
)

// PTY is the terminal's end of a pseudo-terminal.
type PTY interface {
	io.ReadWriter
	Resize(cols, rows int) error
}

// readBytes is several times what Linux gives in one read, for the systems that give more.
const readBytes = 16 << 10

// Run connects the terminal to a program until the program's output ends, and then returns nil.
// A panic in the emulator costs the text but not the program; one in a callback is returned.
// The caller closes the PTY.
func (t *Terminal) Run(pty PTY) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the terminal failed on this program's output, which is a bug in Quay: %v\n%s", fault, debug.Stack())
		}
	}()
	t.queue.open(pty)
	defer t.disconnect()
	t.update(func() {
		t.size.pty, t.size.told = pty, dimensions{}
		t.settleSize()
	})
	job := watchJobs(t, pty)
	buffer := make([]byte, readBytes)
	for {
		n, err := pty.Read(buffer)
		job.undoIfGone(t)
		_, _ = t.Write(buffer[:n])
		job.noteChanges(t)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the program's output could not be read: %w", err)
		}
	}
}

// disconnect leaves a terminal that the user can still scroll and select in.
func (t *Terminal) disconnect() {
	t.queue.close()
	t.update(func() {
		t.size.pty = nil
		t.e.undoRequests(requests{})
		t.e.modes.cursorVisible = false
		t.outdateFollowers()
	})
}
