package terminal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"quay/agents"
	"quay/assets/safetext"
	"quay/panels/api"
	"quay/panels/feature"
)

const (
	// maxTypedBytes fits in the line that Linux keeps for a shell with no line
	// editor, which would silently cut a longer one.
	maxTypedBytes = 4000
	// maxSpaces keeps padding from pushing a part of the command out of sight.
	maxSpaces = 40
	// maxShells is how many shells an agent may have opened and the user not closed.
	maxShells = 5
)

// openedShells are the ids of those that one agent opened. The lock is held while it opens another.
type openedShells struct {
	sync.Mutex
	ids []string
}

// shells implements api.AgentShells.
type shells struct {
	terminals *Terminals
	id        string
}

// Shells returns the way in which the agent in that panel opens them.
func (t *Terminals) Shells(id string) api.AgentShells { return shells{t, id} }

func (s shells) Open(command string) (string, error) {
	if err := checkTypable(command); err != nil {
		return "", err
	}
	t, from := s.terminals, s.terminals.panel(s.id)
	if from == nil {
		return "", api.ErrCallerGone
	}
	opened := &from.shells
	opened.Lock()
	defer opened.Unlock()
	if opened.ids = slices.DeleteFunc(opened.ids, func(id string) bool { return t.panel(id) == nil }); len(opened.ids) >= maxShells {
		return "", fmt.Errorf("You have %d shells open, which is the limit. Ask the user to close one, or give them the command in your reply.", maxShells)
	}
	if err := t.workspace.Attention.Ask(s.id); err != nil {
		return "", err
	}
	spec := t.workspace.SpecBeside(s.id)
	if strings.TrimSpace(command) == "" {
		command = ""
	} else {
		spec.Name = t.workspace.UnusedName(t.workspace.Headline(command))
	}
	id, err := t.openShell(spec, from.entry.Name(), command)
	if err == nil {
		opened.ids = append(opened.ids, id)
		did := "typed a command"
		if command == "" {
			did = "opened a shell"
		}
		t.workspace.Announce(from.entry.Name(), did, id)
	}
	return id, err
}

// SuggestCommand implements api.Terminals.
func (t *Terminals) SuggestCommand(dir, name, command string) error {
	if err := checkTypable(command); err != nil {
		return err
	}
	_, err := t.openShell(api.Spec{Dir: dir, Name: name, Focus: true}, "Quay", command)
	return err
}

func (t *Terminals) openShell(spec api.Spec, by, command string) (string, error) {
	spec.Kind = agents.Shell
	id, err := t.workspace.Start(feature.Request{Spec: spec})
	if p := t.panel(id); err == nil && p != nil {
		p.typist.begin(p.currentRun(), by, command)
	}
	return id, err
}

// TypeCommandNow implements api.Terminals.
func (t *Terminals) TypeCommandNow(id string) {
	if p := t.panel(id); p != nil {
		p.typist.typeNow(p.currentRun())
	}
}

// DropTypedCommand implements api.Terminals.
func (t *Terminals) DropTypedCommand(id string) {
	if p := t.panel(id); p != nil {
		p.typist.drop()
	}
}

// checkTypable lets through only what the user can read in full at the prompt,
// and what no shell takes as a key of its own.
func checkTypable(command string) error {
	switch {
	case len(command) > maxTypedBytes:
		return fmt.Errorf("The command has %d bytes and the limit is %d. Write a script and type the line that runs it.", len(command), maxTypedBytes)
	case strings.ContainsAny(command, "\r\n\v\f\u0085\u2028\u2029"):
		return errors.New("The command must be one line, since a line break would run it. Join its parts with && or ;.")
	case strings.Contains(command, strings.Repeat(" ", maxSpaces+1)):
		return fmt.Errorf("The command has more than %d spaces in a row, which could hide a part of it.", maxSpaces)
	}
	for _, r := range command {
		if unicode.IsControl(r) {
			return fmt.Errorf("The command holds the control character %U, which the shell would take as a key. Use visible characters and plain spaces.", r)
		} else if safetext.IsHidden(r) || r == utf8.RuneError {
			return fmt.Errorf("The command holds %U, which is invisible or changes how the line reads. Use visible characters and plain spaces.", r)
		}
	}
	return nil
}
