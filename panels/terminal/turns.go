package terminal

import (
	"slices"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/turns"
)

// recorded is the panel as the records of turns know it. It needs the lock.
func (p *panel) recorded() turns.Agent {
	return turns.Agent{ID: p.id, Name: p.entry.Name(), Place: p.checkout.Place}
}

// recordBeforeLaunch waits for a record of the checkout, if the program will say when its turns begin.
func (p *panel) recordBeforeLaunch(r *run, options agents.Options) {
	if p.cli.IsAgent() && r.tracker.State().Status != status.Unknown {
		p.mu.Lock()
		agent := p.recorded()
		p.mu.Unlock()
		p.terminals.parts.Turns.Launching(agent, options.Prompt != "")
	}
}

// recordBeforePrompt calls for a record as the user types, and does not wait for it.
func (p *panel) recordBeforePrompt(keys []bus.Keystroke) {
	if slices.ContainsFunc(keys, func(key bus.Keystroke) bool { return key.Effect == bus.Submit }) {
		p.terminals.parts.Turns.Prompting(p.id)
	} else {
		p.terminals.parts.Turns.Typing(p.id)
	}
}
