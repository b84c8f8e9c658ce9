package chrome

import "sync"

// Queue hands items to one function, in order, on a goroutine of its own.
// Push never blocks, so neither the pipe's reader nor the frame loop can be
// held up by a slow consumer. An idle queue has no goroutine.
type Queue[T any] struct {
	consume func(T)

	mu       sync.Mutex
	items    []T
	draining bool
}

// NewQueue returns a queue that feeds consume.
func NewQueue[T any](consume func(T)) *Queue[T] {
	return &Queue[T]{consume: consume}
}

// Push adds an item.
func (q *Queue[T]) Push(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = append(q.items, item)
	if !q.draining {
		q.draining = true
		go q.drain()
	}
}

func (q *Queue[T]) drain() {
	for {
		q.mu.Lock()
		items := q.items
		q.items = nil
		q.draining = len(items) > 0
		q.mu.Unlock()
		if len(items) == 0 {
			return
		}
		for _, item := range items {
			q.consume(item)
		}
	}
}
