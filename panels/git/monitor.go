package git

import (
	"context"
	"path/filepath"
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
// checkout when git changes its HEAD or index, and when it is told that the
// files may have changed; watching a whole tree would exhaust the system's
// watches. Its methods return at once.
type Monitor struct {
	changed func(checkout string, status Status)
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
}

// NewMonitor returns a monitor that calls changed, from a goroutine of its own,
// with a checkout's first status and each different one.
func NewMonitor(changed func(checkout string, status Status)) *Monitor {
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
		if m.watcher != nil {
			_ = m.watcher.Remove(f.place.gitDir) // gone already, if the worktree is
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
	m.watch(ctx, f.place.gitDir)
	var last Status
	for receive(ctx, f.stale) {
		m.turn <- struct{}{}
		began := time.Now()
		status, err := ReadStatus(ctx, f.place)
		took := time.Since(began)
		<-m.turn
		if err != nil {
			status = Status{Branch: status.Branch} // no count is better than a wrong one
		}
		if status != last && ctx.Err() == nil {
			last = status
			m.changed(f.place.Checkout, status)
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

// watch does its best: without a watch, Refresh still keeps the status current.
func (m *Monitor) watch(ctx context.Context, gitDir string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	if m.watcher == nil {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			return
		}
		m.watcher = watcher
		m.running.Go(func() { m.dispatch(watcher) })
	}
	_ = m.watcher.Add(gitDir)
}

func (m *Monitor) dispatch(watcher *fsnotify.Watcher) {
	for {
		select {
		case <-watcher.Errors: //nolint:errcheck // Events were lost; Refresh makes up for them.
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			// A commit or reset moves the branch while it holds HEAD.lock.
			if slices.Contains([]string{"HEAD", "HEAD.lock", "index"}, filepath.Base(event.Name)) && !event.Has(fsnotify.Chmod) {
				m.gitDirChanged(filepath.Dir(event.Name))
			}
		}
	}
}

// gitDirChanged also marks the worktrees of a main checkout, which are
// measured from it.
func (m *Monitor) gitDirChanged(dir string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, f := range m.checkouts {
		if f.place.gitDir == dir || f.place.commonDir == dir {
			f.markStale()
		}
	}
}
