package term

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"quay/term/input"
)

// MaxInputBytes bounds the input that may wait for a program to read it.
const MaxInputBytes = 16 << 20

const (
	// maxReportBytes bounds the replies and reports that wait; further ones are dropped.
	maxReportBytes = 256 << 10
	// writeBytes is how much of a paste is committed to at a time.
	writeBytes = 1024
	// stuckAfter is how long a write must have blocked for the program to count as not reading.
	stuckAfter = 20 * time.Millisecond
)

var (
	// ErrInputFull means that the program is not reading and MaxInputBytes are waiting.
	ErrInputFull = fmt.Errorf("the program has not read its input, and no more than %d MB can wait for it; "+
		"press Ctrl+C to drop what is waiting, or send less", MaxInputBytes>>20)
	// ErrClosed means that the program has ended.
	ErrClosed = errors.New("the program in this terminal has ended, so it takes no more input")
)

// inputDiscarder is a PTY that can drop the input which its program has not read.
type inputDiscarder interface{ DiscardInput() error }

// inputWatcher is a PTY that knows whether its program has read all that it was given.
type inputWatcher interface{ HasUnreadInput() bool }

// inputQueue carries bytes to the program without ever blocking the sender.
// It has a goroutine only while there is something to write.
type inputQueue struct {
	mu      sync.Mutex
	pty     io.Writer
	closed  bool
	items   []inputItem
	size    int
	reports int       // bytes of size
	writing time.Time // when the write under way began; zero if the goroutine is not running
}

type inputItem struct {
	data []byte
	sent int
	kind itemKind
}

type itemKind uint8

const (
	typedItem  itemKind = iota
	bulkItem            // a paste, which an interrupt cancels
	reportItem          // a reply, or a report of focus or the mouse
)

func (q *inputQueue) open(pty io.Writer) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pty, q.closed = pty, false
	q.start()
}

func (q *inputQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pty, q.closed, q.items, q.size, q.reports = nil, true, nil, 0, 0
}

// admits reports why n more bytes would be refused.
func (q *inputQueue) admits(n int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.refusal(n)
}

func (q *inputQueue) refusal(n int) error {
	switch {
	case q.closed:
		return ErrClosed
	case q.size+n > MaxInputBytes:
		return ErrInputFull
	}
	return nil
}

// push takes ownership of the user's data.
func (q *inputQueue) push(data []byte) error {
	if len(data) > writeBytes {
		return q.pushAs(bulkItem, data)
	}
	return q.pushAs(typedItem, data)
}

func (q *inputQueue) pushAs(kind itemKind, data []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	err := q.refusal(len(data))
	if err == nil && len(data) > 0 {
		q.add(inputItem{data: data, kind: kind})
	}
	return err
}

// report drops data if the program asks faster than it reads.
func (q *inputQueue) report(data []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed && q.reports < maxReportBytes {
		q.reports += len(data)
		q.add(inputItem{data: data, kind: reportItem})
	}
}

func (q *inputQueue) add(item inputItem) {
	q.items = append(q.items, item)
	q.size += len(item.data)
	q.start()
}

// cancelBulk clears the way for an interrupt. A bracketed paste that is partly sent is closed.
func (q *inputQueue) cancelBulk() {
	q.mu.Lock()
	defer q.mu.Unlock()
	stuck := q.stuck()
	if len(q.items) > 0 {
		first := &q.items[0]
		if first.kind == bulkItem && first.sent > 0 && bytes.HasSuffix(first.data, []byte(input.PasteEnd)) {
			left := min(len(first.data)-first.sent, len(input.PasteEnd))
			*first = inputItem{data: slices.Clone(first.data[len(first.data)-left:])}
		}
	}
	q.items = slices.DeleteFunc(q.items, func(item inputItem) bool {
		return item.kind == bulkItem || item.kind == reportItem && stuck
	})
	q.size, q.reports = 0, 0
	for _, item := range q.items {
		q.account(item, len(item.data)-item.sent)
	}
	// The kernel does not look at Ctrl+C while its own buffer is full.
	if pty, ok := q.pty.(inputDiscarder); ok && stuck {
		_ = pty.DiscardInput() // the interrupt then waits its turn
	}
}

func (q *inputQueue) stuck() bool { return !q.writing.IsZero() && time.Since(q.writing) > stuckAfter }

func (q *inputQueue) account(item inputItem, n int) {
	if q.size += n; item.kind == reportItem {
		q.reports += n
	}
}

func (q *inputQueue) start() {
	if q.pty != nil && q.writing.IsZero() && len(q.items) > 0 {
		q.writing = time.Now()
		go q.drain()
	}
}

func (q *inputQueue) drain() {
	for pty, data, alone := q.next(); data != nil; pty, data, alone = q.next() {
		if watcher, ok := pty.(inputWatcher); ok && alone {
			q.awaitRead(watcher)
		}
		_, _ = pty.Write(data) // it fails once the program has gone, and Run then closes the queue
	}
}

// awaitRead polls, since no system tells when a program has read.
func (q *inputQueue) awaitRead(pty inputWatcher) {
	const longestPause = 100 * time.Millisecond
	for pause := time.Millisecond; pty.HasUnreadInput() && q.admits(0) == nil; pause = min(pause*5/4, longestPause) {
		time.Sleep(pause)
	}
}

// next takes the next piece to write. One that ends a paste in a long input must come alone, once
// the program has read the rest, so that no read ends inside the sequence. A busy Claude Code
// takes the halves of a sequence for keys.
func (q *inputQueue) next() (pty io.Writer, data []byte, alone bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.items) == 0 || q.pty == nil {
		q.writing = time.Time{}
		return nil, nil, false
	}
	q.writing = time.Now()
	item := &q.items[0]
	rest := item.data[item.sent:]
	data = rest[:min(writeBytes, len(rest))]
	reach := rest[:min(writeBytes+len(input.PasteEnd)-1, len(rest))]
	if at := bytes.LastIndex(reach, []byte(input.PasteEnd)); at >= 0 && len(item.data) > writeBytes {
		data, alone = rest[:at+len(input.PasteEnd)], true
	}
	q.account(*item, -len(data))
	if item.sent += len(data); item.sent == len(item.data) {
		*item, q.items = inputItem{}, q.items[1:]
	}
	return q.pty, data, alone
}

func (q *inputQueue) take() []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	var data []byte
	for _, item := range q.items {
		data = append(data, item.data[item.sent:]...)
	}
	q.items, q.size, q.reports = nil, 0, 0
	return data
}
