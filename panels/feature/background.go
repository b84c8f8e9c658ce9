package feature

import (
	"sync/atomic"
	"time"
)

// finishLimit keeps work that hangs from holding up a restart for good.
const finishLimit = 10 * time.Second

// Background is the work that Quay waits for before it stops. Its zero value has none.
//
// It has no WaitGroup, which may panic if work is added just as a wait ends, as when a panel closes during a quit.
type Background struct {
	all, finishing atomic.Int32
}

// Go starts work that a quit waits for. A restart does not: the next Quay takes it up.
func (b *Background) Go(work func()) {
	b.all.Add(1)
	go func() {
		defer b.all.Add(-1)
		work()
	}()
}

// Finish starts work that a later Quay would know nothing of, so a restart waits for it too.
func (b *Background) Finish(work func()) {
	b.finishing.Add(1)
	b.Go(func() {
		defer b.finishing.Add(-1)
		work()
	})
}

// AwaitAll is for a quit.
func (b *Background) AwaitAll() { await(func() bool { return b.all.Load() == 0 }) }

// AwaitFinishing is for a restart.
func (b *Background) AwaitFinishing() {
	began := time.Now()
	await(func() bool { return b.finishing.Load() == 0 || time.Since(began) >= finishLimit })
}

func await(done func() bool) {
	for !done() {
		time.Sleep(2 * time.Millisecond)
	}
}
