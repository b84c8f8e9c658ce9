package platform

import (
	"sync/atomic"
	"time"
)

// retryAfter is how long a request for a frame may go unanswered before it is made again.
const retryAfter = 20 * time.Millisecond

// frameRequests makes sure that every request is followed by a frame that began after it. Gio ignores
// Invalidate from an earlier call until its loop next goes idle, and a frame can begin and end in between;
// the last output of a burst would then stay undrawn.
type frameRequests struct {
	invalidate func()
	retry      *time.Timer
	wanted     atomic.Bool
	// busyUntil is in Unix nanoseconds. Later than that, a request that gets no frame is one for a window
	// that is not on screen, and is not worth repeating.
	busyUntil atomic.Int64
}

func newFrameRequests(invalidate func()) *frameRequests {
	f := &frameRequests{invalidate: invalidate}
	f.retry = time.AfterFunc(time.Hour, func() {
		if f.wanted.Load() {
			f.invalidate()
			if time.Now().UnixNano() < f.busyUntil.Load() {
				f.retry.Reset(retryAfter)
			}
		}
	})
	return f
}

// request may be called from any goroutine.
func (f *frameRequests) request() {
	if !f.wanted.Swap(true) {
		f.retry.Reset(retryAfter)
	}
	f.invalidate()
}

func (f *frameRequests) began() {
	f.busyUntil.Store(time.Now().Add(time.Hour).UnixNano())
	f.wanted.Store(false)
}

func (f *frameRequests) ended() { f.busyUntil.Store(time.Now().Add(time.Second).UnixNano()) }

func (f *frameRequests) stop() {
	f.busyUntil.Store(0)
	f.retry.Stop()
}
