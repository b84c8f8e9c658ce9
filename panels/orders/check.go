package orders

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"quay/panels/check"
	"quay/panels/git"
	"quay/term/pty"
)

// Checks are the user's commands, as they stood in Workspace Settings when the order was admitted.
type Checks struct {
	// Setup prepares the fresh checkout, and may be empty.
	Setup    string   `json:"setup,omitempty"`
	Commands []string `json:"commands,omitempty"`
	// Seconds limits each command.
	Seconds int `json:"seconds,omitempty"`
}

// Equal reports whether two sets of checks would run the same.
func (c Checks) Equal(other Checks) bool {
	return c.Setup == other.Setup && c.Seconds == other.Seconds && slices.Equal(c.Commands, other.Commands)
}

// All lists what will run, in order. With nothing to check there is nothing to set up.
func (c Checks) All() []string {
	if c.Setup == "" || len(c.Commands) == 0 {
		return c.Commands
	}
	return append([]string{c.Setup}, c.Commands...)
}

// scratch is the same for each delivery of an order, so that build caches keyed by path stay warm.
func (m *Manager) scratch(o Order) string { return filepath.Join(m.folder, "checks", o.ID) }

// judge runs the checks on a fresh checkout of the delivered commit: in the
// author's worktree, an ignored file or a later edit could decide them. An error
// means that they could not be run, which is not the author's failure.
func (m *Manager) judge(ctx context.Context, o Order) (Verdict, error) {
	verdict := Verdict{Delivery: o.Deliveries, Commit: o.Commit}
	if len(o.Checks.Commands) == 0 {
		verdict.Passed, verdict.Summary = true, "It stays within the allowed paths. The order has no checks."
		return verdict, nil
	}
	// One order at a time: checks share the machine's cores, ports and databases.
	select {
	case m.bench <- struct{}{}:
		defer func() { <-m.bench }()
	case <-ctx.Done():
		return verdict, ctx.Err()
	}
	dir := m.scratch(o)
	pty.EndTagged(pty.CloseGrace, dir)    // what a Quay that was killed left running
	defer git.DropScratch(o.Project, dir) //nolint:errcheck // The next Scratch tries again, and reports it.
	if err := git.Scratch(ctx, o.Project, dir, o.Commit, m.runner.Environment()); err != nil {
		return verdict, err
	}
	env, err := m.runner.CheckEnvironment(dir)
	if err != nil {
		return verdict, err
	}
	place := check.Place{Dir: dir, Env: env, Limit: time.Duration(o.Checks.Seconds) * time.Second, Distrust: m.runner.Distrust}
	for _, text := range o.Checks.All() {
		failure, output, err := place.Run(ctx, text)
		if err != nil || failure != "" {
			verdict.Summary, verdict.Output = fmt.Sprintf("`%s` %s.", text, failure), output
			return verdict, err
		}
	}
	verdict.Passed, verdict.Summary = true, "Every check passed."
	return verdict, nil
}
