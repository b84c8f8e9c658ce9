package socket

import (
	"context"
	"sync/atomic"
	"time"
)

// Patience is how long the other end of a socket may be silent before it counts as stopped.
const Patience = 6 * time.Second

// Watchdog is a context that ends after Patience without a call of Heard.
type Watchdog struct {
	context.Context
	// Stop ends it at once.
	Stop   func()
	silent atomic.Int64
}

// Watch starts a Watchdog. It counts ticks and does not read the clock, so time in which this
// process was itself stopped or asleep is not held against the other.
func Watch() *Watchdog {
	const tick = Patience / 12
	w := new(Watchdog)
	w.Context, w.Stop = context.WithCancel(context.Background())
	go func() {
		defer w.Stop()
		for {
			select {
			case <-w.Done():
				return
			case <-time.After(tick):
				if w.silent.Add(int64(tick)) >= int64(Patience) {
					return
				}
			}
		}
	}()
	return w
}

// Heard begins the wait again.
func (w *Watchdog) Heard() { w.silent.Store(0) }
