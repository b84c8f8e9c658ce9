package turns

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
	"quay/panels/feature"
	"quay/panels/git"
	"quay/panels/turns/records"
)

const (
	// promptPatience is how long after a prompt a turn is still taken to be its turn.
	promptPatience = 30 * time.Second
	// typingInterval is the least time between the records that are made while the user types.
	typingInterval = 10 * time.Second
	// maxBehind is how many of an agent's turns may wait for their records. Further ones are joined
	// into one, so that a flood of reports can hold up neither the checkout's queue nor a quit.
	maxBehind = 16
)

// Agent is a panel whose turns are recorded.
type Agent struct {
	ID, Name string
	Place    git.Place
}

// agent is guarded by the lock of Turns.
type agent struct {
	Agent
	// launched is set if this Quay started its program, and observed once it has given a state.
	launched, observed bool
	// unprompted is set from a launch with no prompt until the first sign of one.
	unprompted bool
	inTurn     bool
	last       status.State
	// behind counts its turns that have ended and are not recorded yet.
	behind int
	// prompt is the record that was called for by a prompt whose turn has yet to begin.
	prompt     *start
	recordedAt time.Time
	// hasBegun is set once a turn of it has, and begun is closed once its latest prompt or turn has the record before it.
	hasBegun bool
	begun    chan struct{}
	// warned is the last failure that the user was told of.
	warned string
}

// start is the record before a turn. Its job sets the number and the error, for a later job to read.
type start struct {
	at     time.Time
	number int
	err    error
}

func (t *Turns) follow(who Agent) *agent {
	if t.agents[who.ID] == nil {
		t.agents[who.ID] = &agent{}
	}
	t.agents[who.ID].Agent = who
	return t.agents[who.ID]
}

// Moved says that an agent's checkout is somewhere else now.
func (t *Turns) Moved(who Agent) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.agents[who.ID] != nil && isRecordable(who.Place) {
		t.follow(who)
	}
}

// Forget is for a panel that has closed. Its records stay until they are old.
func (t *Turns) Forget(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.agents, id)
}

// Launching records the checkout of an agent that is about to be started, and blocks until that is done.
// So no agent is ever running in a checkout that has no record.
func (t *Turns) Launching(who Agent, withPrompt bool) {
	if !isRecordable(who.Place) {
		return
	}
	t.mu.Lock()
	a := t.follow(who)
	first, done := t.recordStart(a)
	t.closeCutOff(a, first)
	if a.launched, a.unprompted, a.prompt = true, !withPrompt, nil; withPrompt {
		a.prompt = first
	}
	t.mu.Unlock()
	<-done
}

// Prompting says that an agent is being given what may be a prompt. The channel is closed once the files
// are recorded. A caller that cannot wait for that need not: a file that changes from now on is told
// apart by its time, and counts as the turn's.
func (t *Turns) Prompting(id string) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.agents[id]
	if a == nil {
		return alreadyDone
	}
	if a.unprompted = false; a.inTurn {
		return alreadyDone
	}
	a.prompt, a.begun = t.recordStart(a)
	return a.begun
}

var alreadyDone = func() chan struct{} {
	done := make(chan struct{})
	close(done)
	return done
}()

// Typing says that the user is writing a prompt. Recording their own edits now leaves little for the moment of Enter.
func (t *Turns) Typing(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.agents[id]; a != nil && !a.inTurn && time.Since(a.recordedAt) > typingInterval {
		t.recordStart(a)
	}
}

// Begun returns a channel that is closed once the agent's latest prompt or turn has the record before it.
func (t *Turns) Begun(id string) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.agents[id]; a != nil && a.begun != nil {
		return a.begun
	}
	return alreadyDone
}

func (t *Turns) recordStart(a *agent) (*start, chan struct{}) {
	s, place := &start{at: time.Now()}, a.Place
	a.recordedAt = s.at
	return s, t.enqueue(place, func(c *records.Checkout) (err error) {
		s.number, err = t.record(context.Background(), place, c, records.Moment{At: s.at})
		return err
	}, func(err error) { s.err = err })
}

// Observe takes each new state of an agent. It may be called with the panel's lock held.
func (t *Turns) Observe(who Agent, state status.State) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !isRecordable(who.Place) || state.Status == status.Unknown && t.agents[who.ID] == nil {
		return
	}
	a := t.follow(who)
	busy := isBusy(state)
	a.unprompted = a.unprompted && !state.Finished
	if a.inTurn && a.behind < maxBehind && (!busy || state.Turns > a.last.Turns) {
		t.end(a)
	}
	switch takenOver := !a.launched && !a.observed; {
	case takenOver && busy, !a.inTurn && state.Status == status.Working:
		t.begin(a, state.Task, takenOver)
	case takenOver && state.Status != status.Exited:
		first, _ := t.recordStart(a)
		t.closeCutOff(a, first)
	}
	a.last, a.observed = state, true
}

func isBusy(state status.State) bool {
	return state.Status == status.Working || state.Status == status.Waiting && !state.Presumed
}

// closeCutOff ends, at the agent's first record, a turn that was running when an earlier Quay stopped.
func (t *Turns) closeCutOff(a *agent, first *start) {
	id := a.ID
	t.enqueue(a.Place, func(c *records.Checkout) error {
		last, err := lastTurn(c, id)
		if err != nil || first.err != nil || !isOpen(last) {
			return err
		}
		last.Ended, last.To, last.EndUnseen = first.at, first.number, true
		return c.KeepTurn(last)
	}, t.warnOf(a))
}

