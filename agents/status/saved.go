package status

import "slices"

// Saved is a Tracker's state, for a later Quay that finds the agent still running.
type Saved struct {
	State        State
	Session      Session
	Reported     Status
	Prompts      []string
	PromptsStale bool
	TurnID       string
	Owner        Owner
	Approvals    Approvals
}

// Save returns the tracker's state.
func (t *Tracker) Save() Saved {
	return Saved{t.state, t.Session(), t.reported, slices.Clone(t.prompts), t.promptsStale, t.turnID, t.owner, t.Approvals}
}

// Tracker goes on from a saved state.
func (s Saved) Tracker() *Tracker {
	return &Tracker{state: s.State, session: s.Session, reported: s.Reported, prompts: s.Prompts, promptsStale: s.PromptsStale, turnID: s.TurnID, owner: s.Owner, Approvals: s.Approvals}
}
