package shell

import (
	"slices"
	"sync"
	"time"

	"gioui.org/layout"
	"gioui.org/op"

	"quay/ui/relay"
)

const (
	// UnnoticedWait is how long work may take before the window says so. Most ends sooner, and a sign
	// that flashed for it would be noise.
	UnnoticedWait = 200 * time.Millisecond
	// After stuckWait, Esc is taken as the user's way out and not as a key typed ahead.
	stuckWait = 5 * time.Second
)

// A wait is work off the frame loop that the user asked for.
type wait struct {
	// doing names it in the status bar: "Starting a shell".
	doing string
	since time.Time
	// holdsKeys is set while what the user types waits for it.
	holdsKeys bool
	// dialog, if set, is the one whose work it is.
	dialog Dialog
}

// worker runs work off the frame loop, brings its outcome back, and holds the user's keys meanwhile.
type worker struct {
	input *relay.Relay
	// invalidate asks for a frame, from any goroutine.
	invalidate func()
	// showOutput is nil unless there is a native window.
	showOutput func(mayBeEcho bool)
	// report shows an error, and says whether there was none.
	report func(error) bool
	// beforeReplay is called before keys that have waited since then are passed on.
	beforeReplay func(since time.Time)
	// keepFocus stops work that is under way from moving the keyboard.
	keepFocus func()
	waits     []*wait

	postedMu sync.Mutex
	posted   []func()
}

// runPosted is called at the start of each frame.
func (w *worker) runPosted() {
	w.postedMu.Lock()
	posted := w.posted
	w.posted = nil
	w.postedMu.Unlock()
	for _, f := range posted {
		f()
	}
}

func (w *worker) ShowOutput(mayBeEcho bool) {
	if w.showOutput == nil {
		w.invalidate()
		return
	}
	w.showOutput(mayBeEcho)
}

// Post runs f on the frame loop. It may be called from any goroutine.
func (w *worker) Post(f func()) {
	w.postedMu.Lock()
	w.posted = append(w.posted, f)
	w.postedMu.Unlock()
	w.invalidate()
}

// DoThen runs work off the frame loop, and then done on it. Nothing shows that it runs.
func (w *worker) DoThen(work func() error, done func(error)) {
	go func() {
		err := work()
		w.Post(func() { done(err) })
	}()
}

// Do runs work, which may block, off the frame loop, and shows its error.
func (w *worker) Do(doing string, work func() error) {
	w.await(&wait{doing: doing}, work, w.Report)
}

// Busy reports whether work that the user asked for is under way.
func (w *worker) Busy() bool { return len(w.waits) > 0 }

func (w *worker) Report(err error) { w.report(err) }

// DoThenType is for work that moves the keyboard, such as opening a panel. What the user types
// meanwhile waits, so that it reaches the new panel and never the old one; if work fails it is dropped.
func (w *worker) DoThenType(doing string, work func() error, done func(error)) {
	w.await(&wait{doing: doing, holdsKeys: true}, work, done)
}

// DoThenShow is for slow work that the user need not wait for. done is told whether they have pressed and
// scrolled nothing since, as only then may its result take the keyboard.
func (w *worker) DoThenShow(doing string, work func() error, done func(err error, undisturbed bool)) {
	acts := w.input.Acts()
	w.await(&wait{doing: doing}, work, func(err error) { done(err, w.input.Acts() == acts) })
}

// DoThenOpen is DoThenType for what a menu or a dialog needs before it can open. Once the user has taken
// the keyboard back nothing opens, since their next Enter would confirm it.
func (w *worker) DoThenOpen(doing string, work func() error, open func()) {
	it := &wait{doing: doing, holdsKeys: true}
	w.await(it, work, func(err error) {
		if w.report(err) && it.holdsKeys {
			open()
		}
	})
}

func (w *worker) await(it *wait, work func() error, done func(error)) {
	if it.since, w.waits = time.Now(), append(w.waits, it); it.holdsKeys {
		w.input.Hold()
	}
	w.DoThen(work, func(err error) {
		w.waits = slices.DeleteFunc(w.waits, func(other *wait) bool { return other == it })
		done(err)
		w.releaseKeys(it, err == nil)
	})
}

func (w *worker) releaseKeys(it *wait, replay bool) {
	if it.holdsKeys {
		it.holdsKeys = false
		// An agent may have opened a dialog meanwhile, which these keys were not meant for.
		if replay && w.input.HasHeld() {
			w.beforeReplay(it.since)
		}
		w.input.Release(replay)
	}
}

func (w *Window) expectHeldKeys(since time.Time) {
	w.Reread()
	if terminal := w.Terminal(w.project.Focused); terminal != nil {
		terminal.ExpectHeldInput(since)
	}
}

// leaveStuckWaits gives the keyboard back when Esc is pressed during work that drags on, such as a push to a
// remote that does not answer. The work goes on.
func (w *Window) leaveStuckWaits(now time.Time) {
	if !w.input.Escaped() {
		return
	}
	for _, it := range w.waits {
		if now.Sub(it.since) >= stuckWait {
			w.leave(it)
			w.CloseDialog(it.dialog)
		}
	}
}

// leave gives the keyboard back for good: a panel that the work goes on to open does not take it.
func (w *worker) leave(it *wait) {
	if it.holdsKeys {
		w.keepFocus()
	}
	w.releaseKeys(it, false)
}

// progress is the status bar's sign of the longest wait, or nil while there is none to speak of.
func (w *Window) progress(gtx layout.Context) layout.Widget {
	for _, it := range w.waits {
		if it.dialog != nil && it.dialog == w.dialog { // The dialog shows it.
			continue
		}
		if shows := it.since.Add(UnnoticedWait); gtx.Now.Before(shows) {
			gtx.Execute(op.InvalidateCmd{At: shows})
			return nil
		}
		return w.kit.Waiting(it.doing)
	}
	return nil
}
