package orders

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"sync"

	"quay/panels/git"
)

// Crew is what a Desk needs of the workspace. Any method may block.
type Crew interface {
	// Show is given each new board, in order, and Announce each order whose
	// state has changed. Neither may call the Desk.
	Show(Board)
	Announce(Order)

	// MakeWorktree starts a new branch from the order's base.
	MakeWorktree(Order) (git.Worktree, error)
	// NewAuthor chooses the id and name of a panel, which Start then opens in the order's worktree.
	NewAuthor(Order) Agent
	Start(o Order, prompt string) error
	// Running reports whether a panel has a live agent.
	Running(panel string) bool
	// Tell queues a message, and returns its number. Fate says what has become of it.
	Tell(panel, text string) (int, error)
	Fate(Agent) Fate

	// Environment is the user's, for git, and CheckEnvironment that of a terminal in dir.
	Environment() []string
	CheckEnvironment(dir string) ([]string, error)
	// Distrust is told of a process that runs an agent's code.
	Distrust(pid int)
}

// Fate is what has become of an agent's unsent news.
type Fate int

// Unposted also covers a message whose agent was stopped first.
const (
	Unposted Fate = iota
	Waiting
	Told
)

// Desk holds one project's orders. It is safe for concurrent use, and its methods block.
type Desk struct {
	project, folder string
	crew            Crew
	open            context.Context
	close           context.CancelFunc
	working         sync.WaitGroup
	// bench holds a value while checks run.
	bench chan struct{}
	// turns has a mutex for each order, held through each of its steps and taken before mu.
	turns sync.Map

	mu    sync.Mutex
	board Board
	// numbered is the highest number in use, unless the folder is unreadable.
	numbered   int
	unreadable error
	// checking can stop the checks of each order that has them under way.
	checking map[string]context.CancelFunc
}

// Open reads the orders kept in folder and takes up whatever was under way.
func Open(project, folder string, crew Crew) *Desk {
	d := &Desk{project: project, folder: folder, crew: crew, bench: make(chan struct{}, 1), checking: map[string]context.CancelFunc{}}
	d.open, d.close = context.WithCancel(context.Background())
	d.load()
	crew.Show(d.board)
	d.Advance()
	return d
}

// Close ends the checks under way, which the next Open runs again, and waits for them.
func (d *Desk) Close() {
	d.mu.Lock()
	d.close()
	d.mu.Unlock()
	d.working.Wait()
}

// Board returns the orders as they stand.
func (d *Desk) Board() Board {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.board
}

// takeTurn waits for an order's present step, and returns the order as that left it.
func (d *Desk) takeTurn(id string) (o Order, done func(), err error) {
	if o, err = d.Board().Find(id); err != nil {
		return o, func() {}, err
	}
	entry, _ := d.turns.LoadOrStore(o.ID, new(sync.Mutex))
	turn := entry.(*sync.Mutex)
	turn.Lock()
	o, err = d.Board().Find(id)
	return o, turn.Unlock, err
}

// step is a change that takes its turn, and is followed by whatever it makes possible.
func (d *Desk) step(id string, edit func(*Order) error) error {
	defer d.Advance()
	_, done, err := d.takeTurn(id)
	defer done()
	if err == nil {
		_, err = d.change(id, edit)
	}
	return err
}

// Propose files an order, which does nothing until it is admitted. The same
// brief again, as from a retried call, gives the order that already waits.
func (d *Desk) Propose(proposer Agent, brief Brief) (Order, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	o := Order{ID: idPrefix + strconv.Itoa(d.numbered+1), Project: d.project, State: Proposed, Proposer: proposer}
	var err error
	if o.Brief, err = d.board.tidy(o.ID, brief); err != nil || d.unreadable != nil {
		return o, errors.Join(err, d.unreadable)
	}
	waiting := d.board.In(Proposed)
	for _, other := range waiting {
		if reflect.DeepEqual(other.Brief, o.Brief) && other.Proposer.Panel == proposer.Panel {
			return other, nil
		}
	}
	if len(waiting) >= MaxProposed {
		return o, fmt.Errorf("%d work orders already wait for the user, so this one was not added. Mention it in your reply instead.", MaxProposed)
	}
	if err = d.save(o); err == nil {
		d.numbered++
	}
	return o, err
}

// Admit queues an order as the user has edited it. One that has begun keeps its
// worktree, and its author if that still runs, and gets its corrections back.
func (d *Desk) Admit(id string, brief Brief, terms Terms) error {
	return d.step(id, func(o *Order) (err error) {
		if !o.Admissible() {
			return fmt.Errorf("%s is %s by now, so it cannot be admitted.", o.ID, o.State)
		}
		if o.Worktree != "" && brief.Base != o.Base {
			return fmt.Errorf("The work on %s began from %s, so its base cannot change.", o.ID, o.Base)
		}
		o.Brief, err = d.board.tidy(o.ID, brief)
		o.Terms, o.State, o.Failures, o.Note, o.Author.Unsent = terms, Queued, 0, "", ""
		return err
	})
}

// Decline closes an order for good, and stops its checks. Its worktree stays.
func (d *Desk) Decline(id string) error {
	return d.step(id, func(o *Order) error {
		if o.State.Closed() {
			return fmt.Errorf("%s is %s already.", o.ID, o.State)
		}
		o.end(Declined)
		return nil
	})
}

// MarkMerged closes an order whose work is in its base, which lets those that depend on it start.
func (d *Desk) MarkMerged(id string) error {
	return d.step(id, func(o *Order) error {
		if !o.State.Closed() {
			o.end(Merged)
		}
		return nil
	})
}

func (o *Order) end(state State) {
	if o.Author.Unsent = ""; o.State == Working || o.State == Checking {
		o.Author.Unsent = fmt.Sprintf("The user has %s %s. Stop working on it.", state, o.ID)
	}
	o.State, o.Note = state, ""
}

// NoticeMerges finds the passed orders that the user has merged without Quay.
func (d *Desk) NoticeMerges() {
	for _, o := range d.Board().In(Passed) {
		if git.IsMerged(d.open, o.Project, o.Commit, o.Base) {
			_ = d.MarkMerged(o.ID) // The next look tries again.
		}
	}
}
