package fonts

import (
	"sync"
	"sync/atomic"
)

// later is a slow value that is computed once, when first waited for.
type later[T any] struct {
	wait func() T
	done atomic.Bool
}

func newLater[T any](compute func() T) *later[T] {
	l := new(later[T])
	l.wait = sync.OnceValue(func() T {
		defer l.done.Store(true)
		return compute()
	})
	return l
}

// get returns the value if it is ready, or if the caller is patient.
func (l *later[T]) get(patient bool) (value T, ready bool) {
	if patient || l.done.Load() {
		return l.wait(), true
	}
	return value, false
}
