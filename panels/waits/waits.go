// Package waits lets a script wait for panels, messages and events. Nothing in it polls: a
// waiter wakes when the workspace changes, when its terminal prints, or at a time that it was given.
package waits

import (
	"context"
	"errors"
	"fmt"
	"time"

	"quay/agents/bus"
	"quay/panels/api"
	"quay/panels/feature"
)

// Terminals is what a wait asks of the terminal panels.
type Terminals interface {
	Work(id string) (work bus.Work, byOutput bool)
	Answer(reference string) (string, error)
	Read(reference string, history bool) ([]string, error)
}

// Waits implements api.Waits.
type Waits struct {
	workspace feature.Workspace
	terminals Terminals
	bus       *bus.Bus
}

// New returns the waits of a workspace.
func New(workspace feature.Workspace, terminals Terminals, b *bus.Bus) *Waits {
	return &Waits{workspace, terminals, b}
}

// Answer implements api.Waits.
func (w *Waits) Answer(reference string) (string, error) { return w.terminals.Answer(reference) }

// Reply implements api.Waits.
func (w *Waits) Reply(ctx context.Context, number int, held func(string)) (bus.Message, error) {
	changes, cancel := w.workspace.Feed.Subscribe()
	defer cancel()
	for told := (reasons{tell: held}); ; {
		message, found := w.bus.Find(number)
		if !found {
			return message, fmt.Errorf("Message #%d is no longer in the trail.", number)
		} else if message.IsSettled() {
			return message, nil
		}
		if to := w.workspace.Snapshot().Panel(message.To.ID); to != nil && to.NeedsUser {
			told.set(to.ID, needsUser(to))
		} else if message.Note != "" {
			told.set(message.To.ID, "The message is queued: "+message.Note+".")
		}
		select {
		case <-changes:
		case <-ctx.Done():
			return message, ctx.Err()
		case <-w.workspace.Feed.Done():
			return message, fmt.Errorf("Quay has quit before message #%d was answered.", number)
		}
	}
}

// Events implements api.Waits. When Quay stops, the events that it has published are still sent.
func (w *Waits) Events(ctx context.Context, since time.Time, send func(api.Event) error) error {
	events, cancel := w.workspace.Feed.EventsSince(since)
	defer cancel()
	for ended := false; !ended || len(events) > 0; {
		select {
		case event, open := <-events:
			if !open {
				return errFellBehind
			} else if err := send(event); err != nil {
				return err
			}
		case <-ctx.Done():
			ended = true
		case <-w.workspace.Feed.Done():
			ended = true
		}
	}
	select {
	case <-w.workspace.Feed.Done():
		return nil
	default:
		return ctx.Err()
	}
}

var errFellBehind = errors.New(fmt.Sprint("This reader fell ", api.MaxUnreadEvents, " events behind and was dropped. Later events are missing."))

// reasons tells each reason for a hold once, until its panel has another.
type reasons struct {
	tell func(string)
	last map[string]string
}

func (r *reasons) set(id, why string) {
	if r.last == nil {
		r.last = map[string]string{}
	}
	if why != "" && why != r.last[id] {
		r.last[id] = why
		r.tell(why)
	}
}

func needsUser(p *api.Panel) string { return p.Name + " needs you: " + question(p) }

// question is why a panel needs the user.
func question(p *api.Panel) string {
	for _, message := range p.Queue {
		if p.Reason == "" && message.Gate != bus.NoGate {
			return "a message from " + message.From.Name + " is held"
		}
	}
	return p.Reason
}
