package term

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"quay/term/input"
)

// PTY is the terminal's end of a pseudo-terminal.
type PTY interface {
	io.ReadWriter
	Resize(cols, rows int) error
}

// jobWatcher is a PTY that can tell whether its first process, the shell, has
// given the terminal to a job.
type jobWatcher interface{ Busy() bool }

// readBytes is several times what Linux gives in one read, for the systems that give more.
const readBytes = 16 << 10

// Run connects the terminal to a program until the program's output ends, and then returns nil.
// A fault in the emulator is returned as an error, so that it harms no other terminal.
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
	job := jobModes{before: t.requested()}
	job.watcher, _ = pty.(jobWatcher)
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
		t.e.restore(requests{modes: defaultModes().Modes})
	})
}

// requests are the modes that turn keys and the mouse into junk for any other program.
type requests struct {
	modes           input.Modes
	mainKitty       input.KittyFlags
	altKitty        input.KittyFlags
	mainKittyPushes int
	cursorVisible   bool
}

func (t *Terminal) requested() requests {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.e
	return requests{e.modes.Modes, e.main.flags, e.alt.flags, len(e.main.kitty), e.modes.cursorVisible}
}

func (e *emulator) restore(r requests) {
	e.modes.Modes, e.modes.cursorVisible, e.modes.synchronized = r.modes, r.cursorVisible, false
	e.main.flags, e.main.kitty = r.mainKitty, e.main.kitty[:min(len(e.main.kitty), r.mainKittyPushes)]
	e.alt.flags, e.alt.kitty = r.altKitty, nil
}

// jobModes undoes what a shell's job asked for if the job is killed before it can.
type jobModes struct {
	watcher jobWatcher
	before  requests // what the shell itself had asked for
	changed bool     // a job has asked for something else since
}

// undoIfGone runs before output is parsed, since that output may be the shell's own requests.
func (j *jobModes) undoIfGone(t *Terminal) {
	if j.changed && !j.watcher.Busy() {
		j.changed = false
		t.locked(func() { t.e.restore(j.before) })
	}
}

func (j *jobModes) noteChanges(t *Terminal) {
	if j.watcher == nil || j.changed {
		return
	}
	now := t.requested()
	if now == j.before {
		return
	}
	if j.changed = j.watcher.Busy(); !j.changed {
		j.before = now
		return
	}
	// A shell turns its modes off just before it starts a job, and that may be read late.
	j.before.modes.BracketedPaste, j.before.modes.AppCursor, j.before.modes.AppKeypad = false, false, false
	j.before.modes.ModifyOtherKeys, j.before.mainKitty = 0, 0
}
