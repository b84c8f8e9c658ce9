package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"quay/memory/search"
)

const (
	// indexDelay gathers a burst of captures into one write of the index. A search never waits for it.
	indexDelay = time.Second
	// indexBatch threads are indexed at a time, which bounds memory and how long Close waits.
	indexBatch = 2000
	// indexBatchBytes ends a batch of long conversations sooner.
	indexBatchBytes = 1 << 20
	// progressFrom threads take long enough to index for somebody to wonder.
	progressFrom = 500
	// maxKnownStretches has room for the sessions that go on at one time.
	maxKnownStretches = 4000
	numberBytes       = 8
)

// repoIndex is a repository's search index, which follows the repository's log of changes. Its mark is the last
// change that it holds: the key and the value.
type repoIndex struct {
	store     *Store
	repo, dir string

	mu    sync.Mutex
	index *search.Index // nil until used, and after a fault
	timer *time.Timer   // guarded by store.mu
	// stretches has a digest of each that was indexed lately. It holds for the index whose mark is stretchesAt.
	stretches   map[string][sha256.Size]byte
	stretchesAt []byte
}

func (s *Store) indexOf(repo string) (*repoIndex, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if s.indexes[repo] == nil {
		digest := sha256.Sum256([]byte(repo))
		s.indexes[repo] = &repoIndex{store: s, repo: repo, dir: filepath.Join(s.dir, indexFolder, hex.EncodeToString(digest[:8]))}
	}
	return s.indexes[repo], nil
}

// indexSoon brings the index up to date in the background, so that the next search has nothing to catch up on.
func (s *Store) indexSoon(repo string) {
	r, err := s.indexOf(repo)
	if err != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.timer == nil {
		// The next search meets the same error, and has somebody to tell.
		r.timer = time.AfterFunc(indexDelay, func() { _ = s.catchUp(repo) })
	}
	r.timer.Reset(indexDelay)
}

// catchUp leaves the index complete and sealed, so that neither a crash nor damage to its files can spoil it unseen.
func (s *Store) catchUp(repo string) error { return s.withIndex(repo, (*search.Index).Seal) }

// dropIndex removes the files of a repository's index.
func (s *Store) dropIndex(repo string) error {
	r, err := s.indexOf(repo)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.closeIndex()
	return os.RemoveAll(r.dir)
}

// withIndex calls use with an index that holds every card saved so far. If anything about the index fails, it is
// built afresh for one more try.
func (s *Store) withIndex(repo string, use func(*search.Index) error) error {
	r, err := s.indexOf(repo)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for rebuilt := false; ; rebuilt = true {
		if err = r.follow(); err == nil {
			err = use(r.index)
		}
		if !errors.Is(err, search.ErrUnusable) {
			return err
		}
		_ = r.closeIndex()
		if rebuilt {
			return fmt.Errorf("The cards are safe, but memory cannot build their index in %s: %w.", r.dir, err)
		}
		if err := os.RemoveAll(r.dir); err != nil && runtime.GOOS == "windows" {
			// bolt never closes a file that made it panic, and Windows removes no open file.
			// Each later process meets the same fault, and so finds the same new folder.
			r.dir += "+"
		} else if err != nil {
			return fmt.Errorf("The cards are safe, but memory cannot remove their damaged index: %w.", err)
		}
	}
}

// change is a thread that was written, and the mark of an index that holds it.
type change struct {
	sessionID string
	mark      []byte
}

