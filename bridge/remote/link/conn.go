package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"
)

const (
	// MaxStreams is how many streams a connection may have. Each holds at most 256 KiB that is unread.
	MaxStreams = 1024
	// MaxPurpose is the length of the longest purpose, in bytes.
	MaxPurpose = 255

	// heartbeat is how often the client pings. With ssh's and TCP's wrapping, one costs about 300 bytes.
	heartbeat = 5 * time.Second
	// These two are in heartbeats. The client gives up soon, to connect again. The host only has to tidy up.
	clientPatience = 3
	hostPatience   = 9
	probePatience  = 2 * time.Second

	// Purposes that start with a dot are the connection's own, and carry no data.
	stopPurpose    = ".stop "
	goodbyePurpose = ".goodbye"
)

// ErrLost is the error of every stream whose connection has ended.
var ErrLost = errors.New("The connection was lost.")

var (
	errSilent = errors.New("The host stopped answering.")
	errQuit   = needsUser{errors.New("Quay was quit on the host.")}
)

// Conn is one connection, at either end.
type Conn struct {
	session  *yamux.Session
	wire     *wire
	pacer    *pacer
	greeting Greeting
	accepted chan *Stream
	// streams has each *Stream that may still write, by its id.
	streams sync.Map

	roundTrip atomic.Int64
	measured  chan struct{}

	life context.Context
	end  context.CancelCauseFunc
}

// Client is the window's end of a connection over transport, whose Close must end its reads and writes.
func Client(transport io.ReadWriteCloser) *Conn { return newClient(transport, heartbeat) }

func newClient(transport io.ReadWriteCloser, heartbeat time.Duration) *Conn {
	c := newConn(transport, yamux.Client)
	go c.watch(heartbeat, clientPatience)
	go c.beat(heartbeat)
	return c
}

// Host is the host's end.
func Host(transport io.ReadWriteCloser) *Conn {
	c := newConn(transport, yamux.Server)
	go c.watch(heartbeat, hostPatience)
	return c
}

func newConn(transport io.ReadWriteCloser, side func(io.ReadWriteCloser, *yamux.Config) (*yamux.Session, error)) *Conn {
	config := yamux.DefaultConfig()
	// Only silence ends a connection, and a stream may stay half closed for as long as its users like.
	config.EnableKeepAlive, config.StreamCloseTimeout, config.StreamOpenTimeout = false, 0, 0
	config.ConnectionWriteTimeout = 2 * hostPatience * heartbeat
	config.LogOutput = io.Discard
	c := &Conn{wire: newWire(transport), accepted: make(chan *Stream), measured: make(chan struct{}, 1)}
	c.life, c.end = context.WithCancelCause(context.Background())
	c.session, _ = side(c.wire, config) // Only a wrong configuration fails.
	c.pacer = newPacer(c.ping, c.life.Done())
	context.AfterFunc(c.life, func() { c.session.Close() })
	go c.receive()
	return c
}

// Open starts a stream without waiting for the other end. A purpose is any text of up to MaxPurpose bytes
// that does not start with a dot.
//
// No stream needs a priority. One that writes little, as keys and their echo do, goes ahead of the
// others. Those take turns, and their Write waits for as long as more data would only queue on the way.
func (c *Conn) Open(purpose string) (*Stream, error) {
	if len(purpose) > MaxPurpose || strings.HasPrefix(purpose, ".") {
		return nil, fmt.Errorf("%q cannot be the purpose of a stream.", purpose)
	}
	// Half are left for the other end, which would take more than MaxStreams for an attack.
	if c.session.NumStreams() >= MaxStreams/2 {
		return nil, fmt.Errorf("The connection has %d streams open, which is the limit.", MaxStreams/2)
	}
	return c.open(purpose)
}

func (c *Conn) open(purpose string) (*Stream, error) {
	raw, err := c.session.OpenStream()
	if err != nil {
		return nil, ErrLost
	}
	stream := newStream(c, raw, purpose)
	if _, err := raw.Write(append([]byte{byte(len(purpose))}, purpose...)); err != nil {
		stream.Close()
		return nil, ErrLost
	}
	return stream, nil
}

