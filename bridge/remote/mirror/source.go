package mirror

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"quay/bridge/remote/wire"
	"quay/panels/api"
	"quay/term"
	"quay/term/input"
)

const (
	// maxInFlight bounds what is on its way, and so how long the output goes on after Ctrl+C.
	// A terminal that outruns it skips to a checkpoint.
	maxInFlight = 48 << 10
	ackEvery    = maxInFlight / 8
	// An update of floodBytes is no echo, and the next one waits for floodPause. Once output is being skipped
	// nobody can read it, and the window is left more time for keys and other panes, as with a flood of its own.
	floodBytes = 1 << 10
	floodPause = 25 * time.Millisecond
	skipPause  = 50 * time.Millisecond
	// For answerTime after the user's input, either pause ends once the program has printed nothing for settleTime.
	answerTime = 250 * time.Millisecond
	settleTime = 2 * time.Millisecond
)

// Sources serves a workspace's terminals to the mirrors of any number of windows.
type Sources struct {
	user api.User

	mu sync.Mutex
	// viewers are by panel. The last is the one in use, which sets the size.
	viewers map[string][]*viewer
}

// NewSources is for the host.
func NewSources(user api.User) *Sources { return &Sources{user: user, viewers: map[string][]*viewer{}} }

type viewer struct {
	panel string
	// look is the size, the colours and the focus that its window last gave. The lock of Sources guards it.
	look term.Input

	inFlight     atomic.Int64
	wantsHistory atomic.Bool
	wake         chan struct{}
	// usedAt is when its user's input last came, and used has a value after each.
	usedAt atomic.Pointer[time.Time]
	used   chan struct{}
}

func raise(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

func (v *viewer) noteUse() {
	v.usedAt.Store(new(time.Now()))
	raise(v.used)
}

// rest spaces the updates of a flood, without holding back the answer to a key such as Ctrl+C.
func (v *viewer) rest(pause time.Duration, changed <-chan struct{}) {
	over := time.After(pause)
	for at := v.usedAt.Load(); at == nil || time.Since(*at) > answerTime; at = v.usedAt.Load() {
		select {
		case <-over:
			return
		case <-v.used:
		}
	}
	defer raise(v.wake) // in place of what is taken from changed
	for {
		select {
		case <-over:
			return
		case <-time.After(settleTime):
		}
		select {
		case <-changed:
		default:
			return
		}
	}
}

func (s *Sources) terminal(panel string) *term.Terminal {
	terminal, _ := s.user.Panels.Surface(panel).(*term.Terminal)
	return terminal
}

// Serve returns when the stream or its panel has closed.
func (s *Sources) Serve(conn *wire.Conn) {
	defer conn.Close()
	var message up
	if conn.Receive(&message, maxUp, nil) != nil {
		return
	}
	v := &viewer{panel: message.Panel, wake: make(chan struct{}, 1), used: make(chan struct{}, 1)}
	s.mu.Lock()
	s.viewers[v.panel] = slices.Insert(s.viewers[v.panel], 0, v)
	s.mu.Unlock()
	defer s.leave(v)
	s.take(conn, v, message)

	left := make(chan struct{})
	defer close(left)
	go func() {
		for s.send(conn, v, left) {
		}
	}()
	for message = (up{}); conn.Receive(&message, maxUp, nil) == nil; message = (up{}) {
		s.take(conn, v, message)
	}
}

func (s *Sources) take(conn *wire.Conn, v *viewer, message up) {
	if message.Taken > 0 || message.WantHistory {
		v.inFlight.Add(-int64(message.Taken))
		v.wantsHistory.CompareAndSwap(false, message.WantHistory)
		raise(v.wake)
		return
	}
	terminal, in := s.terminal(v.panel), message.Input
	if terminal == nil {
		return
	}
	s.mu.Lock()
	look, before, inUse := &v.look, v.look, s.viewers[v.panel][len(s.viewers[v.panel])-1]
	look.Cols, look.Rows, look.Palette, look.Focused = cmp.Or(in.Cols, look.Cols), cmp.Or(in.Rows, look.Rows), cmp.Or(in.Palette, look.Palette), cmp.Or(in.Focused, look.Focused)
	look.CellWidth, look.CellHeight = cmp.Or(in.CellWidth, look.CellWidth), cmp.Or(in.CellHeight, look.CellHeight)
	if showsUse(in) {
		s.viewers[v.panel] = append(without(s.viewers[v.panel], v), v)
	}
	if *look != before || inUse != v && showsUse(in) {
		s.fit(v.panel, terminal)
	}
	s.mu.Unlock()
	in.Cols, in.Rows, in.CellWidth, in.Palette, in.Focused = 0, 0, 0, nil, nil
	if err := terminal.Apply(in); err != nil && !errors.Is(err, term.ErrClosed) {
		_ = conn.Send(down{Refused: err.Error()}, nil) // The next read fails too.
	}
	v.noteUse()
}

func showsUse(in term.Input) bool {
	return in.Text != "" || in.Paste != "" || in.Raw != "" || in.Key != nil && !in.Key.Release ||
		in.Focused != nil && *in.Focused || in.Mouse != nil && in.Mouse.Action == input.Press
}

func without(viewers []*viewer, v *viewer) []*viewer {
	return slices.DeleteFunc(viewers, func(other *viewer) bool { return other == v })
}

// fit gives a terminal the look of the window in use. It needs the lock.
func (s *Sources) fit(panel string, terminal *term.Terminal) {
	if viewers := s.viewers[panel]; len(viewers) > 0 {
		_ = terminal.Apply(viewers[len(viewers)-1].look) // Only typing can fail.
	} else {
		delete(s.viewers, panel)
		terminal.SetFocused(false)
	}
}

func (s *Sources) leave(v *viewer) {
	terminal := s.terminal(v.panel)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.viewers[v.panel] = without(s.viewers[v.panel], v); terminal != nil {
		s.fit(v.panel, terminal)
	} else if len(s.viewers[v.panel]) == 0 {
		delete(s.viewers, v.panel)
	}
}

// send follows the panel's terminal, and reports whether it stopped because a relaunch has replaced that.
// It leaves open a stream that takes no more updates, as the last keys may not have been read from it yet.
func (s *Sources) send(conn *wire.Conn, v *viewer, left <-chan struct{}) (replaced bool) {
	changes, cancel := s.user.Subscribe()
	defer cancel()
	terminal := s.terminal(v.panel)
	if terminal == nil {
		conn.Close()
		return false
	}
	s.mu.Lock()
	s.fit(v.panel, terminal)
	s.mu.Unlock()
	follower := terminal.Follow()
	defer follower.Stop()
	for {
		select {
		case <-left:
			return false
		case <-changes:
			if s.terminal(v.panel) != terminal {
				return true
			}
		case <-follower.Changed:
		case <-v.wake:
		}
		if v.inFlight.Load() > maxInFlight {
			continue
		}
		update := follower.Next(v.wantsHistory.Swap(false))
		if len(update.Data) == 0 {
			continue
		}
		if v.inFlight.Add(int64(len(update.Data))); conn.Send(down{Update: update}, nil) != nil {
			return false
		}
		if len(update.Data) >= floodBytes && update.IsCheckpoint() {
			v.rest(skipPause, follower.Changed)
		} else if len(update.Data) >= floodBytes {
			v.rest(floodPause, follower.Changed)
		}
	}
}
