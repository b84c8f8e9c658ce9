package termview

import (
	"sync"
	"time"

	"quay/term"
)

const (
	// outputGap spaces the frames that output asks for, where no display does.
	outputGap = 8 * time.Millisecond
	// gather lets the rest of an update that takes several writes into its frame.
	gather = time.Millisecond
	// Nobody can read a flood, so it is shown every floodGap and the processor is
	// left to the parser. It is known at its start by floodWrites within one
	// wait. Drawing itself can stall the writes, so from then on it is known
	// by floodBytes between two frames, which is more than a screen in true colour.
	floodWrites = 16
	floodBytes  = 128 << 10
	floodGap    = 50 * time.Millisecond
	// Gio draws a frame for every key press. Waiting this long in it for the
	// echo shows the echo a whole frame sooner.
	echoWait = 2 * time.Millisecond
)

// pacer decides when a terminal's changes get a frame.
type pacer struct {
	invalidate func()
	unwatch    func()
	timer      *time.Timer
	echo       chan struct{} // signalled by the first change after a snapshot

	mu       sync.Mutex
	changed  bool      // the snapshot is out of date
	promised bool      // a frame is on its way, so further changes need do nothing
	began    time.Time // the first change since the last snapshot
	writes   int       // since the last snapshot or tick
	flooding bool      // as of the last snapshot
	shown    time.Time // the last snapshot that no key asked for

	// These belong to the window's goroutine.
	typed    bool
	waitedIn time.Time // the frame that last waited for an echo
	judgedIn time.Time // the frame that last set flooding
}

func watch(t *term.Terminal, invalidate func()) *pacer {
	p := &pacer{invalidate: invalidate, echo: make(chan struct{}, 1), changed: true, promised: true}
	p.timer = time.AfterFunc(time.Hour, p.tick)
	p.timer.Stop()
	p.unwatch = t.Watch(p.change)
	return p
}

func (p *pacer) stop() {
	p.unwatch()
	p.take(false)
	p.frameBegan()
}

// change runs after every write, so its usual path is one lock.
func (p *pacer) change() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writes++
	if !p.changed {
		p.changed, p.began = true, time.Now()
		p.echo <- struct{}{} // take has emptied it
	}
	if !p.promised {
		p.promised = true
		p.timer.Reset(max(outputGap-time.Since(p.shown), gather))
	}
}

// tick asks for the promised frame, unless a flood has just begun or was shown lately.
func (p *pacer) tick() {
	p.mu.Lock()
	var left time.Duration
	if p.writes >= floodWrites {
		left = floodGap - time.Since(p.began)
	} else if p.flooding {
		left = floodGap - time.Since(p.shown)
	}
	ask := p.changed && left <= 0
	p.writes = 0
	if left > 0 {
		p.timer.Reset(min(outputGap, left))
	}
	p.mu.Unlock()
	if ask {
		p.invalidate()
	}
}

// frameBegan holds back requests until refresh: this frame will show those changes.
func (p *pacer) frameBegan() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.promised = true
	p.timer.Stop()
}

// refresh brings the snapshot up to date.
func (p *pacer) refresh(t *term.Terminal, snapshot *term.Snapshot, frame time.Time) {
	before := snapshot.Output
	if p.typed && frame != p.waitedIn {
		p.waitedIn = frame
		p.awaitEcho(t, snapshot)
	}
	if p.take(false) {
		t.Snapshot(snapshot)
	}
	// A window may lay one frame out more than once, and the first sees the bytes.
	if before != 0 && frame != p.judgedIn {
		p.judgedIn = frame
		p.mu.Lock()
		p.flooding = snapshot.Output-before > floodBytes
		p.mu.Unlock()
	}
	p.typed = false
}

// take reports whether a new snapshot is needed, and assumes that it will be taken.
func (p *pacer) take(stillInFrame bool) (changed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	changed = p.changed
	p.changed, p.promised, p.writes = false, stillInFrame, 0
	if changed && !p.typed {
		p.shown = time.Now()
	}
	select {
	case <-p.echo:
	default:
	}
	return changed
}

func (p *pacer) awaitEcho(t *term.Terminal, snapshot *term.Snapshot) {
	// Typing itself may count as a change, as when it ends a selection.
	if before := snapshot.Output; p.take(true) {
		if t.Snapshot(snapshot); snapshot.Output != before {
			return
		}
	}
	select {
	case <-p.echo:
	case <-time.After(echoWait):
	}
}
