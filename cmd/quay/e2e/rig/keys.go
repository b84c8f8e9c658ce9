package rig

import "strings"

// WaitFocused waits until the window's title names this panel as the one with the keyboard.
func WaitFocused(q *Quay, w *Window, name string) {
	q.Wait(name+" to have the keyboard", func() bool { return strings.HasPrefix(w.Title(), name+" — ") })
}

// FromPalette runs the palette's best match for query.
func FromPalette(w *Window, query string) {
	w.Key("ctrl+shift+p")
	w.Type(query)
	w.Key("Return")
}
