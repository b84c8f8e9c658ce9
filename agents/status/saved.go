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
	return Saved{t.state, t.Session(), t.reported, slices.Clone(t.Pending.Prompts), t.Pending.Stale, t.Pending.TurnID, t.Owner, t.Approvals}
}

// Tracker goes on from a saved state.
func (s Saved) Tracker() *Tracker {
	return &Tracker{state: s.State, session: s.Session, reported: s.Reported, Pending: Pending{s.Prompts, s.TurnID, s.PromptsStale}, Owner: s.Owner, Approvals: s.Approvals}
}
