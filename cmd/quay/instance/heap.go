package instance

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

const (
	// trimDelay is how long the collector must have rested before the heap is trimmed.
	trimDelay = 1500 * time.Millisecond
	// Less garbage than this is not worth a collection, so an idle Quay makes none.
	trimBytes = 4 << 20
)

// relaxGCAtStartup collects less for a moment. Reading the fonts would else take several
// collections, and a tenth of the time to the first frame.
func relaxGCAtStartup() {
	const percent, moment = 400, 500 * time.Millisecond
	usual := debug.SetGCPercent(percent)
	time.AfterFunc(moment, func() { debug.SetGCPercent(usual) })
}

// trimHeapAfterBursts gives memory back once a burst of work is over. Go would
// keep twice the live heap for good, and most of Quay's is terminals' history.
// It is woken by collections, not by a clock.
func trimHeapAfterBursts(delay time.Duration) {
	var trimmedAt atomic.Uint64 // bytes allocated so far
	timer := time.AfterFunc(delay, func() {
		var stats runtime.MemStats
		if runtime.ReadMemStats(&stats); stats.TotalAlloc-trimmedAt.Load() >= trimBytes {
			trimmedAt.Store(stats.TotalAlloc)
			debug.FreeOSMemory()
		}
	})
	afterEachCollection(func() { timer.Reset(delay) })
}

func afterEachCollection(f func()) {
	// A pointer keeps the object out of the allocator's shared blocks, whose cleanups may never run.
	runtime.AddCleanup(new(*byte), func(f func()) {
		f()
		afterEachCollection(f)
	}, f)
}
