package feature

import (
	"sync"
	"sync/atomic"
	"time"
)

// finishLimit keeps work that hangs from holding up a restart for good.
const finishLimit = 10 * time.Second

// Background is the work that Quay waits for before it stops. Its zero value has none.
type Background struct {
	all       sync.WaitGroup
	finishing atomic.Int32
}

// Go starts work that a quit waits for. A restart does not: the next Quay takes it up.
func (b *Background) Go(work func()) { b.all.Go(work) }

// Finish starts work that a later Quay would know nothing of, so a restart waits for it too.
func (b *Background) Finish(work func()) {
	b.finishing.Add(1)
	b.all.Go(func() {
		defer b.finishing.Add(-1)
		work()
	})
}

// AwaitAll is for a quit.
func (b *Background) AwaitAll() { b.all.Wait() }

// AwaitFinishing is for a restart. It is no WaitGroup, as work may be added meanwhile.
func (b *Background) AwaitFinishing() {
	for began := time.Now(); b.finishing.Load() > 0 && time.Since(began) < finishLimit; {
		time.Sleep(5 * time.Millisecond)
	}
}
