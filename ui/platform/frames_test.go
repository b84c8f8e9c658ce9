package platform

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestARequestForAFrameIsRepeatedUntilOneBegins(t *testing.T) {
	var calls atomic.Int32
	frames := newFrameRequests(func() { calls.Add(1) })
	defer frames.stop()
	frames.began()
	frames.request()
	for deadline := time.Now().Add(time.Minute); calls.Load() < 3; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("a request made during a frame was passed on %d times", calls.Load())
		}
	}
}
