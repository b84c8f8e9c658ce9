// Package linktest joins the two ends of a link inside a test, over a path that can be cut and slowed.
//
//	pair := linktest.NewPair(t, serveHost)
//	l := link.Start(link.Config{Host: "far", Dial: pair.Dial, Serve: serveWindow})
//	defer l.Close()
//
// It does not work under testing/synctest: yamux shares its timers, and waits while it holds locks.
package linktest

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"quay/bridge/remote/link"
)

// Pair is a host and the path to it. Any number of Links may dial it.
type Pair struct {
	serve            func(*link.Conn)
	fromHost, toHost atomic.Int64
	running          sync.WaitGroup

	mu        sync.Mutex
	roundTrip time.Duration
	rate      int
	down      bool
	// flowing is closed unless the path is stalled.
	flowing chan struct{}
	cuts    []context.CancelFunc
}

// NewPair calls serve, in a goroutine, with the host's end of each connection. When the test ends it
// cuts them all, and waits for serve to return.
func NewPair(t testing.TB, serve func(*link.Conn)) *Pair {
	p := &Pair{serve: serve, flowing: make(chan struct{})}
	close(p.flowing)
	t.Cleanup(func() {
		p.Down()
		p.running.Wait()
	})
	return p
}

// Dial is for link.Config. It also gives a test the window's end with no Link.
func (p *Pair) Dial(context.Context) (*link.Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down {
		return nil, errors.New("There is no route to the host.")
	}
	client, near := net.Pipe()
	far, host := net.Pipe()
	life, cut := context.WithCancel(context.Background())
	context.AfterFunc(life, func() { near.Close(); far.Close() })
	p.cuts = append(p.cuts, cut)
	p.running.Go(func() { p.carry(life, near, far, &p.toHost); cut() })
	p.running.Go(func() { p.carry(life, far, near, &p.fromHost); cut() })
	p.running.Go(func() { p.serve(link.Host(host)) })
	return link.Client(client), nil
}

// Cut ends every connection, and loses what is on its way. A Link then connects again.
func (p *Pair) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, cut := range p.cuts {
		cut()
	}
	p.cuts = nil
}

// Down cuts, and makes new connections fail until Up.
func (p *Pair) Down() {
	p.mu.Lock()
	p.down = true
	p.mu.Unlock()
	p.Cut()
}

// Stall lets nothing pass until Up, and tells neither end, as when a laptop sleeps.
func (p *Pair) Stall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case <-p.flowing:
		p.flowing = make(chan struct{})
	default:
	}
}

// Up undoes Down and Stall. Call the Link's Retry to spare the test its pause.
func (p *Pair) Up() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = false
	select {
	case <-p.flowing:
	default:
		close(p.flowing)
	}
}

// Slow sets the path's round trip and its rate each way. A rate of 0 is no limit.
func (p *Pair) Slow(roundTrip time.Duration, bytesPerSecond int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.roundTrip, p.rate = roundTrip, bytesPerSecond
}

// Bytes is how much each end has sent so far.
func (p *Pair) Bytes() (fromHost, toHost int64) { return p.fromHost.Load(), p.toHost.Load() }

type packet struct {
	data []byte
	due  time.Time
}

// carry takes all that it is given at once, as ssh does, so a sender that does not pace itself builds a queue.
func (p *Pair) carry(life context.Context, from io.Reader, to io.Writer, count *atomic.Int64) {
	queue := make(chan packet, 4096)
	go func() {
		defer close(queue)
		var free time.Time
		for buffer := make([]byte, 16<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			count.Add(int64(n))
			if now := time.Now(); now.After(free) {
				free = now
			}
			p.mu.Lock()
			if p.rate > 0 {
				free = free.Add(time.Duration(n) * time.Second / time.Duration(p.rate))
			}
			due := free.Add(p.roundTrip / 2)
			p.mu.Unlock()
			select {
			case queue <- packet{slices.Clone(buffer[:n]), due}:
			case <-life.Done():
			}
		}
	}()
	for next := range queue {
		select {
		case <-time.After(time.Until(next.due)):
		case <-life.Done():
			return
		}
		p.mu.Lock()
		flowing := p.flowing
		p.mu.Unlock()
		select {
		case <-flowing:
		case <-life.Done():
			return
		}
		if _, err := to.Write(next.data); err != nil {
			return
		}
	}
}
