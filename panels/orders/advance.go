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
func (d *Desk) Advance() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.open.Err() != nil {
		return
	}
	for _, o := range d.board.Orders {
		switch stop := d.checking[o.ID]; {
		case o.State == Queued:
			d.working.Go(func() { d.start(o.ID) })
		case o.State == Checking && stop == nil:
			ctx, stop := context.WithCancel(d.open)
			d.checking[o.ID] = stop
			d.working.Go(func() { d.check(ctx, o) })
		case o.State != Checking && stop != nil:
			stop()
		}
		if o.Author.Unsent != "" || o.Proposer.Unsent != "" {
			d.working.Go(func() { d.tell(o.ID) })
		}
	}
}

// start gives a queued order its worktree and its author, once it waits for nothing.
func (d *Desk) start(id string) {
	o, done, _ := d.takeTurn(id)
	defer done()
	if o.State != Queued {
		return
	}
	board := d.Board()
	awaited := board.Awaited(o)
	declined := slices.IndexFunc(board.Orders, func(other Order) bool { return other.State == Declined && slices.Contains(awaited, other.ID) })
	var err error
	switch {
	case declined >= 0:
		err = fmt.Errorf("It depends on %s, which was declined.", board.Orders[declined].ID)
	case len(awaited) > 0:
		return
	default:
		err = d.staff(o)
	}
	if err != nil && d.open.Err() != nil {
		return // Quay is quitting, and the order stays queued.
	}
	saved := d.record(id, func(o *Order) {
		if o.State = Working; err != nil {
			o.State, o.Note = Failed, "It could not start. "+err.Error()
		}
	})
	if saved {
		d.Advance()
	}
}

// staff saves each thing that it has made before it makes the next.
func (d *Desk) staff(o Order) (err error) {
	if _, missing := os.Stat(o.Worktree); missing != nil {
		tree, err := d.crew.MakeWorktree(o)
		if err != nil {
			return err
		}
		o, err = d.change(o.ID, func(o *Order) error {
			o.Worktree, o.Branch, o.Author, o.Commit, o.Verdict = tree.Dir, tree.Branch, Agent{}, "", nil
			return nil
		})
		if err != nil {
			return err
		}
	}
	if d.crew.Running(o.Author.Panel) {
		_, err = d.crew.Tell(o.Author.Panel, briefing(o))
		return err
	}
	author := d.crew.NewAuthor(o)
	o, err = d.change(o.ID, func(o *Order) error {
		o.Author = author
		return nil
	})
	if err != nil {
		return err
	}
	return d.crew.Start(o, briefing(o))
}

// tell hands the bus an order's unsent news. What an agent cannot take now, it
// gets when it runs again.
func (d *Desk) tell(id string) {
	o, done, _ := d.takeTurn(id)
	defer done()
	author, proposer := d.post(o.Author), d.post(o.Proposer)
	if author == o.Author && proposer == o.Proposer {
		return
	}
	d.record(id, func(now *Order) {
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
func (d *Desk) post(to Agent) Agent {
	if to.Unsent != "" && d.crew.Fate(to) == Unposted {
		to.Posted, _ = d.crew.Tell(to.Panel, to.Unsent) // Without a number it stays unposted.
	}
	if to.Unsent != "" && d.crew.Fate(to) == Told {
		to.Unsent, to.Posted = "", 0
	}
	return to
}

func sentence(err error) string { return strings.TrimSuffix(err.Error(), ".") + "." }
