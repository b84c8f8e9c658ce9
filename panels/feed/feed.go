// Package feed carries word from any part of the workspace to whoever watches
// it: that something changed, an event, a sentence for the user or text to copy.
//
// Its lock is a leaf, so every method may be called with any other lock held.
package feed

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"quay/panels/api"
)

// keptNotices is how many a window that has missed some frames can catch up on.
const keptNotices = 8

// keptEvents is less than a reader may fall behind.
const keptEvents = api.MaxUnreadEvents / 4

// Feed is safe for concurrent use.
type Feed struct {
	revision atomic.Uint64
	done     chan struct{}

	mu          sync.Mutex
	subscribers map[chan struct{}]bool
	readers     map[chan api.Event]bool
	// recent are the latest events, for a reader that comes back after a restart.
	recent    []api.Event
	serial    int
	notices   []api.Notice
	clipboard api.Notice
}

// New returns a feed that nobody watches yet.
func New() *Feed {
	return &Feed{done: make(chan struct{}), subscribers: map[chan struct{}]bool{}, readers: map[chan api.Event]bool{}}
}

// Changed says that a new snapshot would differ from the last.
func (f *Feed) Changed() {
	f.revision.Add(1)
	f.mu.Lock()
	defer f.mu.Unlock()
	for signal := range f.subscribers {
		select {
		case signal <- struct{}{}:
		default:
		}
	}
}

// Revision grows with each change.
func (f *Feed) Revision() uint64 { return f.revision.Load() }

// Subscribe implements api.State.
func (f *Feed) Subscribe() (changes <-chan struct{}, cancel func()) {
	signal := make(chan struct{}, 1)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.subscribers[signal] = true
	return signal, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.subscribers, signal)
	}
}

// Follow calls act in the background: at once, and then after each change but
// at most once in each pause, until Close.
func (f *Feed) Follow(pause time.Duration, act func()) {
	changes, cancel := f.Subscribe()
	go func() {
		defer cancel()
		for {
			act()
			time.Sleep(pause)
			select {
			case <-changes:
			case <-f.done:
				return
			}
		}
	}()
}

// Publish gives an event to every reader, and waits for none.
func (f *Feed) Publish(event api.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	event.Time = time.Now()
	f.recent = append(f.recent[max(0, len(f.recent)-keptEvents+1):], event)
	maps.DeleteFunc(f.readers, func(reader chan api.Event, _ bool) bool {
		select {
		case reader <- event:
			return false
		default:
			close(reader)
			return true
		}
	})
}

// Events implements api.State.
func (f *Feed) Events() (events <-chan api.Event, cancel func()) { return f.EventsSince(time.Now()) }

// EventsSince begins with the recent events that came after a time.
func (f *Feed) EventsSince(since time.Time) (events <-chan api.Event, cancel func()) {
	reader := make(chan api.Event, api.MaxUnreadEvents)
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, event := range f.recent {
		if event.Time.After(since) {
			reader <- event
		}
	}
	f.readers[reader] = true
	return reader, func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.readers[reader] {
			delete(f.readers, reader)
			close(reader)
		}
	}
}

// Notice tells the user of something that has no other place to show.
func (f *Feed) Notice(text string) {
	defer f.Changed()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.serial++
	f.notices = append(f.notices[max(0, len(f.notices)-keptNotices+1):], api.Notice{Serial: f.serial, Text: text})
}

// ForgetNotices is for when those so far have been shown.
func (f *Feed) ForgetNotices() {
	defer f.Changed()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.notices = nil
}

// Copy asks the window to put text on the clipboard.
func (f *Feed) Copy(text string) {
	defer f.Changed()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.serial++
	f.clipboard = api.Notice{Serial: f.serial, Text: text}
}

// Latest returns the notices, oldest first, and what was last to be copied.
func (f *Feed) Latest() (notices []api.Notice, clipboard api.Notice) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.notices), f.clipboard
}

// Close says, once, that the workspace has quit.
func (f *Feed) Close() { close(f.done) }

// Done is closed by Close.
func (f *Feed) Done() <-chan struct{} { return f.done }
