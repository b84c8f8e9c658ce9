package view

import (
	"slices"

	"quay/panels/api"
)

// SetWindowOpen implements api.View.
func (v *View) SetWindowOpen(open bool) {
	v.update(func() { v.windowOpen, v.inFront, v.cover = open, v.inFront && open, api.Cover{} })
	if !open {
		v.listener.WindowClosed()
	}
}

// SetInFront implements api.View.
func (v *View) SetInFront(inFront bool) {
	var was bool
	v.update(func() { was, v.inFront = v.inFront, inFront })
	if inFront && !was {
		v.listener.CameToFront()
	}
}

// InFront reports whether the user is looking at the window.
func (v *View) InFront() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.inFront
}

// SetCover implements api.View.
func (v *View) SetCover(cover api.Cover) { v.update(func() { v.cover = cover }) }

// watched is the panel that the user is looking at, or "". It needs the lock.
func (v *View) watched() string {
	switch {
	case v.inFront && v.cover.On:
		return v.cover.Showing
	case !v.inFront || v.shown == nil:
		return ""
	}
	return v.shown.Focused
}

// IsWatched reports whether the user is looking at a panel.
func (v *View) IsWatched(id string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return id != "" && v.watched() == id
}

// OnScreen lists the panels that have a pane in an open window, the focused one first. Under
// a cover it is only one that the user has entered, so that leafing through dormant agents starts none.
func (v *View) OnScreen() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.cover.Entered {
		return []string{v.cover.Showing}
	}
	if !v.windowOpen && !v.visited || v.cover.On || v.shown == nil || len(v.shown.panels) == 0 {
		return nil
	}
	p := v.shown
	others := slices.DeleteFunc(slices.Clone(p.panels), func(id string) bool { return id == p.Focused || p.Zoomed || !p.Layout.Shows(id) })
	return append([]string{p.Focused}, others...)
}

// SetUnread marks a panel, unless the user is looking at it, or clears its mark.
func (v *View) SetUnread(id string, unread bool) {
	unread = unread && !v.IsWatched(id)
	if unread == v.Unread(id) {
		return // A program that rings without end must not redraw the window.
	}
	v.update(func() {
		if v.unread[id] = unread; !unread {
			delete(v.unread, id)
		}
	})
}

// Unread reports whether a panel is marked.
func (v *View) Unread(id string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.unread[id]
}
