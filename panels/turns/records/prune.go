package records

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"quay/term/exactjson"
)

// Limits say what a pruning keeps: records made since a time, newest first, while their contents fit in Bytes.
type Limits struct {
	Since time.Time
	Bytes int
}

// HasGrown reports whether enough has been added since the last pruning to call for another.
func (s *Store) HasGrown() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.added > MaxStoreBytes/8
}

// Prune drops what is past the limits, with the turns that needed it, and gives the room back.
func (s *Store) Prune(limits Limits) (err error) {
	s.pruning.Lock()
	defer s.pruning.Unlock()
	s.mu.Lock()
	s.added = 0
	s.mu.Unlock()
	db, err := s.open()
	if err != nil {
		return err
	}
	defer db.Close()
	defer func() {
		if fault := recover(); fault != nil { // which is how bbolt reports a damaged page
			err = fmt.Errorf("cannot prune the records in %s: %v", s.path, fault)
		}
	}()
	p := pruning{Limits: limits, kept: map[Hash]bool{}, borrowers: map[string]bool{}}
	if err := db.Update(p.run); err != nil {
		return err
	}
	s.dropPins(p.borrowers)
	info, err := os.Stat(s.path)
	switch {
	case err != nil:
		return err
	case len(p.checkouts) == 0:
		return errors.Join(db.Close(), os.Remove(s.path))
	case p.freed > 0 && int64(p.freed) > info.Size()/8:
		return s.compact(db)
	}
	return nil
}

// compact closes db, and replaces its file with one that has no free pages.
func (s *Store) compact(db *bbolt.DB) error {
	name := s.path + ".new"
	_ = os.Remove(name) // A crash may have left one.
	fresh, err := bbolt.Open(name, 0o600, nil)
	if err != nil {
		return err
	}
	if err := errors.Join(bbolt.Compact(fresh, db, 32<<20), fresh.Close(), db.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return os.Rename(name, s.path)
}

type pruning struct {
	Limits
	contents  *bbolt.Bucket
	checkouts []*bbolt.Bucket
	// borrowers has the names of the pins that are still needed.
	borrowers map[string]bool
	// kept has the contents that are still needed, and size is theirs with that of the records.
	kept        map[Hash]bool
	size, freed int
}

func (p *pruning) keep(v Version) {
	if v.Kind.hasContents() && !p.kept[v.Hash] {
		p.kept[v.Hash], p.size = true, p.size+len(p.contents.Get(v.Hash[:]))
	}
}

func (p *pruning) run(tx *bbolt.Tx) error {
	all := tx.Bucket(checkoutsBucket)
	if p.contents = tx.Bucket(contentsBucket); all == nil {
		return nil
	}
	var keys [][]byte
	if err := all.ForEachBucket(func(key []byte) error { keys = append(keys, slices.Clone(key)); return nil }); err != nil {
		return err
	}
	for _, key := range keys {
		b := all.Bucket(key)
		var summary Summary
		err := get(b, summaryKey, &summary)
		if err == nil && summary.At.Before(p.Since) {
			err = all.DeleteBucket(key)
		} else if err == nil {
			p.checkouts, p.borrowers[pinsName(key)] = append(p.checkouts, b), summary.Borrowed != ""
			for _, k := range knownFrom(b, "") {
				p.keep(k.Version)
			}
		}
		if err != nil {
			return err
		}
	}
	if err := p.dropRecords(); err != nil {
		return err
	}
	var unneeded []Hash
	err := p.contents.ForEach(func(key, data []byte) error {
		if !p.kept[Hash(key)] {
			unneeded, p.freed = append(unneeded, Hash(key)), p.freed+len(data)
		}
		return nil
	})
	for _, hash := range unneeded {
		err = errors.Join(err, p.contents.Delete(hash[:]))
	}
	return err
}

// dropRecords leaves each checkout an unbroken run of its latest records.
func (p *pruning) dropRecords() error {
	type owned struct {
		Record
		checkout *bbolt.Bucket
		size     int
	}
	var all []owned
	for _, b := range p.checkouts {
		if err := b.Bucket(recordsBucket).ForEach(func(_, data []byte) error {
			all = append(all, owned{checkout: b, size: len(data)})
			return exactjson.Unmarshal(data, &all[len(all)-1].Record)
		}); err != nil {
			return err
		}
	}
	slices.SortStableFunc(all, func(a, b owned) int { return a.At.Compare(b.At) })
	pruned := map[*bbolt.Bucket]int{}
	for _, r := range slices.Backward(all) {
		// The record that crosses the limit stays whole, so the latest turn always does.
		if r.At.Before(p.Since) || p.size > p.Bytes {
			pruned[r.checkout] = max(pruned[r.checkout], r.Number)
			continue
		}
		p.size += r.size
		for _, c := range r.Changes {
			p.keep(c.Before)
			p.keep(c.After)
		}
	}
	var failed error
	for _, r := range all {
		if r.Number <= pruned[r.checkout] {
			failed, p.freed = errors.Join(failed, r.checkout.Bucket(recordsBucket).Delete(numberKey(r.Number))), p.freed+r.size
		}
	}
	for _, b := range p.checkouts {
		var summary Summary
		turns, err := turnsIn(b)
		if err = errors.Join(err, get(b, summaryKey, &summary)); err != nil {
			return err
		}
		summary.Pruned = max(summary.Pruned, pruned[b])
		for _, t := range turns {
			if t.From < summary.Pruned || t.Began.Before(p.Since) {
				failed = errors.Join(failed, b.Bucket(turnsBucket).Delete(turnKey(t)))
			}
		}
		failed = errors.Join(failed, put(b, summaryKey, summary))
	}
	return failed
}
