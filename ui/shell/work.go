package shell

import (
	"slices"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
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

// Post runs f on the frame loop. It may be called from any goroutine.
func (w *Window) Post(f func()) {
	w.postedMu.Lock()
	w.posted = append(w.posted, f)
	w.postedMu.Unlock()
	w.invalidate()
}

// DoThen runs work off the frame loop, and then done on it. Nothing shows that it runs.
func (w *Window) DoThen(work func() error, done func(error)) {
	go func() {
		err := work()
		w.Post(func() { done(err) })
	}()
}

// Do runs work, which may block, off the frame loop, and shows its error.
func (w *Window) Do(doing string, work func() error) {
	w.await(&wait{doing: doing}, work, w.Report)
}

// Busy reports whether work that the user asked for is under way.
func (w *Window) Busy() bool { return len(w.waits) > 0 }

func (w *Window) Report(err error) { w.kit.Report(err) }

// DoThenType is for work that moves the keyboard, such as opening a panel. What the user types
// meanwhile waits, so that it reaches the new panel and never the old one; if work fails it is dropped.
func (w *Window) DoThenType(doing string, work func() error, done func(error)) {
	w.await(&wait{doing: doing, holdsKeys: true}, work, done)
}

// DoThenShow is for slow work that the user need not wait for. done is told whether they have pressed and
// scrolled nothing since, as only then may its result take the keyboard.
func (w *Window) DoThenShow(doing string, work func() error, done func(err error, undisturbed bool)) {
	acts := w.input.Acts()
	w.await(&wait{doing: doing}, work, func(err error) { done(err, w.input.Acts() == acts) })
}

// DoThenOpen is DoThenType for what a menu or a dialog needs before it can open. Once the user has taken
// the keyboard back nothing opens, since their next Enter would confirm it.
func (w *Window) DoThenOpen(doing string, work func() error, open func()) {
	it := &wait{doing: doing, holdsKeys: true}
	w.await(it, work, func(err error) {
		if w.kit.Report(err) && it.holdsKeys {
			open()
		}
	})
}

func (w *Window) await(it *wait, work func() error, done func(error)) {
	if it.since, w.waits = time.Now(), append(w.waits, it); it.holdsKeys {
		w.input.Hold()
	}
	w.DoThen(work, func(err error) {
		w.waits = slices.DeleteFunc(w.waits, func(other *wait) bool { return other == it })
		done(err)
		w.releaseKeys(it, err == nil)
	})
}

func (w *Window) releaseKeys(it *wait, replay bool) {
	if it.holdsKeys {
		it.holdsKeys = false
		// An agent may have opened a dialog meanwhile, which these keys were not meant for.
		if replay && w.input.HasHeld() {
			w.Reread()
			if terminal := w.Terminal(w.project.Focused); terminal != nil {
				terminal.ExpectHeldInput(it.since)
			}
		}
		w.input.Release(replay)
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
func (w *Window) leave(it *wait) {
	if it.holdsKeys {
		w.user.View.KeepFocus()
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
