package panels

import (
	"slices"

	"quay/panels/api"
)

// InUse implements api.Process. A shell at its prompt does not count.
func (w *Workspace) InUse() bool {
	return slices.ContainsFunc(w.Snapshot().AllPanels(), func(p *api.Panel) bool { return p.IsAgent() && p.PID != 0 || panels{w}.Busy(p.ID) })
}

// Signalled comes before a Quit that a signal asked for.
func (w *Workspace) Signalled() {
	w.features.bus.Quit()
	w.features.bus.Quit(w.features.terminals.Signalled()...)
}

// Quit implements api.Process.
func (w *Workspace) Quit() {
	w.quit.Do(func() {
		f := &w.features
		f.bus.Quit()
		f.orders.Close()
		f.finisher.Close()
		w.saveLast()
		w.mu.Lock()
		w.quitting.Store(true)
		entries := w.entries()
		w.mu.Unlock()
		f.terminals.Quit()
		for _, e := range entries {
			e.panel.Stop("was stopped")
		}
		f.turns.Close()
		f.checkouts.Close()
		f.browsers.Close()
		w.shared.Background.AwaitAll()
		_ = f.cards.Close() // Every card is on disk already.
		w.shared.Feed.Close()
	})
}

// Done implements api.Process.
func (w *Workspace) Done() <-chan struct{} { return w.shared.Feed.Done() }

// HandOver leaves everything as a new Quay will want to find it, and ends no
// program. The process must be replaced or end straight afterwards.
func (w *Workspace) HandOver() {
	f := &w.features
	f.orders.Close()
	f.finisher.Close()
	w.saveLast()
	f.browsers.Close()
	f.turns.Close()
	w.shared.Background.AwaitFinishing()
	_ = f.cards.Close() // Every card is on disk already.
	w.leaveNotes()
}
