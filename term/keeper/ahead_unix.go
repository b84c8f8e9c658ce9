//go:build unix

package keeper

import (
	"context"
	"io"
	"sync"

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
			if n = r.take(buffer); r.unseen() < mostAhead/2 {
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

func (p *Program) fillRing() {
	a := &p.ahead
	defer close(a.arrived)
	a.err = io.EOF
	p.withRing(func(r *ring) {
		for a.err = r.fill(p.Process.Read); a.err == nil; a.err = r.fill(p.Process.Read) {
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
