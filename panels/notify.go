package panels

import (
	"cmp"
	"strings"

	"quay/panels/attention"
)

// notify tells a user who is elsewhere, on this machine or at a window on another.
func (w *Workspace) notify(n attention.Notification) {
	// An answer can trail its turn's end, and a request its status, so both are read only now that the notification is due.
	if p := w.Snapshot().Panel(n.Panel); p != nil && n.Kind == attention.Done {
		n.Body = cmp.Or(p.LatestAnswer(), n.Body)
	} else if p != nil && n.Kind == attention.NeedsUser {
		n.Body = cmp.Or(p.Request, n.Body)
	}
	if n = w.fitForDesktop(n); w.notifyHere(n) && w.config.NotifyWindows != nil {
		w.config.NotifyWindows(n)
	}
}

// notifyHere uses this machine's desktop, and reports whether the user is away from the panel.
func (w *Workspace) notifyHere(n attention.Notification) (away bool) {
	if w.quitting.Load() || w.shared.View.IsWatched(n.Panel) {
		return false
	}
	now := w.config.Settings.Current()
	if now.Sounds && w.config.Chime != nil {
		go w.config.Chime(n.Kind)
	}
	if now.Notifications && !w.shared.View.InFront() {
		go w.config.Notify(w.fitForDesktop(n))
	}
	return true
}

// fitForDesktop masks the texts, and then cuts the body to what a notification has room for.
func (w *Workspace) fitForDesktop(n attention.Notification) attention.Notification {
	const room = 300
	n.Title, n.Body = w.masker.Mask(n.Title), strings.Join(strings.Fields(w.masker.Mask(n.Body)), " ")
	if body := []rune(n.Body); len(body) > room {
		n.Body = string(body[:room-1]) + "…"
	}
	return n
}
