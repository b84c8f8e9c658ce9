package panels

import (
	"context"
	"errors"
	"slices"

	"quay/agents/status"
)

// Approval is a request of an agent's that the user can answer in Quay.
type Approval struct {
	ID int
	status.Request
}

type approval struct {
	Approval
	// key is how the CLI refers to the request when it is settled elsewhere.
	key string
	// decided has room for the one decision, which is sent as the approval
	// leaves its panel. Undecided leaves the matter to the CLI's own dialog.
	decided chan status.Decision
}

func (w *Workspace) ask(p *panel, request status.Request, key string) *approval {
	w.serial++
	a := &approval{Approval: Approval{w.serial, request}, key: key, decided: make(chan status.Decision, 1)}
	p.approvals = append(p.approvals, a)
	w.changed()
	return a
}

// awaitDecision blocks. Silence never allows.
func (w *Workspace) awaitDecision(ctx context.Context, p *panel, a *approval) status.Decision {
	select {
	case decision := <-a.decided:
		return decision
	case <-ctx.Done():
		w.update(func() { w.withdrawApprovals(p, func(other *approval) bool { return other == a }) })
		return status.Undecided
	}
}

func (w *Workspace) withdrawApprovals(p *panel, matches func(*approval) bool) {
	p.approvals = slices.DeleteFunc(p.approvals, func(a *approval) bool {
		if !matches(a) {
			return false
		}
		a.decided <- status.Undecided
		w.changed()
		return true
	})
}

// Decide answers an approval on the user's behalf. Only the window may call it.
func (w *Workspace) Decide(id int, decision status.Decision) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for p := range w.allPanels {
		i := slices.IndexFunc(p.approvals, func(a *approval) bool { return a.ID == id })
		if i < 0 {
			continue
		}
		if decision == status.AllowAlways && p.approvals[i].Always == "" {
			return errors.New("This request can only be allowed once.")
		}
		p.approvals[i].decided <- decision
		if p.approvals = slices.Delete(p.approvals, i, i+1); len(p.approvals) == 0 {
			p.run.tracker.ApprovalSettled()
			w.observe(p)
		}
		w.changed()
		return nil
	}
	return errors.New("That request has already been answered.")
}