// Accept returns the next stream that the other end has opened, in the order of opening. Close one whose
// purpose is unknown. It fails only when the connection has ended.
func (c *Conn) Accept() (*Stream, error) {
	select {
	case stream := <-c.accepted:
		return stream, nil
	case <-c.Done():
		return nil, c.Err()
	}
}

func (c *Conn) receive() {
	// The queue lets the connection's own streams pass those that nobody has accepted yet.
	queue := make(chan *Stream, MaxStreams)
	defer close(queue)
	go func() {
		for stream := range queue {
			select {
			case c.accepted <- stream:
			case <-c.Done():
			}
		}
	}()
	for {
		raw, err := c.session.AcceptStream()
		if err != nil {
			c.end(ErrLost)
			return
		}
		if c.session.NumStreams() > MaxStreams || len(queue) == cap(queue) {
			c.end(fmt.Errorf("The other end opened more than %d streams.", MaxStreams))
			return
		}
		if purpose, err := readPurpose(raw); err != nil {
			raw.Close()
		} else if strings.HasPrefix(purpose, ".") {
			raw.Close()
			c.obey(purpose)
		} else {
			queue <- newStream(c, raw, purpose)
		}
	}
}

func readPurpose(from io.Reader) (string, error) {
	var length [1]byte
	if _, err := io.ReadFull(from, length[:]); err != nil {
		return "", err
	}
	purpose := make([]byte, length[0])
	_, err := io.ReadFull(from, purpose)
	return string(purpose), err
}

func (c *Conn) obey(purpose string) {
	if purpose == goodbyePurpose {
		c.end(errQuit)
	} else if id, err := strconv.ParseUint(strings.TrimPrefix(purpose, stopPurpose), 10, 32); err == nil {
		if stream, found := c.streams.Load(uint32(id)); found {
			_ = stream.(*Stream).CloseWrite() // It cannot fail.
		}
	}
}

func (c *Conn) tell(purpose string) {
	if stream, err := c.open(purpose); err == nil {
		_ = stream.CloseWrite() // It cannot fail.
	}
}

// Goodbye closes the host's end of a Quay that is quitting, so that the Link does not start it again.
func (c *Conn) Goodbye() {
	go c.tell(goodbyePurpose)
	select {
	case <-c.Done():
	case <-time.After(time.Second):
	}
	c.Close()
}

// Close ends the connection and all its streams. A Link then makes another.
func (c *Conn) Close() error {
	c.end(ErrLost)
	return c.session.Close()
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.life.Done() }

// Context ends with the connection.
func (c *Conn) Context() context.Context { return c.life }

// Err is why the connection ended, or nil.
func (c *Conn) Err() error { return context.Cause(c.life) }

// RoundTrip is the time that the last heartbeat took. It is zero at the host's end.
func (c *Conn) RoundTrip() time.Duration { return time.Duration(c.roundTrip.Load()) }

// ping returns once the other end has received all that was written before it.
func (c *Conn) ping() (time.Duration, error) {
	began := time.Now() // yamux starts its own clock late on a busy machine.
	_, err := c.session.Ping()
	return max(time.Since(began), time.Microsecond), err
}

func (c *Conn) beat(heartbeat time.Duration) {
	for {
		if took, err := c.ping(); err == nil {
			c.roundTrip.Store(int64(took))
			c.pacer.measure(took)
			select {
			case c.measured <- struct{}{}:
			default:
			}
		}
		select {
		case <-time.After(heartbeat):
		case <-c.Done():
			return
		}
	}
}

// watch counts ticks and not the clock, so the time for which this process was stopped is not held against the other.
func (c *Conn) watch(heartbeat time.Duration, beats int) {
	const ticksInBeat = 4
	var heard int64
	for silent := 0; silent < beats*ticksInBeat; silent++ {
		select {
		case <-time.After(heartbeat / ticksInBeat):
		case <-c.Done():
			return
		}
		if now := c.wire.received.Load(); now != heard {
			heard, silent = now, -1
		}
	}
	c.end(errSilent)
}

// probe is for a connection that is probably dead, as after sleep.
func (c *Conn) probe() {
	heard := c.wire.received.Load()
	go func() { _, _ = c.ping() }() // Any byte will do as the answer.
	select {
	case <-time.After(probePatience + 2*c.RoundTrip()):
		if c.wire.received.Load() == heard {
			c.end(errSilent)
		}
	case <-c.Done():
	}
}