// begin goes on with a turn that an earlier Quay left running, if takenOver is set and there is one.
func (t *Turns) begin(a *agent, task string, takenOver bool) {
	from, who := a.prompt, a.Agent
	if from == nil || time.Since(from.at) > promptPatience {
		from, _ = t.recordStart(a)
	}
	a.inTurn, a.hasBegun, a.prompt = true, true, nil
	t.visit(a)
	a.begun = t.enqueue(who.Place, func(c *records.Checkout) error {
		last, err := lastTurn(c, who.ID)
		if err != nil || takenOver && isOpen(last) {
			return err
		}
		turn := records.Turn{Panel: who.ID, Name: who.Name, Number: last.Number + 1, Task: task, Began: from.at, From: from.number}
		if from.err != nil {
			// It still spans records, so that other agents' turns know of it.
			summary, _ := c.Summary() // If that cannot be read, the turn cannot be kept either.
			turn.From, turn.Problem = summary.Latest, from.err.Error()
		}
		return errors.Join(from.err, c.KeepTurn(turn))
	}, t.warnOf(a))
}

func (t *Turns) end(a *agent) {
	at, who, task, unprompted := time.Now(), a.Agent, a.last.Task, a.unprompted
	a.inTurn, a.recordedAt = false, at
	a.behind++
	warn := t.warnOf(a)
	t.enqueue(who.Place, func(c *records.Checkout) error {
		turn, err := lastTurn(c, who.ID)
		if err != nil || !isOpen(turn) {
			return err
		}
		if task == "" && unprompted {
			// A CLI can report work as it connects its tools. What changed meanwhile is not its doing.
			return c.DropTurn(turn)
		}
		turn.Task, turn.Name = task, who.Name
		return t.closeTurn(who.Place, c, turn, at)
	}, func(err error) {
		// A job that is refused is told so under the lock.
		if warn(err); !errors.Is(err, feature.ErrQuitting) {
			t.catchUp(a)
		}
	})
}

// catchUp follows the record of a turn's end. It ends the joined turn, if the agent has stopped meanwhile.
func (t *Turns) catchUp(a *agent) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a.behind--; a.inTurn && !isBusy(a.last) {
		t.end(a)
	}
}

func (t *Turns) closeTurn(place git.Place, c *records.Checkout, turn records.Turn, at time.Time) (err error) {
	turn.Ended = at
	if turn.To, err = t.record(context.Background(), place, c, records.Moment{At: at, KeepLate: true}); err != nil {
		turn.Problem = err.Error()
	} else if turn.Task == "" && turn.To == turn.From {
		return c.DropTurn(turn) // Nothing was asked, and nothing changed.
	}
	return errors.Join(err, c.KeepTurn(turn))
}

// warnOf tells the user, once, that undo will not be there when they need it.
func (t *Turns) warnOf(a *agent) func(error) {
	name, checkout := a.Name, a.Place.Checkout
	return func(err error) {
		if err == nil || errors.Is(err, feature.ErrQuitting) {
			return
		}
		slog.Warn("a turn was not recorded", "agent", name, "error", err)
		reason, _, _ := strings.Cut(err.Error(), "\n")
		// Only the jobs of its queue use warned. A worktree that has been removed needs no word.
		if present, _ := filepath.EvalSymlinks(checkout); a.warned != reason && present != "" {
			a.warned = reason
			t.workspace.Feed.Notice("The turn of " + name + " cannot be undone: " + reason + ".")
		}
	}
}

func isOpen(turn records.Turn) bool { return turn.Number > 0 && turn.Ended.IsZero() }

func turnsOf(c *records.Checkout, panel string) ([]records.Turn, error) {
	all, err := c.Turns()
	return slices.DeleteFunc(all, func(turn records.Turn) bool { return turn.Panel != panel }), err
}

// lastTurn is the zero value if there is none.
func lastTurn(c *records.Checkout, panel string) (last records.Turn, err error) {
	all, err := turnsOf(c, panel)
	if len(all) > 0 {
		last = all[len(all)-1]
	}
	return last, err
}

func (t *Turns) placeOfAgent(id string) (place git.Place, known bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.agents[id]; a != nil {
		return a.Place, true
	}
	return place, false
}

// seesTurnOf reports whether an agent's open turn is one whose end this Quay will record. Any other was cut off by a crash.
func (t *Turns) seesTurnOf(id string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.agents[id] != nil && t.agents[id].hasBegun
}

// visit tells the checkouts that lie inside an agent's, or around it, that it is at work.
func (t *Turns) visit(a *agent) {
	for _, other := range t.agents {
		if checkout := other.Place.Checkout; isInside(checkout, a.Place.Checkout) || isInside(a.Place.Checkout, checkout) {
			if t.addVisitor(other, a); other.inTurn {
				t.addVisitor(a, other)
			}
		}
	}
}

func (t *Turns) addVisitor(host, visitor *agent) {
	// A linked worktree is apart from the main checkout, even if it lies inside it.
	if checkout := host.Place.Checkout; host.Place.Root != visitor.Place.Root {
		if t.visitors[checkout] == nil {
			t.visitors[checkout] = map[*agent]bool{}
		}
		t.visitors[checkout][visitor] = true
	}
}

func isInside(inner, outer string) bool {
	return strings.HasPrefix(inner, outer+string(filepath.Separator))
}

func (t *Turns) takeVisitors(checkout string) (list []records.Visitor) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for a := range t.visitors[checkout] {
		visitor := records.Visitor{Name: a.Name}
		if isInside(a.Place.Checkout, checkout) {
			visitor.Prefix = filepath.ToSlash(a.Place.Checkout[len(checkout)+1:]) + "/"
		}
		if list = append(list, visitor); !a.inTurn {
			delete(t.visitors[checkout], a)
		}
	}
	return list
}
