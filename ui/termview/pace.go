package termview

import (
	"sync"
	"time"

	"quay/term"
)

const (
	// More output than floodBytes between two frames is a flood: nobody can read
	// it, so it is shown every floodGap and the processor is left to the parser.
	// A whole screen in true colour is less.
	floodBytes = 128 << 10
	floodGap   = 50 * time.Millisecond
	// outputGap spaces other frames that output asks for, where no display does.
	outputGap = 8 * time.Millisecond
	// Gio draws a frame for every key press. Waiting this long in it for the
	// echo shows the echo a whole frame sooner.
	echoWait = 2 * time.Millisecond
	// Gio can drop an Invalidate that races with a frame, so one that has brought
	// no frame after this long is repeated, once.
	askAgainAfter = 200 * time.Millisecond
)

// pacer decides when a terminal's changes get a frame.
type pacer struct {
	invalidate func()
	unwatch    func()
	timer      *time.Timer
	echo       chan struct{}

	mu       sync.Mutex
	changed  bool      // the snapshot is out of date
	promised bool      // a frame is on its way, so further changes need do nothing
	asked    bool      // and invalidate has been called for it
	earliest time.Time // for the next frame

	// These belong to the window's goroutine.
	typed    bool
	waitedIn time.Time // the frame that last waited for an echo
}

func watch(t *term.Terminal, invalidate func()) *pacer {
	p := &pacer{invalidate: invalidate, echo: make(chan struct{}, 1), changed: true, promised: true}
	p.timer = time.AfterFunc(time.Hour, p.ask)
	p.timer.Stop()
	p.unwatch = t.Watch(p.change)
	return p
}

func (p *pacer) stop() {
	p.unwatch()
	p.frameBegan()
}

// change runs after every write, so its usual path is one lock.
func (p *pacer) change() {
	p.mu.Lock()
	first, promised := !p.changed, p.promised
	p.changed, p.promised = true, true
	var wait time.Duration
	if !promised {
		if wait = time.Until(p.earliest); wait > 0 {
			p.timer.Reset(wait)
		}
	}
	p.mu.Unlock()
	if first {
		select {
		case p.echo <- struct{}{}:
		default:
		}
	}
	if !promised && wait <= 0 {
		p.ask()
	}
}

func (p *pacer) ask() {
	p.mu.Lock()
	if !p.asked && p.changed {
		p.asked = true
		p.timer.Reset(askAgainAfter)
	}
	p.mu.Unlock()
	p.invalidate()
}

// frameBegan holds back requests until refresh: this frame will show those changes.
func (p *pacer) frameBegan() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.promised, p.asked = true, false
	p.timer.Stop()
}

// refresh brings the snapshot up to date.
func (p *pacer) refresh(t *term.Terminal, snapshot *term.Snapshot, frame time.Time) {
	typed := p.typed
	p.typed = false
	if typed && frame != p.waitedIn {
		p.waitedIn = frame
		p.awaitEcho(t, snapshot)
	}
	before := snapshot.Output
	if !p.take(t, snapshot, false) {
		return
	}
	gap := outputGap
	switch {
	case snapshot.Output-before > floodBytes && before != 0:
		gap = floodGap
	case typed:
		gap = 0
	}
	p.mu.Lock()
	p.earliest = time.Now().Add(gap)
	p.mu.Unlock()
}

// take refills the snapshot if the terminal has changed. hold keeps requests held back.
func (p *pacer) take(t *term.Terminal, snapshot *term.Snapshot, hold bool) bool {
	p.mu.Lock()
	changed := p.changed
	p.changed, p.promised = false, hold
	select {
	case <-p.echo:
	default:
	}
	p.mu.Unlock()
	if changed {
		t.Snapshot(snapshot)
	}
	return changed
}

func (p *pacer) awaitEcho(t *term.Terminal, snapshot *term.Snapshot) {
	// Typing itself may count as a change, as when it ends a selection.
	before := snapshot.Output
	if p.take(t, snapshot, true) && snapshot.Output != before {
		return
	}
	select {
	case <-p.echo:
	case <-time.After(echoWait):
	}
}
