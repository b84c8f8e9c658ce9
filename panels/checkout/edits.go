package checkout

import (
	"sync"
	"time"
)

// A terminal's output is the sign that files may have changed. The first output
// after a command or a tool call is followed up after editsSoon; output that
// just goes on, as from a dev server, ever more slowly down to editsLate.
const (
	editsSoon = 300 * time.Millisecond
	editsLate = 30 * time.Second
)

// editTimer turns a panel's activity into requests to measure its checkout. A
// silent panel makes none. It has its own lock, as it hears of every write.
type editTimer struct {
	refresh func()

	mu    sync.Mutex
	timer *time.Timer
	armed bool
	delay time.Duration
}

func (h *editTimer) expect() {
	h.mu.Lock()
	defer h.mu.Unlock()
	// Leave a prompt timer running, or a stream of events would put it off forever.
	if !h.armed || h.delay > editsSoon {
		h.delay = editsSoon
		h.arm()
	}
}

func (h *editTimer) output() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.armed {
		h.delay = min(max(2*h.delay, editsSoon), editsLate)
		h.arm()
	}
}

func (h *editTimer) arm() {
	h.armed = true
	if h.timer != nil {
		h.timer.Reset(h.delay)
		return
	}
	h.timer = time.AfterFunc(h.delay, func() {
		h.mu.Lock()
		h.armed = false
		h.mu.Unlock()
		h.refresh()
	})
}
