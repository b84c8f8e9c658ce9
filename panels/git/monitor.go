package git

import (
	"context"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// minRest is the least time between two readings of one checkout.
	minRest = 500 * time.Millisecond
	// restFactor keeps a slow repository to a tenth of the time, however
	// often its agent edits.
	restFactor = 9
)

// Monitor keeps the status of checkouts current without polling. It reads a
// checkout when git changes its HEAD, its index or its base, and when it is told that the
// files may have changed; watching a whole tree would exhaust the system's
// watches. Its methods return at once.
type Monitor struct {
	changed func(checkout string, reading Reading)
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	// turn lets one git run at a time, across all checkouts.
	turn chan struct{}

	mu        sync.Mutex
	watcher   *fsnotify.Watcher // nil until needed, or if the system has none to give
	checkouts map[string]*followed
}

type followed struct {
	place Place
	stale chan struct{} // holds one token while a reading is due
	stop  context.CancelFunc
	// watched are the folders in which it waits for a change, and refs the files of its base's branches. The monitor's lock guards them.
	watched, refs []string
}

// NewMonitor returns a monitor that calls changed, from a goroutine of its own,
// with a checkout's first reading and each different one.
func NewMonitor(changed func(checkout string, reading Reading)) *Monitor {
	ctx, cancel := context.WithCancel(context.Background())
	return &Monitor{changed: changed, ctx: ctx, cancel: cancel, turn: make(chan struct{}, 1), checkouts: map[string]*followed{}}
}

// Follow starts to report on a place's checkout, if it is a repository's.
func (m *Monitor) Follow(p Place) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !p.IsRepository() || m.checkouts[p.Checkout] != nil || m.ctx.Err() != nil {
		return
	}
	ctx, stop := context.WithCancel(m.ctx)
	f := &followed{place: p, stale: make(chan struct{}, 1), stop: stop}
	m.checkouts[p.Checkout] = f
	f.markStale()
	m.running.Go(func() { m.keepCurrent(ctx, f) })
}

// Forget stops the reports on a checkout.
func (m *Monitor) Forget(checkout string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.checkouts[checkout]; f != nil {
		f.stop()
		delete(m.checkouts, checkout)
		for _, dir := range f.watched {
			if !slices.ContainsFunc(slices.Collect(maps.Values(m.checkouts)), func(other *followed) bool { return slices.Contains(other.watched, dir) }) {
				_ = m.watcher.Remove(dir) // gone already, if the worktree is
			}
		}
	}
}

// Refresh says that a checkout's files may have changed. Any number of calls
// during a reading or the rest after it lead to one more reading.
func (m *Monitor) Refresh(checkout string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.checkouts[checkout]; f != nil {
		f.markStale()
	}
}

// Close ends all readings and waits for them.
func (m *Monitor) Close() {
	m.mu.Lock()
	m.cancel()
	watcher := m.watcher
	m.mu.Unlock()
	if watcher != nil {
		watcher.Close()
	}
	m.running.Wait()
}

func (f *followed) markStale() {
	select {
	case f.stale <- struct{}{}:
	default:
	}
}

func (m *Monitor) keepCurrent(ctx context.Context, f *followed) {
	m.watch(ctx, f, nil)
	var last Reading
	for receive(ctx, f.stale) {
		m.turn <- struct{}{}
		began := time.Now()
		now, err := Read(ctx, f.place, last)
		took := time.Since(began)
		<-m.turn
		if err != nil {
			now = Reading{Status: Status{Branch: now.Status.Branch}} // no count is better than a wrong one
		}
		if !reflect.DeepEqual(now, last) && ctx.Err() == nil {
			if m.watch(ctx, f, now.refs) {
				f.markStale() // A branch may have moved before it was watched.
			}
			last = now
			m.changed(f.place.Checkout, now)
		}
		receive(ctx, time.After(max(minRest, restFactor*took)))
	}
}

func receive[T any](ctx context.Context, from <-chan T) bool {
	select {
	case <-from:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// watch follows a checkout's git directory and some branches, and reports whether that took a new watch.
// It does its best: without a watch, Refresh still keeps the status current.
func (m *Monitor) watch(ctx context.Context, f *followed, refs []string) (added bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if ctx.Err() != nil {
		return false
	}
	if m.watcher == nil {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			return false
		}
		m.watcher = watcher
		m.running.Go(func() { m.dispatch(watcher) })
	}
	dirs := []string{f.place.gitDir}
	f.refs = nil
	for _, ref := range refs {
		file := filepath.Join(f.place.commonDir, ref)
		f.refs, dirs = append(f.refs, file), append(dirs, filepath.Dir(file))
	}
	for _, dir := range dirs {
		if m.watcher.Add(dir) == nil && !slices.Contains(f.watched, dir) {
			f.watched, added = append(f.watched, dir), true
		}
	}
	return added
}

func (m *Monitor) dispatch(watcher *fsnotify.Watcher) {
	for {
		select {
		case <-watcher.Errors: //nolint:errcheck // Events were lost; Refresh makes up for them.
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			if !event.Has(fsnotify.Chmod) {
				m.fileChanged(event.Name)
			}
		}
	}
}

func (m *Monitor) fileChanged(path string) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	// A commit or reset moves the branch while it holds HEAD.lock.
	moved := name == "HEAD" || name == "HEAD.lock"
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, f := range m.checkouts {
		// A worktree that remembers no base is measured from the main checkout.
		if dir == f.place.gitDir && (moved || name == "index") || dir == f.place.commonDir && moved || slices.Contains(f.refs, path) {
			f.markStale()
		}
	}
}
