// Package attention paces the claims that panels make on the user: desktop
// notifications, and an agent's proposals and shells.
//
// Its lock is a leaf, so every method may be called with any other lock held.
package attention

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// notifyDelay lets a state that passes by itself, such as an approval that a
// flag grants, go without a notification.
const notifyDelay = time.Second

// An agent may ask for askBurst proposals and shells at once, and then for one
// each askInterval. The pace does not depend on the user's answers, so it
// reveals nothing of them.
const (
	askBurst    = 10
	askInterval = 30 * time.Second
)

// Notification is one for the desktop.
type Notification struct {
	Title, Body string
	// Panel, if set, is the id of the one that a click goes to.
	Panel string
	Kind  Kind
}

// Kind chooses a notification's sound. The zero value has none.
type Kind string

// The kinds that have a sound.
const (
	NeedsUser Kind = "needs_you"
	Done      Kind = "done"
)

// Pacer is safe for concurrent use.
type Pacer struct {
	raise func(Notification)

	mu sync.Mutex
	// pending and asking are by panel.
	pending map[string]*time.Timer
	asking  map[string]*rate.Limiter
}

// New returns a pacer that calls raise, on a goroutine of its own, for each notification that is due.
func New(raise func(Notification)) *Pacer {
	return &Pacer{raise: raise, pending: map[string]*time.Timer{}, asking: map[string]*rate.Limiter{}}
}

// Notify raises a notification at once.
func (p *Pacer) Notify(n Notification) { go p.raise(n) }

// NotifySoon replaces the panel's pending notification, so a panel raises at most one a second.
func (p *Pacer) NotifySoon(panel string, n Notification) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.withdraw(panel)
	n.Panel = panel
	p.pending[panel] = time.AfterFunc(notifyDelay, func() { p.raise(n) })
}

// Withdraw drops the panel's pending notification, which is no longer true.
func (p *Pacer) Withdraw(panel string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.withdraw(panel)
}

func (p *Pacer) withdraw(panel string) {
	if timer := p.pending[panel]; timer != nil {
		timer.Stop()
		delete(p.pending, panel)
	}
}

// Ask spends one of an agent's requests for the user's attention.
func (p *Pacer) Ask(panel string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.asking[panel] == nil {
		p.asking[panel] = rate.NewLimiter(rate.Every(askInterval), askBurst)
	}
	if !p.asking[panel].Allow() {
		return errors.New("You have asked the user for too many things in a short time, so this was not passed on. Mention it in your reply instead.")
	}
	return nil
}

// Forget is for a panel that has closed.
func (p *Pacer) Forget(panel string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.withdraw(panel)
	delete(p.asking, panel)
}
