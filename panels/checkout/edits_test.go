package checkout

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestActivityAsksForReadingsAndSilenceForNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked atomic.Int32
		hints := &editTimer{refresh: func() { asked.Add(1) }}
		during := func(length time.Duration, each100ms func()) int32 {
			for range length / (100 * time.Millisecond) {
				each100ms()
				time.Sleep(100 * time.Millisecond)
			}
			synctest.Wait()
			return asked.Swap(0)
		}
		nothing := func() {}

		if got := during(10*time.Minute, hints.output); got > 30 {
			t.Errorf("a chatty server caused %d readings in ten minutes", got)
		}
		hints.output()
		if got := during(time.Hour, nothing); got != 1 {
			t.Errorf("an hour of silence after output caused %d readings, want one", got)
		}
		hints.output()
		hints.expect()
		if got := during(editsSoon, nothing); got != 1 {
			t.Errorf("a command caused %d prompt readings, want one", got)
		}
		if got := during(10*editsSoon, hints.expect); got < 5 {
			t.Errorf("a stream of tool calls caused only %d readings", got)
		}
	})
}
