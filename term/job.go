package term

import "quay/term/input"

// jobWatcher is a PTY that can tell whether its first process, the shell, had given
// the terminal to a job when the latest output came. Windows has no foreground job.
type jobWatcher interface{ JobWrote() bool }

// jobModes undoes what a shell's job asked for if the job is killed before it can.
type jobModes struct {
	watcher jobWatcher
	before  requests // what the shell itself had asked for
	changed bool     // a job has asked for something else since
}

func watchJobs(t *Terminal, pty PTY) jobModes {
	var j jobModes
	j.watcher, _ = pty.(jobWatcher)
	j.noteChanges(t) // After a restart, what was restored may be a job's.
	return j
}

// undoIfGone runs before output is parsed, since that output may be the shell's own requests.
func (j *jobModes) undoIfGone(t *Terminal) {
	if j.changed && !j.watcher.JobWrote() {
		j.changed = false
		t.locked(func() {
			t.e.undoRequests(j.before)
			t.outdateFollowers()
		})
	}
}

func (j *jobModes) noteChanges(t *Terminal) {
	if j.watcher == nil || j.changed {
		return
	}
	if now := t.requested(); now != j.before {
		if j.changed = j.watcher.JobWrote(); !j.changed {
			j.before = now
		}
	}
}

// requests are the modes that turn keys and the mouse into junk for any other program.
type requests struct {
	input.Modes
	mainKitty, altKitty input.KittyFlags
	cursorHidden        bool
}

func (t *Terminal) requested() requests {
	t.mu.Lock()
	defer t.unlock()
	return requests{t.e.modes.Modes, t.e.main.flags, t.e.alt.flags, !t.e.modes.cursorVisible}
}

// undoRequests turns off each mode that differs from before. It turns none back on:
// a shell drops its own just before it starts a job, and asks again at its next prompt.
func (e *emulator) undoRequests(before requests) {
	m := &e.modes
	undo(&m.AppCursor, before.AppCursor)
	undo(&m.AppKeypad, before.AppKeypad)
	undo(&m.BracketedPaste, before.BracketedPaste)
	undo(&m.FocusReports, before.FocusReports)
	undo(&m.SchemeReports, before.SchemeReports)
	undo(&m.ModifyOtherKeys, before.ModifyOtherKeys)
	undo(&m.Mouse, before.Mouse)
	undo(&m.MouseFormat, before.MouseFormat)
	m.cursorVisible, m.synchronized = m.cursorVisible || !before.cursorHidden, false
	if e.main.flags != before.mainKitty {
		e.main.flags, e.main.kitty = 0, nil
	}
	if e.alt.flags != before.altKitty {
		e.alt.flags, e.alt.kitty = 0, nil
	}
}

func undo[T comparable](mode *T, before T) {
	if *mode != before {
		*mode = *new(T)
	}
}
