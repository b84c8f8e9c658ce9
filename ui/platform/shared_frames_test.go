package platform

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestRequestsThatCanWaitShareTheirFrames(t *testing.T) {
	for name, c := range map[string]struct {
		inFront, hidden, urgent bool
		least, most             int
	}{
		"in front": {true, false, false, 28, 31}, "behind": {false, false, false, 9, 11}, "hidden": {false, true, false, 0, 0},
		"urgent": {true, false, true, 1000, 1000}, "urgent but behind": {false, false, true, 9, 11}, "urgent but hidden": {true, true, true, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			var asked atomic.Bool
			shared := newSharedFrames(func() { asked.Store(true) })
			shared.began(c.inFront, c.hidden)
			frames := 0
			for range 1000 {
				shared.request(c.urgent)
				time.Sleep(time.Millisecond)
				if synctest.Wait(); asked.Swap(false) {
					frames++
					shared.began(c.inFront, c.hidden)
				}
			}
			if frames < c.least || frames > c.most {
				t.Errorf("%s, a second of requests got %d frames", name, frames)
			}
		})
	}
}

func TestAnyFrameAnswersARequestAndALoneOneIsNotDelayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked atomic.Int32
		shared := newSharedFrames(func() { asked.Add(1) })
		shared.began(true, false)
		shared.request(false)
		shared.began(true, false)
		if time.Sleep(time.Second); asked.Load() != 0 {
			t.Error("a frame was asked for after one had shown the change")
		}
		shared.request(false)
		if time.Sleep(time.Microsecond); asked.Load() != 1 {
			t.Error("a request to a quiet window had to wait")
		}
	})
}
