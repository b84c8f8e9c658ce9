package panels

import (
	"context"
	"slices"
	"sync"
	"time"

	"quay/panels/git"
)

// A terminal's output is the sign that files may have changed. The first output
// after a command or a tool call is followed up after editsSoon; output that
// just goes on, as from a dev server, ever more slowly down to editsLate.
const (
	editsSoon = 300 * time.Millisecond
	editsLate = 30 * time.Second
)

// editHints turns a panel's activity into requests to measure its checkout. A
// silent panel makes none. It has its own lock, as it hears of every write.
type editHints struct {
	refresh func()

	mu    sync.Mutex
	timer *time.Timer
	armed bool
	delay time.Duration
}

// expect is called when something that is likely to edit files begins or ends.
// A nil receiver, that of a panel outside any repository, ignores it.
func (h *editHints) expect() {
	if h == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	// Leave a prompt timer running, or a stream of events would put it off forever.
	if !h.armed || h.delay > editsSoon {
		h.delay = editsSoon
		h.arm()
	}
}

func (h *editHints) output() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.armed {
		h.delay = min(max(2*h.delay, editsSoon), editsLate)
		h.arm()
	}
}

func (h *editHints) arm() {
	h.armed = true
	if h.timer != nil {
		h.timer.Reset(h.delay)
		return
	}
	h.timer = time.AfterFunc(h.delay, func() {
		h.mu.Lock()
		h.armed = false
		h.mu.Unlock()
		h.refresh()
	})
}

// followCheckout keeps the branch and line counts of a panel's checkout current.
func (w *Workspace) followCheckout(p *panel, r *run) {
	place := p.spec.place
	if !place.IsRepository() {
		return
	}
	w.monitor.Follow(place)
	p.edits = &editHints{refresh: func() { w.monitor.Refresh(place.Checkout) }}
	context.AfterFunc(r.alive, r.terminal.Watch(p.edits.output))
}

// leaveCheckout stops measuring a checkout once its last panel has closed.
func (w *Workspace) leaveCheckout(closed *panel) {
	if checkout := closed.spec.place.Checkout; wasLastInCheckout(closed) {
		w.monitor.Forget(checkout)
		delete(closed.project.branches, checkout)
	}
}

func wasLastInCheckout(closed *panel) bool {
	return !slices.ContainsFunc(closed.project.panels, func(p *panel) bool { return p.spec.place.Checkout == closed.spec.place.Checkout })
}

func (w *Workspace) branchChanged(checkout string, status git.Status) {
	w.update(func() {
		for p := range w.allPanels {
			if p.spec.place.Checkout == checkout {
				p.project.branches[checkout] = status
			}
		}
	})
}

// refreshBranches catches up with what an editor did while the user was away.
func (w *Workspace) refreshBranches() {
	for p := range w.allPanels {
		w.monitor.Refresh(p.spec.place.Checkout)
	}
}
