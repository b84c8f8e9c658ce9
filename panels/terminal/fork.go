package terminal

import (
	"errors"
	"fmt"

	"quay/agents"
	"quay/panels/folder"
)

// fork has options go on from a copy of the conversation of the agent with that id, unless that is "".
func (t *Terminals) fork(options *agents.Options, id string) error {
	if id == "" {
		return nil
	}
	from := t.panel(id)
	if from == nil {
		return errors.New("The agent that was to be forked has been closed.")
	}
	from.mu.Lock()
	options.Resume, options.LeftBehind, options.Fork, options.Moved = from.state.SessionID, from.transcript.of(from.state), true, true
	running := from.run
	from.mu.Unlock()
	if from.cli.Resume.ForksLive && options.Resume != "" {
		forker, can := running.driver.(agents.Forker)
		if !can || !running.isAlive() {
			return fmt.Errorf("%s copies a conversation only while it runs. Resume %s, and fork it then.", from.cli.Title, from.entry.Name())
		}
		copied, err := forker.Fork(running.alive, options.Resume, options.Dir)
		if err != nil {
			return fmt.Errorf("%s could not copy the conversation of %s: %w.", from.cli.Title, from.entry.Name(), err)
		}
		options.Resume, options.Fork = copied, false
		return nil
	}
	// Some CLIs would begin a new conversation without a word.
	if file := options.LeftBehind; options.Resume == "" || file == "" && from.cli.Resume.Fork == nil || file != "" && folder.IsGone(file) {
		return fmt.Errorf("Quay has no record of the conversation of %s, so it cannot be forked.", from.entry.Name())
	}
	return nil
}
