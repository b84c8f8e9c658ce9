package panels

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/time/rate"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/term"
)

// MaxNameLength is the limit on a panel's name, in characters.
const MaxNameLength = 80

// panel is an entry of the rail. It outlives its program.
type panel struct {
	id      string
	name    string
	project *project
	// spec and cli are how the program was started, and will be again.
	spec Spec
	cli  agents.CLI
	// run is the terminal's latest program.
	run *run
	// web is set, in place of run, for a browser.
	web *web

	state status.State
	// since is when the status last changed.
	since time.Time
	// unread is set from the end of a turn, or a bell, until the panel is looked at.
	unread       bool
	notification *time.Timer
	approvals    []*approval
	closed       bool

	// starting is held, before the workspace's lock, while a new program is started.
	starting   sync.Mutex
	checkpoint *checkpointFile
	// dormant is set on a restored panel until it is shown or addressed.
	dormant bool
	// unwoken is set on one that could not be started then, until it is.
	unwoken bool
	// cutOff is set if the program's end was not its own choice or the user's.
	cutOff bool
	// endedAt is when the program last ended without the user's asking.
	endedAt time.Time
	// folder is where a shell was last seen to be.
	folder string
	// talked is set once the agent's conversation has had a prompt, and so would be missed.
	talked     bool
	transcript transcriptFile
	// amnesia tells the user that the agent was not resumed, until they dismiss it.
	amnesia string

	// early is what the user has typed into a dormant panel.
	early bus.Early

	edits *editHints
	typed typedShell
	// asking paces an agent's proposals and shells.
	asking *rate.Limiter
	// shells are the ones that an agent opened, and openingShells those on their way.
	shells        []*panel
	openingShells int
}

func newPanelID(prefix string) string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return fmt.Sprintf("%s-%x", prefix, random)
}

func (p *panel) isRunning() bool { return p.run != nil && p.run.alive.Err() == nil }

func (w *Workspace) allPanels(yield func(*panel) bool) {
	for _, project := range w.projects {
		for _, p := range project.panels {
			if !yield(p) {
				return
			}
		}
	}
}

func (w *Workspace) panel(id string) *panel {
	for p := range w.allPanels {
		if p.id == id {
			return p
		}
	}
	return nil
}

// find resolves what the user wrote: an id, or a name that is unique among all panels.
func (w *Workspace) find(reference string) (*panel, error) {
	found := matching(slices.Collect(w.allPanels), reference)
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("No panel has the id or name %q. `quay list` shows them all.", reference)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d panels are named %q. Use an id: %s.", len(found), reference, describePanels(found))
}

// matching prefers an id to a name, and a name as written to one in another case.
func matching(panels []*panel, reference string) []*panel {
	for _, matches := range []func(*panel) bool{
		func(p *panel) bool { return p.id == reference },
		func(p *panel) bool { return p.name == reference },
		func(p *panel) bool { return strings.EqualFold(p.name, strings.TrimSpace(reference)) },
	} {
		if found := filter(panels, matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

func filter(panels []*panel, keep func(*panel) bool) []*panel {
	return slices.DeleteFunc(slices.Clone(panels), func(p *panel) bool { return !keep(p) })
}

func describePanels(panels []*panel) string {
	var parts []string
	for _, p := range panels {
		parts = append(parts, fmt.Sprintf("%s (%s)", p.name, p.id))
	}
	return strings.Join(parts, ", ")
}

// withPanel runs change, under the lock, on the panel with that id or unique name.
func (w *Workspace) withPanel(reference string, change func(*panel) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	p, err := w.find(reference)
	if err != nil {
		return err
	}
	return change(p)
}

func checkName(name string) error {
	if count := utf8.RuneCountInString(name); count > MaxNameLength {
		return fmt.Errorf("The name has %d characters and the limit is %d.", count, MaxNameLength)
	}
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }) {
		return errors.New("A name is one line, with no control characters.")
	}
	return nil
}

// unusedName numbers base until no panel has it, so that it can be used as a reference.
func (w *Workspace) unusedName(base string) string {
	if runes := []rune(base); len(runes) > MaxNameLength-8 {
		base = string(runes[:MaxNameLength-9]) + "…"
	}
	all := slices.Collect(w.allPanels)
	name := base
	for n := 2; len(matching(all, name)) > 0; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// Rename gives a panel another name.
func (w *Workspace) Rename(reference, name string) error {
	if name = strings.TrimSpace(name); name == "" {
		return errors.New("A panel needs a name.")
	}
	if err := checkName(name); err != nil {
		return err
	}
	return w.withPanel(reference, func(p *panel) error {
		p.name = name
		p.describeToBus()
		w.changed()
		return nil
	})
}

// Close takes a panel away at once. Its processes end in the background.
func (w *Workspace) Close(reference string) error {
	return w.withPanel(reference, func(p *panel) error {
		w.close(p)
		w.offerRemoval(p)
		return nil
	})
}

func (w *Workspace) close(p *panel) {
	p.closed = true
	w.end(p, "was closed")
	p.project.remove(p)
	w.leaveCheckout(p)
	if p.run != nil {
		w.finish(func() {
			p.checkpoint.remove()
			w.config.Keeper.EndTagged(p.id)
		})
	}
	w.markSeen()
	w.changed()
}

// Busy reports whether closing a panel would cut work short.
func (w *Workspace) Busy(reference string) bool {
	busy := false
	_ = w.withPanel(reference, func(p *panel) error { // A panel that is gone is not busy.
		switch {
		case !p.isRunning():
		case p.cli.IsAgent():
			busy = p.state.Status != status.Idle && p.state.Status != status.Starting
		default:
			busy = p.spec.Command != "" || p.run.process.Busy()
		}
		return nil
	})
	return busy
}

func (w *Workspace) terminalOf(reference string, check func(*panel) error) (*term.Terminal, error) {
	var terminal *term.Terminal
	err := w.withPanel(reference, func(p *panel) error {
		if p.run == nil {
			return fmt.Errorf("%s is not a terminal.", p.name)
		}
		terminal = p.run.terminal
		return check(p)
	})
	return terminal, err
}

// Read returns a terminal's rows as displayed, after its history if that is asked for.
func (w *Workspace) Read(reference string, history bool) ([]string, error) {
	var stopped *run
	terminal, err := w.terminalOf(reference, func(p *panel) error {
		if !p.isRunning() {
			stopped = p.run
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if stopped != nil {
		stopped.over.Wait() // Its text may still be on its way from the disk.
	}
	var rows []string
	if history {
		rows = terminal.History()
	}
	rows = append(rows, terminal.Screen()...)
	for len(rows) > 0 && strings.TrimSpace(rows[len(rows)-1]) == "" {
		rows = rows[:len(rows)-1]
	}
	return rows, nil
}

// Type sends bytes as the user's keys. A script cannot see what it would
// approve, so it is refused while the panel waits for the user.
func (w *Workspace) Type(reference string, keys []byte) error {
	if w.rouse(reference) {
		w.awaitReady(reference)
	}
	terminal, err := w.terminalOf(reference, func(p *panel) error {
		switch p.state.Status {
		case status.Waiting:
			return fmt.Errorf("%s is waiting for the user (%s), so nothing was typed. Answer it in the window.", p.name, p.state.Reason)
		case status.Exited:
			return fmt.Errorf("%s has exited, so nothing was typed.", p.name)
		default:
			return nil
		}
	})
	if err != nil {
		return err
	}
	return terminal.Type(keys)
}
