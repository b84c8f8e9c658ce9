//go:build unix

package keeper

import (
	"os"
	"slices"
	"sync"
	"time"
)

// outbox sends Quay's messages in order, and holds them while a stopped keeper takes none.
type outbox struct {
	mu      sync.Mutex
	queue   []message
	sending bool
}

// hangUp is not sent: at its turn, the connection is closed for writing.
var hangUp = message{Kind: "hang up"}

// post returns once the message is written, so that it outlasts a crash, unless the keeper is
// behind. A message whose files have been closed by its turn is dropped.
func (w *wire) post(m message, files ...*os.File) {
	o := &w.outbox
	o.mu.Lock()
	if m.files = files; m.Kind == kindNote {
		// Only the latest note counts, which bounds the queue.
		o.queue = slices.DeleteFunc(o.queue, func(old message) bool { return old.Kind == kindNote && old.Name == m.Name })
	}
	o.queue = append(o.queue, m)
	behind := o.sending
	o.sending = true
	o.mu.Unlock()
	if behind {
		return
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		for next, ok := o.take(); ok; next, ok = o.take() {
			// The reader notices a keeper that has died.
			if next.Kind == hangUp.Kind {
				_ = w.CloseWrite()
			} else {
				_ = w.send(next, next.files...)
			}
		}
	}()
	select {
	case <-sent:
	case <-time.After(time.Second):
	}
}

func (o *outbox) take() (m message, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sending = len(o.queue) > 0; o.sending {
		m, o.queue = o.queue[0], o.queue[1:]
	}
	return m, o.sending
}
