package link

import (
	"strings"
	"sync"
)

// shownLines is as much of a server's banner as fits above a question.
const shownLines = 12

// tail keeps the last maxText bytes of ssh's standard error.
type tail struct {
	mu   sync.Mutex
	last []byte
	// fresh is how many of those have not been taken.
	fresh int
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, data...)
	t.last = t.last[max(0, len(t.last)-maxText):]
	t.fresh = min(t.fresh+len(data), len(t.last))
	return len(data), nil
}

// peek returns the lines that have come since the last take.
func (t *tail) peek() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.freshLines()
}

func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := t.freshLines()
	t.fresh = 0
	return lines
}

func (t *tail) freshLines() string {
	lines := strings.Split(readable(t.last[len(t.last)-t.fresh:]), "\n")
	return strings.Join(lines[max(0, len(lines)-shownLines):], "\n")
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return readable(t.last)
}

func readable(said []byte) string { return plainText(strings.ToValidUTF8(string(said), "")) }
