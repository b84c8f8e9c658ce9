package terminal

import (
	"context"
	"fmt"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
)

const (
	// resetMargin allows for the service's clock, and lets a CLI that goes on by itself do so first.
	resetMargin = 30 * time.Second
	// resetStep bounds a sleep, since a timer stands still while the machine sleeps.
	resetStep = 30 * time.Second

	goOnMessage = "The usage limit has been reset. Go on with what you were doing."
)

// GoOnAtReset implements api.Terminals.
func (t *Terminals) GoOnAtReset(id string, wanted bool) error {
	p, err := t.find(id)
	if err != nil {
		return err
	}
	r, possible := p.currentRun(), false
	p.signal(r, func() { possible = r.tracker.GoOnAtReset(wanted) })
	if wanted && !possible {
		return fmt.Errorf("%s is not stopped by a usage limit whose reset Quay knows.", p.entry.Name())
	}
	return nil
}

// observeUsage publishes what a tracker has beside its state. It has one goroutine wait for
// the reset, if the user has asked for that. It needs the lock.
func (p *panel) observeUsage(r *run) {
	if usage, lacks := r.tracker.Usage(), len(r.tracker.Lacks()); !usage.Equal(r.usage) || lacks != r.lacks {
		r.usage, r.lacks = usage, lacks
		p.changed()
	}
	if r.tracker.Usage().GoesOnAtReset && !r.awaitsReset {
		r.awaitsReset = true
		p.background(func() { p.awaitReset(r) })
	}
}

func (p *panel) awaitReset(r *run) {
	for {
		var left time.Duration
		p.signal(r, func() {
			usage := r.tracker.Usage()
			if left = time.Until(usage.ResetsAt.Add(resetMargin)); !usage.GoesOnAtReset || r.tracker.State().Status != status.Error {
				left = 0
			} else if left <= 0 {
				p.goOn(r)
			}
			r.awaitsReset = left > 0
		})
		if left <= 0 {
			return
		}
		select {
		case <-time.After(min(left, resetStep)):
		case <-r.alive.Done():
		}
	}
}

// goOn queues the message before it releases the queue, so that the agent is never idle with nothing to do.
func (p *panel) goOn(r *run) {
	if _, err := p.terminals.parts.Bus.Send(context.Background(), bus.User, p.id, goOnMessage, false); err != nil {
		p.terminals.workspace.Feed.Notice(p.entry.Name() + " was not told to go on. " + err.Error())
	}
	r.tracker.Rest(false)
}