func (r *repoIndex) follow() (err error) {
	if err := r.store.withCards(func(*bolt.DB) error { return nil }); err != nil {
		return err // The lock on the cards is what makes the index this process's to write.
	}
	if r.index != nil && r.index.Stale() {
		_ = r.closeIndex()
	}
	if r.index == nil {
		if r.index, err = search.Open(r.dir); err != nil {
			return err
		}
	}
	pending, err := r.changesAfter(r.index.Mark())
	if err != nil || len(pending) == 0 {
		return err
	}
	defer r.store.indexSoon(r.repo) // which seals it
	report := func(int) {}
	if len(pending) >= progressFrom {
		report = func(done int) { r.store.progress(Progress{Repo: r.repo, Done: done, Total: len(pending)}) }
		defer report(len(pending))
	}
	batches := 0
	for done := 0; done < len(pending); batches++ {
		report(done)
		applied, err := r.apply(pending[done:min(done+indexBatch, len(pending))])
		if err != nil {
			return err
		}
		done += applied
	}
	if batches > 1 {
		return r.index.Compact()
	}
	return nil
}

// changesAfter lists the threads written since mark, each at its last change.
func (r *repoIndex) changesAfter(mark []byte) (pending []change, err error) {
	err = r.store.view(func(tx *bolt.Tx) error {
		changes := tx.Bucket(changesBucket).Bucket([]byte(r.repo))
		if len(mark) > 0 && (changes == nil || len(mark) <= numberBytes || !bytes.Equal(changes.Get(mark[:numberBytes]), mark[numberBytes:])) {
			return fmt.Errorf("%w: it was built from other cards", search.ErrUnusable)
		}
		if changes == nil {
			return nil
		}
		seen, cursor := map[string]bool{}, changes.Cursor()
		for key, value := cursor.Last(); key != nil && !bytes.HasPrefix(mark, key); key, value = cursor.Prev() {
			if sessionID := string(value[changeNonceBytes:]); !seen[sessionID] {
				seen[sessionID] = true
				pending = append(pending, change{sessionID, slices.Concat(key, value)})
			}
		}
		return nil
	})
	slices.Reverse(pending)
	return pending, err
}

// apply indexes the first of the changes, at least one, and returns how many.
func (r *repoIndex) apply(batch []change) (applied int, err error) {
	var documents []search.Document
	var removed []string
	err = r.store.view(func(tx *bolt.Tx) error {
		for size := 0; applied < len(batch) && size < indexBatchBytes; applied++ {
			sessionID := batch[applied].sessionID
			history, err := threadCards(tx, sessionID)
			if err != nil {
				return err
			}
			if len(history) == 0 || history[len(history)-1].Repo != r.repo {
				removed = append(removed, sessionID) // A search passes over its lesser documents.
				continue
			}
			found, gone := threadDocuments(tx, history)
			documents, removed = append(documents, found...), append(removed, gone...)
			for _, document := range found {
				for _, text := range document.Body {
					size += len(text)
				}
			}
		}
		if applied < len(batch) {
			dropMapped(tx)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	mark := batch[applied-1].mark
	documents, stretches := r.changedOnly(documents)
	if err := r.index.Apply(documents, removed, mark); err != nil {
		return 0, err
	}
	r.stretches, r.stretchesAt = stretches, mark
	return applied, nil
}

// changedOnly drops the stretches that the index has already, so that each turn of a long session costs no
// more than the first. It also returns what repoIndex.stretches is to be once they are applied.
func (r *repoIndex) changedOnly(documents []search.Document) ([]search.Document, map[string][sha256.Size]byte) {
	known := map[string][sha256.Size]byte{}
	if len(r.stretches) < maxKnownStretches && bytes.Equal(r.stretchesAt, r.index.Mark()) {
		maps.Copy(known, r.stretches)
	}
	return slices.DeleteFunc(documents, func(document search.Document) bool {
		if !strings.Contains(document.ID, search.PartMark+stretchOpening) {
			return false
		}
		before, now := known[document.ID], [sha256.Size]byte(digest(document.Body...))
		known[document.ID] = now
		return before == now
	}), known
}

func (r *repoIndex) close() error {
	r.store.mu.Lock()
	if r.timer != nil {
		r.timer.Stop()
	}
	r.store.mu.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closeIndex()
}

func (r *repoIndex) closeIndex() error {
	if r.index == nil {
		return nil
	}
	index := r.index
	r.index = nil
	return index.Close()
}
