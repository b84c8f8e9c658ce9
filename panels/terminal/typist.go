package terminal

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"quay/agents/bus"
	"quay/panels/api"
)

const (
	// A prompt is taken to be drawn once the screen has rested for promptRest.
	// After keys from the user it is userRest, lest their next Return run the command.
	promptRest = 50 * time.Millisecond
	userRest   = time.Second
	// promptPatience is how long Quay waits for a prompt before it says so.
	promptPatience = 3 * time.Second
)

// typist leaves a command at a shell's prompt. It sends a line end only after one of Quay's own, given to run.
type typist struct {
	changed func()

	// mu is taken before a terminal's lock.
	mu    sync.Mutex
	typed api.Typed
	// userKey is when the user last typed in the shell.
	userKey time.Time
	// enters is set if the command is to be run too.
	enters bool
}

func (t *typist) state() api.Typed {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.typed
}

func (t *typist) setStage(stage api.TypedStage) {
	t.typed.Stage = stage
	t.changed()
}

func (t *typist) isWaiting() bool {
	return t.typed.Stage == api.TypedWaiting || t.typed.Stage == api.TypedOverdue
}

func (t *typist) begin(r *run, by, command string) {
	defer t.changed()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.typed = (api.Typed{By: by, Command: command}); command != "" {
		t.typed.Stage = api.TypedWaiting
		go t.typeAtPrompt(r)
	}
}

// run enters a command at a new shell's first prompt. If the user types first, it is left for them to enter.
func (t *typist) run(r *run, command string) {
	t.mu.Lock()
	t.enters, t.userKey = true, time.Time{}
	t.mu.Unlock()
	t.begin(r, "Quay", command)
}

// typeAtPrompt types the command once the shell is at its prompt. Any sooner,
// a start-up file that asks a question would take the command as the answer.
func (t *typist) typeAtPrompt(r *run) {
	rested := time.NewTimer(promptRest)
	defer r.terminal.Watch(func() { rested.Reset(promptRest) })()
	overdue := time.After(promptPatience)
	for waiting := true; waiting; {
		late := false
		select {
		case <-r.alive.Done():
		case <-overdue:
			late = true
		case <-rested.C:
		}
		t.mu.Lock()
		switch sinceKey := time.Since(t.userKey); {
		case !r.isAlive():
			t.setStage(api.TypedSettled)
		case !t.isWaiting():
		case late:
			t.setStage(api.TypedOverdue)
		case sinceKey < userRest:
			rested.Reset(userRest - sinceKey)
		case atEmptyPrompt(r, !t.userKey.IsZero()):
			t.send(r)
		}
		waiting = t.isWaiting()
		t.mu.Unlock()
	}
}

// atEmptyPrompt judges a screen that has rested.
func atEmptyPrompt(r *run, userTyped bool) bool {
	modes := r.terminal.Modes()
	// A start-up file may have started a multiplexer, and so another program's prompt.
	if modes.AltScreen || r.process.Busy() {
		return false
	}
	// A line editor asks for bracketed pastes just while it reads a command.
	if modes.BracketedPaste && !userTyped {
		return true
	}
	signs := "$#%>❯»➜λ"
	if !modes.BracketedPaste {
		switch filepath.Base(r.command.Path) {
		case "zsh", "fish":
			return false // They always ask.
		case "bash":
			signs = "$#" // It asks from 5.1 on, so this is as likely to be a question.
		}
	}
	// Otherwise the cursor must stand just after what ends a prompt.
	cursor, screen := r.terminal.Cursor(), r.terminal.Screen()
	row := []rune(screen[min(cursor.Row, len(screen)-1)])
	return cursor.Col >= 2 && cursor.Col-2 < len(row) && strings.ContainsRune(signs, row[cursor.Col-2]) &&
		(cursor.Col > len(row) || row[cursor.Col-1] == ' ')
}

func (t *typist) send(r *run) {
	text := t.typed.Command
	if r.terminal.Modes().BracketedPaste {
		// As a paste it triggers no key binding or abbreviation.
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	stage := api.TypedAtPrompt
	if t.enters && t.userKey.IsZero() {
		text, stage, t.typed = text+"\r", api.TypedSettled, api.Typed{}
	}
	if t.enters = false; r.terminal.Send([]byte(text)) == nil {
		t.setStage(stage)
	}
}

func (t *typist) typeNow(r *run) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.isWaiting() {
		t.send(r)
	}
}

func (t *typist) drop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.setStage(api.TypedSettled)
}

// userTyped follows the user's keys, and reports whether they submitted a line.
func (t *typist) userTyped(keys []bus.Keystroke) (submitted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.userKey = time.Now()
	for _, key := range keys {
		submitted = submitted || key.Effect == bus.Submit
		if t.typed.Stage == api.TypedAtPrompt && (key.Effect == bus.Submit || key.Effect == bus.Cancel) {
			t.setStage(api.TypedSettled)
		}
	}
	return submitted
}
