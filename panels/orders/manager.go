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

// Runner is what a Manager needs of the workspace. Any method may block.
type Runner interface {
	// Show is given each new board, in order, and Announce each order whose
	// state has changed. Neither may call the Manager.
	Show(Board)
	Announce(Order)

	// MakeWorktree starts a new branch from the order's base.
	MakeWorktree(Order) (git.Worktree, error)
	// NewAuthor chooses the id and name of a panel, which Start then opens in the order's worktree.
	NewAuthor(Order) Agent
	Start(o Order, prompt string) error
	// Running reports whether a panel has a live agent.
	Running(panel string) bool
	// Tell queues a message, and returns its number. DeliveryState says what has become of it.
	Tell(panel, text string) (int, error)
	DeliveryState(Agent) DeliveryState

	// Environment is the user's, for git, and CheckEnvironment that of a terminal in dir.
	Environment() []string
	CheckEnvironment(dir string) ([]string, error)
	// Distrust is told of a process that runs an agent's code.
	Distrust(pid int)
}

// DeliveryState is what has become of an agent's unsent news.
type DeliveryState int

// Unposted also covers a message whose agent was stopped first.
const (
	Unposted DeliveryState = iota
	Waiting
	Told
)

// Manager holds one project's orders. It is safe for concurrent use, and its methods block.
type Manager struct {
	project, folder string
	runner          Runner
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
func Open(project, folder string, runner Runner) *Manager {
	m := &Manager{project: project, folder: folder, runner: runner, bench: make(chan struct{}, 1), checking: map[string]context.CancelFunc{}}
	m.open, m.close = context.WithCancel(context.Background())
	m.load()
	runner.Show(m.board)
	m.Advance()
	return m
}

// Close ends the checks under way, which the next Open runs again, and waits for them.
func (m *Manager) Close() {
	m.mu.Lock()
	m.close()
	m.mu.Unlock()
	m.working.Wait()
}

// Closed has a value once Close has been called.
func (m *Manager) Closed() <-chan struct{} { return m.open.Done() }

// Board returns the orders as they stand.
func (m *Manager) Board() Board {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.board
}

// takeTurn waits for an order's present step, and returns the order as that left it.
func (m *Manager) takeTurn(id string) (o Order, done func(), err error) {
	if o, err = m.Board().Find(id); err != nil {
		return o, func() {}, err
	}
	entry, _ := m.turns.LoadOrStore(o.ID, new(sync.Mutex))
	turn := entry.(*sync.Mutex)
	turn.Lock()
	o, err = m.Board().Find(id)
	return o, turn.Unlock, err
}

// step is a change that takes its turn, and is followed by whatever it makes possible.
func (m *Manager) step(id string, edit func(*Order) error) error {
	defer m.Advance()
	_, done, err := m.takeTurn(id)
	defer done()
	if err == nil {
		_, err = m.change(id, edit)
	}
	return err
}

// Propose files an order, which does nothing until it is admitted. The same
// brief again, as from a retried call, gives the order that already waits.
func (m *Manager) Propose(proposer Agent, brief Brief) (Order, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	o := Order{ID: idPrefix + strconv.Itoa(m.numbered+1), Project: m.project, State: Proposed, Proposer: proposer}
	var err error
	if o.Brief, err = m.board.tidy(o.ID, brief); err != nil || m.unreadable != nil {
		return o, errors.Join(err, m.unreadable)
	}
	waiting := m.board.In(Proposed)
	for _, other := range waiting {
		if reflect.DeepEqual(other.Brief, o.Brief) && other.Proposer.Panel == proposer.Panel {
			return other, nil
		}
	}
	if len(waiting) >= MaxProposed {
		return o, fmt.Errorf("%d work orders already wait for the user, so this one was not added. Mention it in your reply instead.", MaxProposed)
	}
	if err = m.save(o); err == nil {
		m.numbered++
	}
	return o, err
}

// Admit queues an order as the user has edited it. One that has begun keeps its
// worktree, and its author if that still runs, and gets its corrections back.
func (m *Manager) Admit(id string, brief Brief, terms Terms) error {
	return m.step(id, func(o *Order) (err error) {
		if !o.Admissible() {
			return fmt.Errorf("%s is %s by now, so it cannot be admitted.", o.ID, o.State)
		}
		if o.Worktree != "" && brief.Base != o.Base {
			return fmt.Errorf("The work on %s began from %s, so its base cannot change.", o.ID, o.Base)
		}
		o.Brief, err = m.board.tidy(o.ID, brief)
		o.Terms, o.State, o.Failures, o.Note, o.Author.Unsent = terms, Queued, 0, "", ""
		return err
	})
}

// Decline closes an order for good, and stops its checks. Its worktree stays.
func (m *Manager) Decline(id string) error {
	return m.step(id, func(o *Order) error {
		if o.State.Closed() {
			return fmt.Errorf("%s is %s already.", o.ID, o.State)
		}
		o.end(Declined)
		return nil
	})
}

// MarkMerged closes an order whose work is in its base, which lets those that depend on it start.
func (m *Manager) MarkMerged(id string) error {
	return m.step(id, func(o *Order) error {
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
func (m *Manager) NoticeMerges() {
	for _, o := range m.Board().In(Passed) {
		if git.IsMerged(m.open, o.Project, o.Commit, o.Base) {
			_ = m.MarkMerged(o.ID) // The next look tries again.
		}
	}
}
