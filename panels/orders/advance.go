package orders

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Advance does, in the background, whatever the stored states call for. Every
// step can be taken again, which is all that a restart needs.
func (m *Manager) Advance() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open.Err() != nil {
		return
	}
	for _, o := range m.board.Orders {
		switch stop := m.checking[o.ID]; {
		case o.State == Queued:
			m.working.Go(func() { m.start(o.ID) })
		case o.State == Checking && stop == nil:
			ctx, stop := context.WithCancel(m.open)
			m.checking[o.ID] = stop
			m.working.Go(func() { m.check(ctx, o) })
		case o.State != Checking && stop != nil:
			stop()
		}
		if o.Author.Unsent != "" || o.Proposer.Unsent != "" {
			m.working.Go(func() { m.tell(o.ID) })
		}
	}
}

// start gives a queued order its worktree and its author, once it waits for nothing.
func (m *Manager) start(id string) {
	o, done, _ := m.takeTurn(id)
	defer done()
	if o.State != Queued {
		return
	}
	board := m.Board()
	awaited := board.Awaited(o)
	declined := slices.IndexFunc(board.Orders, func(other Order) bool { return other.State == Declined && slices.Contains(awaited, other.ID) })
	var err error
	switch {
	case declined >= 0:
		err = fmt.Errorf("It depends on %s, which was declined.", board.Orders[declined].ID)
	case len(awaited) > 0:
		return
	default:
		err = m.staff(o)
	}
	if err != nil && m.open.Err() != nil {
		return // Quay is quitting, and the order stays queued.
	}
	saved := m.record(id, func(o *Order) {
		if o.State = Working; err != nil {
			o.State, o.Note = Failed, "It could not start. "+err.Error()
		}
	})
	if saved {
		m.Advance()
	}
}

// staff saves each thing that it has made before it makes the next.
func (m *Manager) staff(o Order) (err error) {
	if _, missing := os.Stat(o.Worktree); missing != nil {
		tree, err := m.runner.MakeWorktree(o)
		if err != nil {
			return err
		}
		o, err = m.change(o.ID, func(o *Order) error {
			o.Worktree, o.Branch, o.Author, o.Commit, o.Verdict = tree.Dir, tree.Branch, Agent{}, "", nil
			return nil
		})
		if err != nil {
			return err
		}
	}
	if m.runner.Running(o.Author.Panel) {
		_, err = m.runner.Tell(o.Author.Panel, briefing(o))
		return err
	}
	author := m.runner.NewAuthor(o)
	o, err = m.change(o.ID, func(o *Order) error {
		o.Author = author
		return nil
	})
	if err != nil {
		return err
	}
	return m.runner.Start(o, briefing(o))
}

// tell hands the bus an order's unsent news. What an agent cannot take now, it
// gets when it runs again.
func (m *Manager) tell(id string) {
	o, done, _ := m.takeTurn(id)
	defer done()
	author, proposer := m.post(o.Author), m.post(o.Proposer)
	if author == o.Author && proposer == o.Proposer {
		return
	}
	m.record(id, func(now *Order) {
		// Newer news may have come meanwhile.
		if now.Author == o.Author {
			now.Author = author
		}
		if now.Proposer == o.Proposer {
			now.Proposer = proposer
		}
	})
}

// post returns the agent as it is to be stored.
func (m *Manager) post(to Agent) Agent {
	if to.Unsent != "" && m.runner.DeliveryState(to) == Unposted {
		to.Posted, _ = m.runner.Tell(to.Panel, to.Unsent) // Without a number it stays unposted.
	}
	if to.Unsent != "" && m.runner.DeliveryState(to) == Told {
		to.Unsent, to.Posted = "", 0
	}
	return to
}

func sentence(err error) string { return strings.TrimSuffix(err.Error(), ".") + "." }
