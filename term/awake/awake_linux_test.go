package awake

import (
	"testing"
	"testing/synctest"
	"time"
)

// waited is how long b waits for something that never comes, if each look at it takes step.
func waited(b *Budget, step time.Duration) time.Duration {
	began := time.Now()
	b.Wait(func() bool { time.Sleep(step); return false })
	return time.Since(began)
}

func TestWaitingIsEarnedAndBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const step = time.Microsecond
		for bytes, want := range map[int]time.Duration{0: 0, 400: 400*perByte + step, 1 << 30: mostOwed + step} {
			var b Budget
			b.Earn(bytes)
			if first, second := waited(&b, step), waited(&b, step); first != want || second != 0 {
				t.Errorf("after %d bytes it waited %v and then %v, want %v once", bytes, first, second, want)
			}
		}
	})
}

func TestALostTurnStopsTheWaitingForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b Budget
		b.Earn(4096)
		waited(&b, 3*time.Millisecond)
		if b.Earn(1 << 20); waited(&b, time.Microsecond) > 0 {
			t.Error("it waits again within a megabyte")
		}
		if b.Earn(4 << 20); waited(&b, time.Microsecond) == 0 {
			t.Error("it never waits again")
		}
	})
}
