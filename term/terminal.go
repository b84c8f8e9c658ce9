// Package term emulates a terminal: a program's output goes in, and rows, replies and
// events come out. It knows no window and starts no process.
package term

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"quay/term/cell"
	"quay/term/input"
	"quay/term/token"
)

type (
	// Cell is one column of one row.
	Cell = cell.Cell
	// KeyEvent is a key going down or coming up.
	KeyEvent = input.KeyEvent
	// MouseEvent is something the mouse did over the terminal.
	MouseEvent = input.MouseEvent
)

// The limits on a terminal's size. Two columns are the least that hold a wide character.
const (
	MinCols = 2
	MaxCols = 1000
	MaxRows = 500
)

// DefaultHistoryLines is how many lines a terminal keeps unless told otherwise.
const DefaultHistoryLines = 10_000

// Output is parsed in slices, and the lock is let go between two once it has been held
// for lockBudget, so that no output can keep the window waiting for a snapshot.
const (
	sliceBytes = 1024
	lockBudget = 2 * time.Millisecond
	// Between side margins each wrap of plain text may rewrite the screen.
	narrowSliceBytes = 16
)

// Options configures a Terminal. The zero value gives 80x24 in xterm's colours.
type Options struct {
	Cols, Rows   int
	HistoryLines int // 0 means DefaultHistoryLines, and a negative number none
	Palette      Palette
	Version      string // reported to programs after the name
	// OnEvent and OnChange are called without the terminal's lock, on the goroutine that
	// caused them. OnChange follows every write, so it must be cheap.
	OnEvent  func(Event)
	OnChange func()
}

// Terminal is an emulated terminal. It is safe for concurrent use.
type Terminal struct {
	onEvent func(Event)
	queue   inputQueue
	replay  atomic.Pointer[replay]
	origin  Origin // nil unless the terminal is a mirror

	mu       sync.Mutex
	parser   token.Parser
	e        *emulator
	written  uint64    // the bytes that Write has given
	watchers []*func() // replaced, never changed, so it can be used without the lock
	view     viewport
	frame    frameSync
	size     sizing
	pointer  MouseEvent // the last one reported
	fault    error      // the first panic under the lock
	held     heldKeys

	followers []*Follower
	mirrored  mirrored
}

// New returns a blank terminal.
func New(o Options) *Terminal {
	o.Cols, o.Rows = clampSize(cmp.Or(o.Cols, 80), cmp.Or(o.Rows, 24))
	o.HistoryLines, o.Palette = historyLimit(o.HistoryLines), cmp.Or(o.Palette, DefaultPalette())
	t := &Terminal{onEvent: o.OnEvent, e: newEmulator(o)}
	t.size.wanted = dimensions{o.Cols, o.Rows}
	t.e.pause, t.e.frameEnded = t.parser.Pause, t.frameEnded
	if o.OnChange != nil {
		t.Watch(o.OnChange)
	}
	return t
}

func clampSize(cols, rows int) (int, int) {
	return clamp(cols, MinCols, MaxCols), clamp(rows, 1, MaxRows)
}

func historyLimit(lines int) int { return max(cmp.Or(lines, DefaultHistoryLines), 0) }

// Watch calls changed, as Options.OnChange is called, until stop is.
func (t *Terminal) Watch(changed func()) (stop func()) {
	t.mu.Lock()
	defer t.unlock()
	t.watchers = append(slices.Clip(t.watchers), &changed)
	t.tellWatched()
	return func() {
		t.mu.Lock()
		defer t.unlock()
		t.watchers = slices.DeleteFunc(slices.Clone(t.watchers), func(w *func()) bool { return w == &changed })
		t.tellWatched()
	}
}

func (t *Terminal) tellWatched() {
	if t.origin != nil {
		t.origin.Watched(len(t.watchers) > 0)
	}
}

// update runs change under the lock, sends the replies that it made, and tells the listeners.
func (t *Terminal) update(change func()) {
	events, watchers := t.locked(change)
	for _, event := range events {
		t.deliver(event)
	}
	for _, changed := range watchers {
		(*changed)()
	}
}

// locked is update without the telling.
func (t *Terminal) locked(change func()) (events []Event, watchers []*func()) {
	t.mu.Lock()
	defer t.unlock()
	change()
	if t.origin != nil {
		t.e.events = nil
	} else if len(t.e.replies) > 0 {
		t.queue.report(t.e.replies)
	}
	events, t.e.events, t.e.replies = t.e.events, nil, nil
	return events, t.watchers
}

func (t *Terminal) deliver(event Event) {
	if t.onEvent != nil {
		t.onEvent(event)
	}
}

// Write takes the program's output. It never fails.
func (t *Terminal) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		t.update(func() { t.feed(&rest) })
	}
	return len(p), nil
}

// Restore takes output from the past: it answers no query and raises no event.
func (t *Terminal) Restore(p []byte) {
	for len(p) > 0 {
		t.update(func() {
			written := t.written
			t.feed(&p)
			t.written, t.e.replies, t.e.events = written, nil, nil
		})
	}
}

// feed parses the start of output for about lockBudget at most, and leaves the rest in it.
// A slice is taken off before it is parsed, so that one which causes a fault is not tried again.
func (t *Terminal) feed(output *[]byte) {
	began := time.Now()
	for more := true; more; more = len(*output) > 0 && time.Since(began) < lockBudget {
		all, size := *output, sliceBytes
		if !t.e.fullWidth() {
			size = narrowSliceBytes
		}
		size = min(size, len(all))
		*output = all[size:]
		t.written += uint64(size)
		if unread := len(t.parser.Feed(t.e, all[:size])); unread > 0 {
			*output = all[size-unread:]
			t.written -= uint64(unread)
		}
		t.tellFollowers(all[:len(all)-len(*output)])
	}
	t.frame.note(t.e, began)
}

// SetPalette changes the theme. It undoes the program's own changes of colour.
func (t *Terminal) SetPalette(p Palette) {
	t.update(func() {
		if p = cmp.Or(p, DefaultPalette()); p == t.e.palette {
			return
		}
		t.e.palette, t.e.colors = p, p.colors()
		t.forward(Input{Palette: &p})
		if t.e.modes.SchemeReports {
			t.e.reportScheme()
		}
	})
}

// SetHistoryLines changes Options.HistoryLines.
func (t *Terminal) SetHistoryLines(lines int) {
	t.update(func() { t.e.history.SetLimit(historyLimit(lines)) })
}

// ClearHistory drops the lines that have scrolled off.
func (t *Terminal) ClearHistory() {
	t.update(func() {
		t.e.history.Clear()
		t.outdateFollowers()
		t.forward(Input{ClearHistory: true})
	})
}

// SetFocused says whether the terminal has the keyboard, and tells a program that asked.
func (t *Terminal) SetFocused(focused bool) {
	t.locked(func() {
		if focused == t.e.focused {
			return
		}
		t.e.focused, t.held = focused, nil
		t.forward(Input{Focused: &focused})
		switch {
		case !t.e.modes.FocusReports:
		case focused:
			t.e.reply("\x1b[I")
		default:
			t.e.reply("\x1b[O")
		}
	})
}

// SetCellSize gives the size of a cell in pixels, for programs that ask.
func (t *Terminal) SetCellSize(width, height int) {
	t.locked(func() { t.e.cellWidth, t.e.cellHeight = width, height })
	t.forward(Input{CellWidth: width, CellHeight: height})
}
