package link

import (
	"io"
	"sync"
	"time"
)

const (
	minWindow, maxWindow = 24 << 10, 8 << 20
	minPiece, maxPiece   = 4 << 10, 64 << 10
	// queueTarget is how long a key may have to wait behind bulk data.
	queueTarget = 8 * time.Millisecond
	// rateMemory is how long the best rate counts, so that jitter does not shrink the window.
	rateMemory = 2 * time.Second
)

// pacer keeps bulk data out of the queues on the way. ssh and TCP would take megabytes, and a key could
// not overtake them. So no more is in flight than the path carries in one round trip and queueTarget.
// A ping after each piece tells when it has arrived, and how long the queue was.
type pacer struct {
	ping func() (time.Duration, error)
	done <-chan struct{}
	// turn is held by the writer that is next. A channel serves those that wait in order.
	turn, freed chan struct{}
	// next is when the holder of turn may send.
	next time.Time

	mu               sync.Mutex
	inFlight, window int
	// base is the round trip with no queue, and rate is in bytes a second.
	base time.Duration
	rate float64
	// rateAt is when the rate was seen, and emptyAt when an empty queue last was.
	rateAt, emptyAt time.Time
}

func newPacer(ping func() (time.Duration, error), done <-chan struct{}) *pacer {
	return &pacer{ping: ping, done: done, turn: make(chan struct{}, 1), freed: make(chan struct{}, 1), window: 2 * minWindow}
}

// write sends the first piece of data, when there is room for it.
func (p *pacer) write(to io.Writer, data []byte) (int, error) {
	piece, ahead, err := p.reserve(len(data))
	if err != nil {
		return 0, err
	}
	written := make(chan struct{})
	defer close(written)
	go func() {
		select {
		case <-written:
			if took, err := p.ping(); err == nil {
				p.arrived(ahead, took)
			}
		case <-time.After(4 * queueTarget): // A stream that nobody reads must not keep room from the others.
		}
		p.release(piece)
	}()
	return to.Write(data[:piece])
}

// reserve returns how much may be sent, and how much is then in flight.
func (p *pacer) reserve(wanted int) (piece, inFlight int, err error) {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	if early := time.Until(p.next); early > time.Millisecond {
		time.Sleep(early)
	}
	for {
		p.mu.Lock()
		if p.inFlight < p.window {
			defer p.mu.Unlock()
			// A piece is itself a queue, for as long as it takes to pass.
			piece = min(wanted, max(minPiece, min(int(p.rate*(queueTarget/4).Seconds()), maxPiece)))
			p.inFlight += piece
			// Pieces are spread over most of a round trip, as a window sent at once would be a queue too.
			if now := time.Now().Add(-time.Millisecond); now.After(p.next) {
				p.next = now
			}
			p.next = p.next.Add(p.base * time.Duration(piece) / time.Duration(p.window) * 4 / 5)
			return piece, p.inFlight, nil
		}
		p.mu.Unlock()
		select {
		case <-p.freed:
		case <-p.done:
			return 0, 0, ErrLost
		}
	}
}

func (p *pacer) release(piece int) {
	p.mu.Lock()
	p.inFlight -= piece
	p.mu.Unlock()
	select {
	case p.freed <- struct{}{}:
	default:
	}
}

// arrived learns from bytes that crossed in took.
func (p *pacer) arrived(bytes int, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.base == 0 || took < p.base {
		p.base = took
	}
	// A sender with little to say shows nothing of what the path can carry.
	full := bytes >= p.window*3/4
	if rate := float64(bytes) / took.Seconds(); rate > p.rate || full && time.Since(p.rateAt) > rateMemory {
		p.rate, p.rateAt = rate, time.Now()
	} else if !full {
		return
	}
	window := int(p.rate * (p.base + queueTarget).Seconds())
	if took < p.base+queueTarget/2 {
		p.emptyAt = time.Now()
		window = max(window, bytes*3/2)
	}
	// A queue that was empty within the last round trip is only a burst.
	if window > p.window || full && time.Since(p.emptyAt) > took {
		p.window = max(minWindow, min(window, maxWindow))
	}
}

// measure learns from a heartbeat, which is how a path that has become longer is noticed.
func (p *pacer) measure(took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.base == 0 || took < p.base {
		p.base = took
	} else if p.inFlight == 0 {
		p.base += (took - p.base) / 4
	}
}
