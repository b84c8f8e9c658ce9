package orders

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/panels/git"
	"quay/term"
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

// unattended tells test runners not to watch, page or colour.
var unattended = []string{"CI=true", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0"}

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
	for _, text := range o.Checks.All() {
		failure, output, err := m.run(ctx, o, dir, text)
		if err != nil || failure != "" {
			verdict.Summary, verdict.Output = fmt.Sprintf("`%s` %s.", text, failure), output
			return verdict, err
		}
	}
	verdict.Passed, verdict.Summary = true, "Every check passed."
	return verdict, nil
}

// run runs one command on a terminal of its own, whose whole process tree can be
// ended, and which turns progress bars and colours into plain rows.
func (m *Manager) run(ctx context.Context, o Order, dir, text string) (failure, output string, err error) {
	const columns, rows, keptRows = 400, 40, 200
	env, err := m.runner.CheckEnvironment(dir)
	if err != nil {
		return "", "", err
	}
	command, err := shellCommand(text)
	if err != nil {
		return "", "", err
	}
	command.Dir, command.Tag, command.Env = dir, dir, slices.Concat(env, unattended)
	process, err := pty.Start(command, columns, rows)
	if err != nil {
		return "", "", err
	}
	m.runner.Distrust(process.Pid())
	screen, drained := term.New(term.Options{Cols: columns, Rows: rows, HistoryLines: keptRows}), make(chan error, 1)
	go func() { drained <- screen.Run(process) }()

	limit := time.Duration(o.Checks.Seconds) * time.Second
	select {
	case <-process.Done():
		if code := process.Wait(); code != 0 {
			failure = fmt.Sprintf("exited with status %d", code)
		}
	case <-time.After(limit):
		failure = fmt.Sprintf("was stopped at its time limit of %s", limit)
	case <-ctx.Done():
	}
	process.End(pty.CloseGrace)
	pty.EndTagged(pty.CloseGrace, dir)
	err = errors.Join(<-drained, process.Close(), ctx.Err())
	return failure, tail(append(screen.History(), screen.Screen()...), keptRows), err
}

// tail joins the last rows, as many as make a message that is worth reading.
func tail(rows []string, maxRows int) string {
	const maxBytes = 12_000
	first, size := len(rows), 0
	for first > 0 && size+len(rows[first-1]) < maxBytes {
		first--
		size += len(rows[first]) + 1
	}
	text := strings.Trim(strings.Join(rows[first:], "\n"), "\n")
	if first > 0 || len(rows) > maxRows {
		return "… (earlier output is left out)\n" + text
	}
	return text
}
