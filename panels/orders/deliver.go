package orders

import (
	"context"
	"fmt"
	"strings"

	"quay/panels/git"
)

// Deliver commits an order's work and has it checked. by is the calling panel,
// or "" for the user. An error means that nothing was delivered, and costs no correction.
func (m *Manager) Deliver(id, by string) (Order, error) {
	defer m.Advance()
	o, done, err := m.takeTurn(id)
	defer done()
	switch {
	case err != nil:
		return o, err
	case by != "" && by != o.Author.Panel:
		return o, fmt.Errorf("Only the author of %s may deliver it, and you are not its author.", o.ID)
	case o.State == Checking:
		return o, fmt.Errorf("%s is being checked already. The verdict goes to its author as a message.", o.ID)
	case o.State != Working && o.State != Passed && (by != "" || o.State != Failed || o.Worktree == ""):
		return o, fmt.Errorf("%s is %s, so it takes no delivery. What happens next is for the user to decide.", o.ID, o.State)
	}
	staged, err := git.Stage(m.open, o.Project, o.Worktree, o.Branch, o.Base, m.runner.Environment())
	if err != nil {
		return o, fmt.Errorf("Nothing was delivered: %s", sentence(err))
	}
	if len(staged.Paths) == 0 {
		return o, fmt.Errorf("Nothing was delivered: %s does not differ from %s. Make the changes in that folder.", o.Worktree, o.Base)
	}
	// Refused work is not committed: undoing it later would leave it in the history.
	if refusals := o.Paths.refuse(staged); len(refusals) > 0 {
		return m.change(id, func(o *Order) error {
			o.Deliveries++
			o.conclude(refusal(*o, refusals))
			return nil
		})
	}
	commit, err := staged.Commit(fmt.Sprintf("%s\n\nWork order %s, delivery %d.", o.Title, o.ID, o.Deliveries+1))
	if err != nil {
		return o, fmt.Errorf("Nothing was delivered: %s", sentence(err))
	}
	return m.change(id, func(o *Order) error {
		o.State, o.Commit, o.Deliveries, o.Note = Checking, commit, o.Deliveries+1, ""
		return nil
	})
}

func refusal(o Order, refusals []string) Verdict {
	const listed = 30
	if len(refusals) > listed {
		refusals = append(refusals[:listed], fmt.Sprintf("and %d more", len(refusals)-listed))
	}
	return Verdict{
		Delivery: o.Deliveries, Output: strings.Join(refusals, "\n"),
		Summary: fmt.Sprintf("It has changes outside the allowed paths (%s), so it was neither committed nor checked.", strings.Join(o.Paths, ", ")),
	}
}

func (m *Manager) check(ctx context.Context, delivered Order) {
	verdict, err := m.judge(ctx, delivered)
	o, done, _ := m.takeTurn(delivered.ID)
	saved := ctx.Err() == nil && o.State == Checking && m.record(o.ID, func(o *Order) {
		if err == nil {
			o.conclude(verdict)
			return
		}
		o.State, o.Note = Failed, "Its checks could not be run: "+sentence(err)
		o.Author.Unsent = fmt.Sprintf("%s: %s Stop working on it: the user has been asked what to do.", o.ID, o.Note)
	})
	m.mu.Lock()
	m.checking[o.ID]()
	delete(m.checking, o.ID)
	m.mu.Unlock()
	if done(); saved {
		m.Advance()
	}
}

func (o *Order) conclude(verdict Verdict) {
	o.Verdict, o.Note = &verdict, ""
	switch o.Failures++; {
	case verdict.Passed:
		o.State, o.Failures = Passed, 0
	case o.Failures > o.MaxCorrections:
		o.State = Failed
	default:
		o.State = Working
	}
	o.Author.Unsent = verdictMessage(*o)
}
