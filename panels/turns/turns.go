// Package turns records a checkout's files before and after each turn of its agents, and undoes a turn.
//
// Everything done to one checkout goes through its queue, so records are made in the order of the
// events that called for them, and whoever reads sees every record that was called for earlier.
package turns

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"quay/panels/feature"
	"quay/panels/folder"
	"quay/panels/git"
	"quay/panels/turns/records"
)

// Old records are dropped soon after a start, and then daily.
const firstPruning, pruningInterval = time.Minute, 24 * time.Hour

// Parts are what Turns is built from.
type Parts struct {
	// Origin is a name for a project that its moves do not change.
	Origin func(project string) string
	// Tell queues a message from Quay for an agent.
	Tell func(panel, text string) error
	// Changed is told after Quay has written to a checkout.
	Changed func()
}

// Turns implements api.Turns.
type Turns struct {
	workspace feature.Workspace
	parts     Parts
	working   sync.WaitGroup
	pruning   *time.Timer

	// mu is a leaf.
	mu     sync.Mutex
	closed bool
	stores map[string]*records.Store // by file
	// queues has, for each busy checkout, the end of the last job that was queued.
	queues map[string]chan struct{}
	agents map[string]*agent // by panel
	// visitors has, for a checkout, the agents of checkouts inside or around it that have worked since its last record.
	visitors map[string]map[*agent]bool
	// copying has the checkouts whose borrowed files are being stored.
	copying map[string]bool
}

// New reads nothing yet.
func New(workspace feature.Workspace, parts Parts) *Turns {
	t := &Turns{
		workspace: workspace, parts: parts,
		stores: map[string]*records.Store{}, queues: map[string]chan struct{}{}, agents: map[string]*agent{}, visitors: map[string]map[*agent]bool{},
		copying: map[string]bool{},
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pruning = time.AfterFunc(firstPruning, t.pruneAll)
	return t
}

// Close waits for the records that have been called for, and makes no more.
func (t *Turns) Close() {
	t.mu.Lock()
	t.closed = true
	t.pruning.Stop()
	t.mu.Unlock()
	t.working.Wait()
}

func (t *Turns) folder() string { return filepath.Join(t.workspace.Folders.Data, "turns") }

func (t *Turns) storeOf(place git.Place) *records.Store {
	return t.storeAt(filepath.Join(t.folder(), folder.Key(t.parts.Origin(place.Root))+".db"))
}

func (t *Turns) storeAt(path string) *records.Store {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stores[path] == nil {
		t.stores[path] = records.NewStore(path)
	}
	return t.stores[path]
}

func (t *Turns) pruneAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return
	}
	t.pruning.Reset(pruningInterval)
	t.working.Go(func() {
		for _, path := range folder.List(t.folder(), ".db") {
			if err := t.storeAt(path).Prune(records.Limits{Since: time.Now().Add(-records.MaxAge), Bytes: records.MaxStoreBytes}); err != nil {
				slog.Warn("old records of turns were not dropped", "error", err)
			}
		}
	})
}

// A job runs with one checkout to itself.
type job func(*records.Checkout) error

// enqueue needs the lock. done is closed after the job, and after ended has been given its outcome.
func (t *Turns) enqueue(place git.Place, work job, ended func(error)) (done chan struct{}) {
	done = make(chan struct{})
	if t.closed {
		ended(feature.ErrQuitting)
		close(done)
		return done
	}
	previous := t.queues[place.Checkout]
	t.queues[place.Checkout] = done
	t.working.Go(func() {
		if previous != nil {
			<-previous
		}
		// A checkout inside its project goes by its place there, and so follows the project when that moves.
		key, store := place.Checkout, t.storeOf(place)
		if inside, err := filepath.Rel(place.Root, key); err == nil && filepath.IsLocal(inside) {
			key = inside
		}
		ended(store.Use(key, place.Checkout, work))
		t.mu.Lock()
		defer t.mu.Unlock()
		if close(done); t.queues[place.Checkout] == done {
			delete(t.queues, place.Checkout)
		}
		if store.HasGrown() && !t.closed {
			t.pruning.Reset(0)
		}
	})
	return done
}

// do runs a job in its turn, and waits for it.
func (t *Turns) do(place git.Place, work job) (err error) {
	t.mu.Lock()
	done := t.enqueue(place, work, func(outcome error) { err = outcome })
	t.mu.Unlock()
	<-done
	return err
}

// record is for use inside a job.
func (t *Turns) record(ctx context.Context, place git.Place, c *records.Checkout, moment records.Moment) (int, error) {
	moment.Visitors = t.takeVisitors(place.Checkout)
	number, err := c.Record(ctx, moment)
	if summary, _ := c.Summary(); summary.Borrowed != "" { // If that cannot be read, err says so.
		t.mu.Lock()
		defer t.mu.Unlock()
		if !t.copying[place.Checkout] {
			t.copying[place.Checkout] = true
			t.copyBorrowed(place)
		}
	}
	return number, err
}

// copyBorrowed needs the lock. It queues one short job at a time, so that records go in between, and rests twice as long
// as each took. If a failure or a quit stops it, the checkout's next record starts it again.
func (t *Turns) copyBorrowed(place git.Place) {
	var more bool
	var took time.Duration
	t.enqueue(place, func(c *records.Checkout) (err error) {
		began := time.Now()
		more, err = c.CopyBorrowed(context.Background())
		took = time.Since(began)
		return err
	}, func(err error) {
		if errors.Is(err, feature.ErrQuitting) {
			return
		} else if err != nil {
			slog.Warn("a checkout's files were not all copied into its records", "checkout", place.Checkout, "error", err)
		}
		time.AfterFunc(2*took, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			if more && err == nil {
				t.copyBorrowed(place)
			} else {
				delete(t.copying, place.Checkout)
			}
		})
	})
}

// recordNow takes in all that has changed.
func (t *Turns) recordNow(ctx context.Context, place git.Place, c *records.Checkout) (int, error) {
	return t.record(ctx, place, c, records.Moment{At: time.Now(), KeepLate: true})
}

var errNoRecords = errors.New("Quay has no record of this checkout yet. It makes them when an agent works here.")

func isRecordable(place git.Place) bool { return place.IsRepository() && !place.Bare }

// placeOf finds a checkout that can have records.
func placeOf(ctx context.Context, dir string) (git.Place, error) {
	place := git.Identify(ctx, dir)
	if !isRecordable(place) {
		return place, fmt.Errorf("%s is not a checkout of a git repository, so Quay records no turns there.", dir)
	}
	return place, nil
}
