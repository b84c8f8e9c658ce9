package terminal

import (
	"fmt"
	"strings"
	"time"

	"quay/agents/status"
)

// wakePatience is how long keys wait for an agent that they woke.
const wakePatience = 30 * time.Second

// Read implements api.Keyboard.
func (t *Terminals) Read(reference string, history bool) ([]string, error) {
	p, err := t.find(reference)
	if err != nil {
		return nil, err
	}
	r := p.currentRun()
	if !r.isAlive() {
		r.over.Wait() // Its text may still be on its way from the disk.
	}
	var rows []string
	if history {
		rows = r.terminal.History()
	}
	rows = append(rows, r.terminal.Screen()...)
	for len(rows) > 0 && strings.TrimSpace(rows[len(rows)-1]) == "" {
		rows = rows[:len(rows)-1]
	}
	return rows, nil
}

// Type implements api.Keyboard.
func (t *Terminals) Type(reference string, keys []byte) (note string, err error) {
	p, err := t.find(reference)
	if err != nil {
		return "", err
	}
	if t.StartIfDormant(p.id) && p.cli.IsAgent() {
		t.awaitReady(p.id)
	}
	p.mu.Lock()
	state, r := p.state, p.run
	p.mu.Unlock()
	switch state.Status {
	case status.Waiting:
		return "", fmt.Errorf("%s is waiting for the user (%s), so nothing was typed. Answer it in the window.", p.entry.Name(), state.Reason)
	case status.Exited:
		return "", fmt.Errorf("%s has exited, so nothing was typed.", p.entry.Name())
	}
	if err = r.terminal.Type(keys); err == nil && r.mailbox != nil && r.mailbox.KeepsKeys() {
		note = keptKeysNote(p.entry.Name()) + " Keys with no text, such as arrows, may be dropped."
	}
	return note, err
}

func keptKeysNote(name string) string {
	return name + " is not taking text yet. Quay keeps what was typed, and enters it when it does."
}

// awaitReady waits for an agent that was just woken, which would lose keys until then.
func (t *Terminals) awaitReady(id string) {
	changes, cancel := t.workspace.Feed.Subscribe()
	defer cancel()
	for patience := time.After(wakePatience); ; {
		if p := t.workspace.Snapshot().Panel(id); p == nil || p.Status != status.Starting {
			return
		}
		select {
		case <-changes:
		case <-patience:
			return
		}
	}
}
