package panels

import (
	"cmp"
	"slices"
	"time"

	"quay/agents/status"
)

// notifyDelay lets a state that passes by itself, such as an approval that a
// flag grants, go without a notification.
const notifyDelay = time.Second

// SetWindowOpen tells the workspace whether it has a window. Arming ends with
// the window, where it showed.
func (w *Workspace) SetWindowOpen(open bool) {
	w.update(func() {
		w.windowOpen = open
		w.inFront = w.inFront && open
		for p := range w.allPanels {
			if p.web != nil && !open {
				p.web.Disarm()
			}
		}
	})
}

// SetInFront tells the workspace whether the user is looking at the window.
func (w *Workspace) SetInFront(inFront bool) {
	w.update(func() {
		if inFront && !w.inFront {
			w.refreshBranches()
		}
		w.inFront = inFront
		w.markSeen()
	})
}

func (w *Workspace) watched(p *panel) bool {
	return w.inFront && w.active == p.project && p.project.focused == p.id
}

func (w *Workspace) markSeen() {
	if w.active == nil {
		return
	}
	if p := w.panel(w.active.focused); p != nil && w.watched(p) {
		p.unread = false
	}
}

// FocusLongestWaiting goes to whoever has needed the user longest, then to the
// oldest unread result. Used again it goes on to the next. It reports whether
// there was anyone.
func (w *Workspace) FocusLongestWaiting() bool {
	waiting := w.Snapshot().Attention
	if len(waiting) == 0 {
		return false
	}
	w.update(func() {
		at := slices.IndexFunc(waiting, func(p *Panel) bool { return w.active != nil && p.ID == w.active.focused })
		if p := w.panel(waiting[(at+1)%len(waiting)].ID); p != nil {
			w.focus(p)
		}
	})
	return true
}

func attentionOrder(a, b *Panel) int {
	if a.NeedsUser != b.NeedsUser {
		if a.NeedsUser {
			return -1
		}
		return 1
	}
	return a.Since.Compare(b.Since)
}

// statusChanged keeps the unread mark, and notifies a user who is elsewhere.
func (w *Workspace) statusChanged(p *panel) {
	p.since = time.Now()
	p.unread = p.state.Finished && !w.watched(p)
	switch state := p.state; {
	case state.Status == status.Waiting:
		w.notifySoon(p, p.name+" needs you", state.Reason)
	case state.Status == status.Error:
		w.notifySoon(p, p.name+" hit an error", state.Reason)
	case state.Finished:
		w.notifySoon(p, p.name+" is done", cmp.Or(state.Task, p.cli.Title))
	}
}

// rang takes a bell, or a program's own notification if it has a text.
func (w *Workspace) rang(p *panel, text string) {
	if !w.watched(p) && !p.unread {
		p.unread = true
		w.changed()
	}
	if text != "" {
		w.notifySoon(p, p.name, w.headline(text))
	}
}

// notifySoon replaces the panel's pending notification, so a panel raises at most one a second.
func (w *Workspace) notifySoon(p *panel, title, body string) {
	if p.notification != nil {
		p.notification.Stop()
	}
	since := p.since
	p.notification = time.AfterFunc(notifyDelay, func() {
		w.notify(title, body, func() bool { return p.since.Equal(since) && !p.closed })
	})
}

// notify tells a user who is elsewhere, if stillTrue holds under the lock. It blocks.
func (w *Workspace) notify(title, body string, stillTrue func() bool) {
	w.mu.Lock()
	due := stillTrue() && !w.quitting && !w.inFront
	w.mu.Unlock()
	if due && w.config.Notify != nil && w.config.Settings.Current().Notifications {
		w.config.Notify(w.Mask(title), w.Mask(body))
	}
}
