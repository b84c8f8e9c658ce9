// Package link connects a Quay to the Quay of another machine, through the user's own ssh.
//
// A [Link] keeps one host connected. Each of its connections is a [Conn], on which either end opens
// a [Stream] for a named purpose. What the streams carry is the caller's business. Package onhost is
// what runs at the other end of ssh, and package linktest joins the two ends inside a test.
//
// A host is not trusted. All that this package reads from one is bounded, and text in a [State] or a
// [Prompt] holds no control character but the line feed.
package link

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 10 * time.Second
	// settledAfter is how long a connection has to last for its loss to count as a new problem.
	settledAfter = 5 * time.Second
	// slowLogin is how long a login takes before the user is shown what ssh has printed, which is mostly a banner.
	slowLogin = 3 * time.Second
)

// Config describes a Link. Only Host and Serve are required.
type Config struct {
	// Host is what the user would give ssh.
	Host string
	// Serve is called with each new connection, once the state is Online. The connection stays open if it
	// returns. The next is not made until it has, so it must return once Conn.Done is closed.
	Serve func(*Conn)
	// Changed is called with each new state, in order. It must not block or call the Link's Close.
	Changed func(State)
	// Ask puts one of ssh's questions to the user. An error declines it, and the Link then waits for Retry.
	// ctx ends when the question no longer matters. Without Ask, ssh asks on the terminal.
	Ask func(ctx context.Context, prompt Prompt) (answer string, err error)
	// Consent is asked before Quay puts its program on a host that has none. A refusal makes the Link
	// wait for Retry. Leave it nil where the user has already said so, as by `quay --host HOST`.
	Consent func(ctx context.Context, install Install) bool
	// Dial replaces ssh, in tests.
	Dial func(ctx context.Context) (*Conn, error)
}

// Link keeps a host connected until Close. It tries again for ever, unless only the user can help.
type Link struct {
	config Config
	stop   context.CancelFunc
	ended  chan struct{}
	retry  chan struct{}

	// reporting keeps calls of Changed in order, and is taken before mu.
	reporting sync.Mutex
	mu        sync.Mutex
	state     State
}

// Start returns at once, and connects in the background.
func Start(config Config) *Link {
	ctx, stop := context.WithCancel(context.Background())
	l := &Link{config: config, stop: stop, ended: make(chan struct{}), retry: make(chan struct{}, 1), state: State{Phase: Connecting}}
	go watchForWaking(ctx, time.Now, func() {
		if !l.State().Stopped {
			l.Retry()
		}
	})
	go l.run(ctx)
	return l
}

// State is how the link is now.
func (l *Link) State() State {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state
}

// Retry makes an offline link try at once, and an online one check that the host still answers.
func (l *Link) Retry() {
	select {
	case l.retry <- struct{}{}:
	default:
	}
}

// Close ends the connection and waits for Serve to return. The host's Quay and its agents go on.
func (l *Link) Close() {
	l.stop()
	<-l.ended
}

func (l *Link) report(state State) { l.change(func(now *State) { *now = state }) }

func (l *Link) change(apply func(*State)) {
	l.reporting.Lock()
	defer l.reporting.Unlock()
	l.mu.Lock()
	before := l.state
	apply(&l.state)
	state := l.state
	l.mu.Unlock()
	if state != before && l.config.Changed != nil {
		l.config.Changed(state)
	}
}

func (l *Link) run(ctx context.Context) {
	defer close(l.ended)
	var pause time.Duration
	// The user's master has probably died with a silent connection, and would hang each attempt. The first
	// attempts after a sleep often fail for want of a network, so this lasts until one succeeds.
	var avoidMaster bool
	for ctx.Err() == nil {
		l.report(State{Phase: Connecting, Why: l.State().Why})
		conn, err := l.dial(ctx, avoidMaster)
		if err == nil {
			began := time.Now()
			avoidMaster, err = false, l.hold(ctx, conn)
			if time.Since(began) > settledAfter {
				pause = 0
			}
		}
		if ctx.Err() != nil {
			break
		}
		stopped := errors.As(err, new(needsUser))
		avoidMaster = (avoidMaster || errors.Is(err, errSilent)) && !stopped
		l.report(State{Phase: Offline, Why: plainText(err.Error()), Stopped: stopped})
		var again <-chan time.Time
		if !stopped {
			again = time.After(pause)
		}
		pause = min(max(2*pause, firstPause), longestPause)
		select {
		case <-again:
		case <-l.retry:
			pause = firstPause
		case <-ctx.Done():
		}
	}
	l.report(State{Phase: Offline, Why: "The link is closed.", Stopped: true})
}

func (l *Link) dial(ctx context.Context, avoidMaster bool) (*Conn, error) {
	if l.config.Dial != nil {
		return l.config.Dial(ctx)
	}
	ctx, abandon := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer abandon(nil)
	said := &tail{}
	watching.Go(func() {
		for began := time.Now(); ; {
			select {
			case <-time.After(slowLogin):
				l.change(func(now *State) {
					if now.Phase == Connecting {
						now.Said = said.peek()
					}
				})
			case <-l.retry:
				// An attempt from before a sleep is waiting for a network that has gone.
				if l.State().Phase == Connecting && time.Since(began) > settledAfter {
					abandon(errSilent)
					l.Retry()
					return
				}
			case <-ctx.Done():
				return
			}
		}
	})
	login := Login{Host: l.config.Host, Ask: l.config.Ask, Consent: l.config.Consent, Report: l.report, said: said, lasting: true, ownConnection: avoidMaster}
	return login.connect(ctx, JoinMode)
}

// hold has the connection until it ends, and returns why it did.
func (l *Link) hold(ctx context.Context, conn *Conn) error {
	online := State{Phase: Online, Version: conn.greeting.Version, Warning: conn.greeting.Warning}
	l.report(online)
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() { l.config.Serve(conn) })
	for {
		select {
		case <-conn.measured:
			online.RoundTrip = conn.RoundTrip()
			l.report(online)
		case <-l.retry:
			go conn.probe()
		case <-ctx.Done():
			conn.Close()
			return ctx.Err()
		case <-conn.Done():
			return conn.Err()
		}
	}
}

// needsUser is a failure that trying again would only repeat, or make worse: a host locks an account
// after a few wrong passwords.
type needsUser struct{ error }

func (e needsUser) Unwrap() error { return e.error }

// watchForWaking calls woke after the machine has slept, which shows as a jump of the wall clock.
func watchForWaking(ctx context.Context, now func() time.Time, woke func()) {
	const tick = time.Second
	for last := now().Round(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(tick):
		}
		before := last
		if last = now().Round(0); last.Sub(before) > 5*tick {
			woke()
		}
	}
}
