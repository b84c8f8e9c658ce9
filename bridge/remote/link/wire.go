package link

import (
	"encoding/binary"
	"errors"
	"io"
	"sync/atomic"
)

// The header of a frame, from yamux's spec.md: version, type, flags (2), stream (4) and length (4).
const (
	headerBytes = 12
	dataFrame   = 0
	pingFrame   = 2
	synFlag     = 1

	// maxUnanswered is above the pings that a pacer has on their way.
	maxUnanswered = 4 << 10
)

var errPingFlood = errors.New("the other end sends pings and reads no answers")

// wire sits between yamux and the transport, and mends two things. yamux writes a header and its body
// apart, which would make two packets of each key. And it starts a goroutine for each ping, without limit.
type wire struct {
	transport            io.ReadWriteCloser
	received, unanswered atomic.Int64

	// Only yamux's reader uses these: the header so far, and how much of a body is to come.
	header []byte
	body   int64
	// Only its writer uses this.
	held []byte
}

func newWire(transport io.ReadWriteCloser) *wire {
	return &wire{transport: transport, header: make([]byte, 0, headerBytes)}
}

func bodyLength(header []byte) int64 {
	if header[1] != dataFrame {
		return 0
	}
	return int64(binary.BigEndian.Uint32(header[8:]))
}

func (w *wire) Read(into []byte) (int, error) {
	n, err := w.transport.Read(into)
	w.received.Add(int64(n))
	for rest := into[:n]; len(rest) > 0; {
		skipped := min(w.body, int64(len(rest)))
		w.body, rest = w.body-skipped, rest[skipped:]
		taken := min(headerBytes-len(w.header), len(rest))
		if w.header, rest = append(w.header, rest[:taken]...), rest[taken:]; len(w.header) < headerBytes {
			break
		}
		if w.header[1] == pingFrame && w.header[3]&synFlag != 0 && w.unanswered.Add(1) > maxUnanswered {
			return 0, errPingFlood
		}
		w.body, w.header = bodyLength(w.header), w.header[:0]
	}
	return n, err
}

func (w *wire) Write(part []byte) (int, error) {
	isHeader := len(w.held) == 0
	w.held = append(w.held, part...)
	if isHeader && bodyLength(part) > 0 {
		return len(part), nil
	} else if isHeader && part[1] == pingFrame && part[3]&synFlag == 0 {
		w.unanswered.Add(-1)
	}
	_, err := w.transport.Write(w.held)
	w.held = w.held[:0]
	return len(part), err
}

func (w *wire) Close() error { return w.transport.Close() }
