package link

import (
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"
	"golang.org/x/time/rate"
)

// lightBytes is how much a stream may write in a second, or at once, and still go ahead of the rest.
const lightBytes = 8 << 10

// Stream is a net.Conn. Read gives io.EOF only if the other end closed it, and ErrLost if the connection ended.
type Stream struct {
	// Purpose is what the opener named. From a host it can be any bytes.
	Purpose string

	conn             *Conn
	raw              *yamux.Stream
	light            *rate.Limiter
	closed           atomic.Bool
	reading, writing sync.Mutex
}

var _ net.Conn = (*Stream)(nil)

func newStream(conn *Conn, raw *yamux.Stream, purpose string) *Stream {
	s := &Stream{Purpose: purpose, conn: conn, raw: raw, light: rate.NewLimiter(lightBytes, lightBytes)}
	conn.streams.Store(raw.StreamID(), s)
	return s
}

func (s *Stream) Read(into []byte) (int, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if s.closed.Load() {
		return 0, net.ErrClosed
	}
	n, err := s.raw.Read(into)
	return n, s.explain(err)
}

// Write sends all of data before any that another goroutine writes later.
func (s *Stream) Write(data []byte) (written int, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.light.AllowN(time.Now(), len(data)) {
		written, err = s.raw.Write(data)
		return written, s.explain(err)
	}
	for written < len(data) && err == nil {
		var n int
		n, err = s.conn.pacer.write(s.raw, data[written:])
		written += n
	}
	return written, s.explain(err)
}

func (s *Stream) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case s.closed.Load():
		return net.ErrClosed
	case s.conn.session.IsClosed() || s.conn.Err() != nil:
		return ErrLost
	case errors.Is(err, yamux.ErrTimeout):
		return os.ErrDeadlineExceeded
	case errors.Is(err, yamux.ErrStreamClosed):
		return io.ErrClosedPipe
	case errors.Is(err, io.EOF):
		return io.EOF
	}
	return ErrLost
}

// CloseWrite gives the other end io.EOF, and leaves this end able to read.
func (s *Stream) CloseWrite() error {
	s.conn.streams.Delete(s.raw.StreamID())
	return s.raw.Close()
}

// Close ends reading as well. The other end still reads all that was written, and its writes soon fail.
func (s *Stream) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	_ = s.raw.SetReadDeadline(time.Unix(1, 0)) // It cannot fail.
	go s.drain()
	return s.CloseWrite()
}

// drain is needed because yamux can only half close a stream.
func (s *Stream) drain() {
	s.reading.Lock()
	_ = s.raw.SetReadDeadline(time.Time{}) // It cannot fail.
	s.reading.Unlock()
	if _, err := s.raw.Read(make([]byte, 1)); err == nil {
		s.conn.tell(stopPurpose + strconv.FormatUint(uint64(s.raw.StreamID()), 10))
		_, _ = io.Copy(io.Discard, s.raw) // It ends with the stream or the connection.
	}
}

// SetDeadline is net.Conn's.
func (s *Stream) SetDeadline(t time.Time) error {
	return errors.Join(s.SetReadDeadline(t), s.SetWriteDeadline(t))
}

// SetReadDeadline is net.Conn's.
func (s *Stream) SetReadDeadline(t time.Time) error {
	if s.closed.Load() {
		return net.ErrClosed
	}
	return s.raw.SetReadDeadline(t)
}

// SetWriteDeadline bounds the wait for a reader that has stopped reading.
func (s *Stream) SetWriteDeadline(t time.Time) error { return s.raw.SetWriteDeadline(t) }

// LocalAddr is net.Conn's, and means nothing.
func (s *Stream) LocalAddr() net.Addr { return s.raw.LocalAddr() }

// RemoteAddr is net.Conn's, and means nothing.
func (s *Stream) RemoteAddr() net.Addr { return s.raw.RemoteAddr() }
