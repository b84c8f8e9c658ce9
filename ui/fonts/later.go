package fonts

import (
	"sync"
	"sync/atomic"
)

// later is a slow value that is computed once, when first asked for.
type later[T any] struct {
	wait          func() T
	started, done atomic.Bool
}

func newLater[T any](compute func() T) *later[T] {
	return &later[T]{wait: sync.OnceValue(compute)}
}

// poll never blocks. Its first call starts the work, which ends by calling arrived.
func (l *later[T]) poll(arrived func()) (value T, ready bool) {
	if l.done.Load() {
		return l.wait(), true
	}
	if !l.started.Swap(true) {
		go func() {
			l.wait()
			l.done.Store(true)
			arrived()
		}()
	}
	return value, false
}
