package terminal

import (
	"context"
	"fmt"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
)

const (
	// resetMargin allows for the service's clock, and lets a CLI that goes on by itself do so first.
	resetMargin = 30 * time.Second
	// resetStep bounds a sleep, since a timer stands still while the machine sleeps.
	resetStep = 30 * time.Second

	goOnMessage = "The usage limit has been reset. Go on with what you were doing."
)

// resetWish is the user's wish that an agent go on once its usage limit is reset. It is the
// panel's and not the program's, so that it outlasts a quit. The panel's lock guards it.
type resetWish struct {
	// at is the reset, or zero with no wish.
	at time.Time
	// resumed is set if the program that met the limit is gone. The next is idle without having gone on.
	resumed bool
	// awaited is set while a goroutine waits.
	awaited bool
}

func (w resetWish) describe(view *api.Panel) {
	if view.Usage.GoesOnAtReset = !w.at.IsZero(); view.Usage.GoesOnAtReset {
		view.Usage.ResetsAt = w.at
	}
}

// GoOnAtReset implements api.Terminals.
func (t *Terminals) GoOnAtReset(id string, wanted bool) error {
	p, err := t.find(id)
	if err != nil {
		return err
	}
	p.update(func() {
		switch usage := p.run.tracker.Usage(); {
		case !wanted:
			p.reset.at = time.Time{}
		case p.state.Status == status.Error && usage.LimitReached && !usage.ResetsAt.IsZero():
			p.reset.at, p.reset.resumed = usage.ResetsAt, false
			p.awaitReset()
		case p.reset.at.IsZero():
			err = fmt.Errorf("%s is not stopped by a usage limit whose reset Quay knows.", p.entry.Name())
		}
	})
	return err
}

// takeUpWish goes on waiting in a restored panel. It needs the lock.
func (p *panel) takeUpWish() {
	p.reset.resumed = p.state.Status != status.Error
	p.awaitReset()
}

// observeUsage publishes what a tracker has beside its state, and drops a wish that has been overtaken. It needs the lock.
func (p *panel) observeUsage(r *run) {
	usage, now := r.tracker.Usage(), r.tracker.State().Status
	if lacks := len(r.tracker.Lacks()); !usage.Equal(r.usage) || lacks != r.lacks {
		r.usage, r.lacks = usage, lacks
		p.changed()
	}
	switch {
	case p.reset.at.IsZero():
	case now == status.Exited:
		if !p.cutOff && !p.terminals.quitting.Load() {
			p.reset.at = time.Time{}
		}
		p.reset.resumed = true
	case r.forgot, p.reset.resumed && r.prompted, !p.reset.resumed && (now == status.Working || now == status.Idle):
		p.reset.at = time.Time{}
		p.changed()
	case usage.LimitReached && !usage.ResetsAt.IsZero():
		p.reset.at = usage.ResetsAt
	}
}

// awaitReset has one goroutine wait, for as long as there is a wish. It needs the lock.
func (p *panel) awaitReset() {
	if p.reset.at.IsZero() || p.reset.awaited {
		return
	}
	p.reset.awaited = true
	p.background(func() {
		for left := p.goOnIfDue(); left > 0; left = p.goOnIfDue() {
			select {
			case <-time.After(min(left, resetStep)):
			case <-p.terminals.workspace.Feed.Done():
				return
			}
		}
	})
}

// goOnIfDue returns how long is left to wait, or 0. It blocks while a dormant agent is started.
func (p *panel) goOnIfDue() (left time.Duration) {
	isDue := func() bool {
		if left = 0; p.reset.at.IsZero() || p.closed || p.terminals.quitting.Load() {
			p.reset.awaited = false
			return false
		}
		left = time.Until(p.reset.at.Add(resetMargin))
		return left <= 0
	}
	p.mu.Lock()
	due := isDue()
	p.mu.Unlock()
	if !due {
		return left
	}
	p.terminals.wake(p.id)
	p.update(func() {
		if p.takeSubmissions(); isDue() {
			p.reset = resetWish{}
			p.goOn(p.run)
		}
	})
	return left
}

// goOn queues the message before it releases the queue, so that the agent is never idle with nothing to do.
func (p *panel) goOn(r *run) {
	if _, err := p.terminals.parts.Bus.Send(context.Background(), bus.User, p.id, goOnMessage, false); err != nil {
		p.terminals.workspace.Feed.Notice(p.entry.Name() + " was not told to go on. " + err.Error())
	}
	if r.isAlive() && p.state.Status == status.Error {
		r.tracker.Rest(false)
		p.observe()
	}
}
