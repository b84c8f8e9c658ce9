package ui

import (
	"slices"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
)

const (
	// unnoticedWait is how long work may take before the window says so. Most ends sooner, and a sign
	// that flashed for it would be noise.
	unnoticedWait = 200 * time.Millisecond
	// After stuckWait, Esc is taken as the user's way out and not as a key typed ahead.
	stuckWait = 5 * time.Second
)

// A wait is work off the frame loop that the user asked for.
type wait struct {
	// doing names it in the status bar: "Starting Codex".
	doing string
	since time.Time
	// holdsKeys is set while what the user types waits for it.
	holdsKeys bool
	// dialog, if set, is the one whose work it is.
	dialog dialog
}

// post runs f on the frame loop. It may be called from any goroutine.
func (w *Window) post(f func()) {
	w.postedMu.Lock()
	w.posted = append(w.posted, f)
	w.postedMu.Unlock()
	w.invalidate()
}

// doThen runs work off the frame loop, and then done on it. Nothing shows that it runs.
func (w *Window) doThen(work func() error, done func(error)) {
	go func() {
		err := work()
		w.post(func() { done(err) })
	}()
}

// do runs work, which may block, off the frame loop, and shows its error.
func (w *Window) do(doing string, work func() error) {
	w.await(&wait{doing: doing}, work, w.report)
}

func (w *Window) report(err error) { w.kit.Report(err) }

// doThenType is for work that moves the keyboard, such as opening a panel. What the user types
// meanwhile waits, so that it reaches the new panel and never the old one; if work fails it is dropped.
func (w *Window) doThenType(doing string, work func() error, done func(error)) {
	w.await(&wait{doing: doing, holdsKeys: true}, work, done)
}

// fetchThen is doThenType for what a menu or a dialog needs before it can open. Once the user has taken
// the keyboard back nothing opens, since their next Enter would confirm it.
func fetchThen[T any](w *Window, doing string, fetch func() (T, error), open func(T)) {
	var fetched T
	it := &wait{doing: doing, holdsKeys: true}
	w.await(it, func() (err error) {
		fetched, err = fetch()
		return err
	}, func(err error) {
		if w.kit.Report(err) && it.holdsKeys {
			open(fetched)
		}
	})
}

func (w *Window) await(it *wait, work func() error, done func(error)) {
	if it.since, w.waits = time.Now(), append(w.waits, it); it.holdsKeys {
		w.input.Hold()
	}
	w.doThen(work, func(err error) {
		w.waits = slices.DeleteFunc(w.waits, func(other *wait) bool { return other == it })
		done(err)
		w.releaseKeys(it, err == nil)
	})
}

func (w *Window) releaseKeys(it *wait, replay bool) {
	if it.holdsKeys {
		it.holdsKeys = false
		// An agent may have opened a dialog meanwhile, which these keys were not meant for.
		if p := w.workspace.Snapshot().Focused(); replay && w.input.HasHeld() && p != nil && p.Terminal != nil {
			p.Terminal.ExpectHeldInput(it.since)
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
			w.closeDialog(it.dialog)
		}
	}
}

// leave gives the keyboard back for good: a panel that the work goes on to open does not take it.
func (w *Window) leave(it *wait) {
	if it.holdsKeys {
		w.workspace.KeepFocus()
	}
	w.releaseKeys(it, false)
}

// progress is the status bar's sign of the longest wait, or nil while there is none to speak of.
func (w *Window) progress(gtx layout.Context) layout.Widget {
	for _, it := range w.waits {
		if it.dialog != nil && it.dialog == w.dialog { // The dialog shows it.
			continue
		}
		if shows := it.since.Add(unnoticedWait); gtx.Now.Before(shows) {
			gtx.Execute(op.InvalidateCmd{At: shows})
			return nil
		}
		return w.kit.Waiting(it.doing)
	}
	return nil
}
