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
	Usage        Usage
	Lacks        []Lack
	// ExpectsPrompt and HoldsRest are about the launch prompt.
	ExpectsPrompt, HoldsRest bool
	Preparing                bool
}

// Save returns the tracker's state.
func (t *Tracker) Save() Saved {
	return Saved{
		State: t.state, Session: t.Session(), Reported: t.reported, Owner: t.Owner, Approvals: t.Approvals,
		Prompts: slices.Clone(t.Pending.Prompts), PromptsStale: t.Pending.Stale, TurnID: t.Pending.TurnID,
		Usage: t.usage, Lacks: t.lacks, ExpectsPrompt: t.launch.pending, HoldsRest: t.launch.holdsRest, Preparing: t.preparing,
	}
}

// Tracker goes on from a saved state.
func (s Saved) Tracker() *Tracker {
	return &Tracker{
		state: s.State, session: s.Session, reported: s.Reported, Owner: s.Owner, Approvals: s.Approvals,
		Pending: Pending{s.Prompts, s.TurnID, s.PromptsStale}, preparing: s.Preparing,
		usage: s.Usage, usageOf: s.Session.ID, lacks: s.Lacks, launch: launchPrompt{pending: s.ExpectsPrompt, holdsRest: s.HoldsRest},
	}
}
