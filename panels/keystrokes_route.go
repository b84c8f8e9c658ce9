package panels

import (
	"quay/term"
)

// takeInput tells a panel of the user's input to one of its terminals.
func (w *Workspace) takeInput(p *panel, r *run, input term.InputEvent) {
	keys := keystrokes(input)
	if r.mailbox != nil {
		before := r.mailbox.Draft()
		if r.mailbox.Keys(input.Queue, input.HeldSince, keys...) {
			input.Withhold()
		}
		if r.mailbox.Draft() != before {
			w.changed()
		}
		return
	}
	w.userTyped(p, keys)
	// A restored agent's pane shows its old terminal until it has been started again.
	w.mu.Lock()
	defer w.mu.Unlock()
	if p.dormant {
		p.early.Take(keys...)
	} else if p.isRunning() && p.run.mailbox != nil {
		p.run.mailbox.TypeEarly(keys...)
	}
}
