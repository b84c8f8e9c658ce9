package terminal

import (
	"time"

	"quay/term"
	"quay/term/input"
)

// An agent that is given Ctrl+Z puts the terminal back as it found it, and waits for a shell's `fg`.
// There is no shell, so Quay lets it go on. The key is still passed, since some CLIs use it to undo.

const (
	suspendLimit = 10 * time.Second
	suspendStep  = 100 * time.Millisecond
)

func isSuspendKey(event term.InputEvent) bool {
	if event.Kind == term.InputRaw {
		for _, token := range rawToken.FindAllString(event.Text, -1) {
			if token == "\x1a" || token == "\x1b[122;5u" {
				return true
			}
		}
	}
	return event.Kind == term.InputKey && event.Key.Key == 'z' && event.Key.Mods == input.Ctrl
}

// undoSuspend goes on signalling, as a signal that comes before the program waits for it is lost.
func (r *run) undoSuspend() {
	press := r.suspendKeys.Add(1)
	for began := time.Now(); r.isAlive() && time.Since(began) < suspendLimit; time.Sleep(suspendStep) {
		if r.suspendKeys.Load() != press {
			return // A later press has taken over.
		}
		if !r.terminal.Modes().BracketedPaste {
			r.process.Continue()
		}
	}
	if r.isAlive() {
		r.process.Continue() // It may have stopped without a change of mode.
	}
}
