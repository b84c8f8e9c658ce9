package mirror

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTheAnswerToAKeyEndsAFloodsPause(t *testing.T) {
	const never = time.Hour
	for name, test := range map[string]struct{ key, printsUntil, want time.Duration }{
		"a flood":               {never, never, skipPause},
		"a key that it ignores": {10 * time.Millisecond, never, skipPause},
		"a key that stops it":   {10 * time.Millisecond, 15 * time.Millisecond, 15*time.Millisecond + 2*settleTime},
	} {
		synctest.Test(t, func(t *testing.T) {
			v, changed := &viewer{wake: make(chan struct{}, 1), used: make(chan struct{}, 1)}, make(chan struct{}, 1)
			began := time.Now()
			defer time.AfterFunc(test.key, v.noteUse).Stop()
			go func() {
				for ; time.Since(began) < min(test.printsUntil, 2*skipPause); time.Sleep(300 * time.Microsecond) {
					raise(changed)
				}
			}()
			v.rest(skipPause, changed)
			if took := time.Since(began); took > test.want || took < min(test.printsUntil, skipPause) || len(changed)+len(v.wake) == 0 {
				t.Errorf("%s paused for %v, and left %d signals", name, took, len(changed)+len(v.wake))
			}
			time.Sleep(time.Second)
		})
	}
}
