//go:build unix

package keeper

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"quay/term/awake"
)

// mostAhead is how far reading the PTY may run ahead of the terminal. After Ctrl+C, this much
// of a flood is still shown.
const mostAhead = 256 << 10

// readAhead has one goroutine fill the ring while Read's caller parses what is in it. The
// kernel takes about as long to hand output over as the terminal takes to parse it.
type readAhead struct {
	begun sync.Once
	// arrived has a value after each fill, and is closed after the last; err is then set.
	arrived chan struct{}
	err     error
	// drained has a value after Read has left the ring less than half as full as it may be.
	drained chan struct{}
	wanted  context.Context
	stop    func()
	awake   awake.Budget // Read's own
	// jobEnd is the position in the ring after the last output that came while a job had the terminal.
	jobEnd atomic.Uint64
}

func (a *readAhead) prepare() {
	a.arrived, a.drained = make(chan struct{}, 1), make(chan struct{}, 1)
	a.wanted, a.stop = context.WithCancel(context.Background())
}

func raise(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

func (p *Program) read(buffer []byte) (n int, err error) {
	if p.ring == nil {
		return p.Process.Read(buffer)
	}
	a := &p.ahead
	a.begun.Do(func() { go p.fillRing() })
	for more := true; ; _, more = <-a.arrived {
		p.withRing(func(r *ring) {
			a.awake.Wait(func() bool { return r.unseen() > 0 })
			size := min(uint64(len(buffer)), r.unseen())
			if end, seen := a.jobEnd.Load(), r.seen.Load(); end > seen {
				size = min(size, end-seen) // so that JobWrote has one answer
			}
			if n = r.take(buffer[:size]); r.unseen() < mostAhead/2 {
				raise(a.drained)
			}
		})
		if n > 0 {
			a.awake.Earn(n)
			return n, nil
		} else if !more {
			return 0, a.err
		}
	}
}

// JobWrote is as pty.Process has it, though the job may have ended since its output was read ahead.
func (p *Program) JobWrote() bool {
	end := p.ahead.jobEnd.Load()
	return end > 0 && p.Seen() <= end || p.Busy()
}

func (p *Program) fillRing() {
	a := &p.ahead
	defer close(a.arrived)
	a.err = io.EOF
	p.withRing(func(r *ring) {
		read := func(buffer []byte) (int, error) {
			n, err := p.Process.Read(buffer)
			if p.Process.JobWrote() {
				a.jobEnd.Store(r.filled.Load() + uint64(n))
			}
			return n, err
		}
		for a.err = r.fill(read); a.err == nil; a.err = r.fill(read) {
			raise(a.arrived)
			for r.unseen() >= mostAhead {
				select {
				case <-a.drained:
				case <-a.wanted.Done():
					a.err = io.EOF
					return
				}
			}
		}
	})
}
