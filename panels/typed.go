package panels

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"quay/agents"
	"quay/agents/bus"
)

const (
	// MaxTypedBytes fits in the line that Linux keeps for a shell with no line
	// editor, which would silently cut a longer one.
	MaxTypedBytes = 4000
	// maxSpaces keeps padding from pushing a part of the command out of sight.
	maxSpaces = 40
	// maxShells is how many shells an agent may have opened and the user not closed.
	maxShells = 5

	// A prompt is taken to be drawn once the screen has rested for promptRest.
	// After keys from the user it is userRest, lest their next Return run the command.
	promptRest = 50 * time.Millisecond
	userRest   = time.Second
	// promptPatience is how long Quay waits for a prompt before it says so.
	promptPatience = 3 * time.Second
)

// TypedStage is how far an agent's command has got.
type TypedStage int

// The stages of a typed command.
const (
	// TypedSettled means that there was no command, or the user has dealt with it.
	TypedSettled TypedStage = iota
	TypedWaiting            // for the shell's prompt
	TypedOverdue            // the same, for long enough to offer TypeCommandNow
	TypedAtPrompt
)

// Typed describes a shell that an agent opened.
type Typed struct {
	// By is the name that the agent had. It is empty for any other panel.
	By      string
	Command string
	Stage   TypedStage
}

// typedShell is the state of such a shell, guarded by the workspace's lock.
type typedShell struct {
	Typed
	// userKey is when the user last typed there.
	userKey time.Time
}

// OpenShell opens the user's shell beside the calling agent, without the
// keyboard, and leaves command at its prompt. It blocks until the shell has
// started, but not for the prompt.
//
// No line end is ever sent, so nothing can run until the user presses Return.
func (w *Workspace) OpenShell(caller, command string) (string, error) {
	if err := checkTypable(command); err != nil {
		return "", err
	}
	if strings.TrimSpace(command) == "" {
		command = ""
	}
	from, spec, err := w.reserveShell(caller, command)
	if err != nil {
		return "", err
	}
	id, err := w.NewPanel(spec)
	w.update(func() {
		from.openingShells--
		p := w.panel(id)
		if err != nil || p == nil {
			return
		}
		from.shells = append(from.shells, p)
		w.beginTyping(p, from.name, command)
	})
	return id, err
}

// SuggestCommand is OpenShell for a command that Quay itself offers, such as
// the one that installs an agent. The shell takes the keyboard.
func (w *Workspace) SuggestCommand(dir, name, command string) error {
	if err := checkTypable(command); err != nil {
		return err
	}
	id, err := w.NewPanel(Spec{Kind: agents.Shell, Dir: dir, Name: name, Focus: true})
	w.update(func() {
		if p := w.panel(id); err == nil && p != nil {
			w.beginTyping(p, "Quay", command)
		}
	})
	return err
}

func (w *Workspace) beginTyping(p *panel, by, command string) {
	p.typed.Typed = Typed{By: by, Command: command}
	if command != "" {
		p.typed.Stage = TypedWaiting
		go w.typeAtPrompt(p, p.run)
	}
}

func (w *Workspace) reserveShell(caller, command string) (*panel, Spec, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	from := w.panel(caller)
	if from == nil {
		return nil, Spec{}, errCallerGone
	}
	from.shells = slices.DeleteFunc(from.shells, func(p *panel) bool { return p.closed })
	if len(from.shells)+from.openingShells >= maxShells {
		return nil, Spec{}, fmt.Errorf("You have %d shells open, which is the limit. Ask the user to close one, or give them the command in your reply.", maxShells)
	}
	if err := from.ask(); err != nil {
		return nil, Spec{}, err
	}
	from.openingShells++
	spec := Spec{Kind: agents.Shell, Dir: from.spec.Dir, Variables: from.spec.Variables}
	if command != "" {
		spec.Name = w.unusedName(w.headline(command))
	}
	return from, spec, nil
}

// checkTypable lets through only what the user can read in full at the prompt,
// and what no shell takes as a key of its own.
func checkTypable(command string) error {
	switch {
	case len(command) > MaxTypedBytes:
		return fmt.Errorf("The command has %d bytes and the limit is %d. Write a script and type the line that runs it.", len(command), MaxTypedBytes)
	case strings.ContainsAny(command, "\r\n\v\f\u0085\u2028\u2029"):
		return errors.New("The command must be one line, since a line break would run it. Join its parts with && or ;.")
	case strings.Contains(command, strings.Repeat(" ", maxSpaces+1)):
		return fmt.Errorf("The command has more than %d spaces in a row, which could hide a part of it.", maxSpaces)
	}
	for _, r := range command {
		if unicode.IsControl(r) {
			return fmt.Errorf("The command holds the control character %U, which the shell would take as a key. Use visible characters and plain spaces.", r)
		} else if isHidden(r) || r == utf8.RuneError {
			return fmt.Errorf("The command holds %U, which is invisible or changes how the line reads. Use visible characters and plain spaces.", r)
		}
	}
	return nil
}

// typeAtPrompt types the command once the shell is at its prompt. Any sooner,
// a start-up file that asks a question would take the command as the answer.
func (w *Workspace) typeAtPrompt(p *panel, r *run) {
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
		w.mu.Lock()
		typed := &p.typed
		switch sinceKey := time.Since(typed.userKey); {
		case r.alive.Err() != nil:
			w.setTypedStage(p, TypedSettled)
		case !typed.isWaiting():
		case late:
			w.setTypedStage(p, TypedOverdue)
		case sinceKey < userRest:
			rested.Reset(userRest - sinceKey)
		case atEmptyPrompt(r, !typed.userKey.IsZero()):
			w.typeCommand(p)
		}
		waiting = typed.isWaiting()
		w.mu.Unlock()
	}
}

func (t Typed) isWaiting() bool { return t.Stage == TypedWaiting || t.Stage == TypedOverdue }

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

func (w *Workspace) typeCommand(p *panel) {
	text := p.typed.Command
	if p.run.terminal.Modes().BracketedPaste {
		// As a paste it triggers no key binding or abbreviation.
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	if p.run.terminal.Send([]byte(text)) == nil {
		w.setTypedStage(p, TypedAtPrompt)
	}
}

func (w *Workspace) setTypedStage(p *panel, stage TypedStage) {
	p.typed.Stage = stage
	w.changed()
}

// TypeCommandNow is the user's word that a shell is at a prompt which Quay does
// not recognise.
func (w *Workspace) TypeCommandNow(id string) {
	w.update(func() {
		if p := w.panel(id); p != nil && p.typed.isWaiting() {
			w.typeCommand(p)
		}
	})
}

// DropTypedCommand keeps a waiting command from being typed.
func (w *Workspace) DropTypedCommand(id string) {
	w.update(func() {
		if p := w.panel(id); p != nil {
			p.typed.Stage = TypedSettled
		}
	})
}

// userTyped follows the user's keys in a terminal that is not an agent's.
func (w *Workspace) userTyped(p *panel, keys []bus.Keystroke) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p.typed.userKey = time.Now()
	for _, key := range keys {
		if key.Effect == bus.Submit {
			p.edits.expect()
		}
		if p.typed.Stage == TypedAtPrompt && (key.Effect == bus.Submit || key.Effect == bus.Cancel) {
			w.setTypedStage(p, TypedSettled)
		}
	}
}
