// Package awake lets a reader wait for the next part of a flood without going to sleep.
//
// A PTY hands over 4 KB at a time, and putting a thread to sleep and waking it takes longer than
// parsing that. Linux also tends to wake a thread on its waker's processor, where the two then take turns.
package awake

import "time"

const (
	// A program that prints 1 MB/s can cost a reader 2.5% of a core in waiting, and a quiet one nothing.
	perByte  = 25 * time.Nanosecond
	mostOwed = 200 * time.Microsecond
	// On a busy machine a thread that yields waits out another's turn, while one that sleeps is
	// woken ahead of it. So time past the budget is paid back many times over, in waits asleep.
	overdraftRate = 32
	mostOverdrawn = 100 * time.Millisecond
)

// Budget is the waiting that output has earned one goroutine. The zero value is ready.
type Budget struct{ left time.Duration }

// Earn counts bytes that were read.
func (b *Budget) Earn(bytes int) { b.left = min(b.left+time.Duration(bytes)*perByte, mostOwed) }

// Wait returns when ready does, or sooner if the budget runs out. Any thread with work to do goes first.
func (b *Budget) Wait(ready func() bool) {
	if !pays || b.left <= 0 || ready() {
		return
	}
	deadline := time.Now().Add(b.left)
	for done := false; !done && b.left > 0; b.left = time.Until(deadline) {
		yield()
		done = ready()
	}
	if b.left < 0 {
		b.left = max(b.left*overdraftRate, -mostOverdrawn)
	}
}
