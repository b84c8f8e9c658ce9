// Package clickguard holds a rule of consent: an answer counts only for a question that the user has had
// before their eyes, and not for one that took its place under a double click or a key already on its way.
package clickguard

import "time"

// settleTime is how long a question that takes another's place cannot be answered. It outlasts a double
// click, and the moment between deciding on one request and pressing the key.
const settleTime = 500 * time.Millisecond

// Guard watches one place where questions are shown in turn. The zero ID is no question, and the zero Guard has shown none.
type Guard[ID comparable] struct {
	shown ID
	// left is when the last question left, and from is when this one can be answered.
	left, from time.Time
}

// Show records what is on screen now.
func (g *Guard[ID]) Show(id ID, now time.Time) {
	if id == g.shown {
		return
	}
	var none ID
	if g.shown != none {
		g.left = now
	}
	g.shown, g.from = id, g.left.Add(settleTime)
}

// Accepts reports whether an answer given now counts for that question.
func (g *Guard[ID]) Accepts(id ID, now time.Time) bool {
	return id == g.shown && !now.Before(g.from)
}

// enterDelay is how long a question that took the keyboard ignores Enter, which may have been meant for what had it.
const enterDelay = 400 * time.Millisecond

// AcceptsEnter reports whether Enter, pressed now, confirms a question that took the keyboard at shownAt.
func AcceptsEnter(shownAt, now time.Time) bool { return now.Sub(shownAt) >= enterDelay }
