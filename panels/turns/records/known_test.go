package records

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"go.etcd.io/bbolt"
)

func TestKnownPathsReadBackAsTheyWereStored(t *testing.T) {
	t.Parallel()
	db, err := bbolt.Open(filepath.Join(t.TempDir(), "known.db"), 0o600, &bbolt.Options{NoSync: true})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	random, want := rand.New(rand.NewPCG(3, 9)), map[string]known{}
	for round := range 60 {
		var entries []*entry
		// A round touches few or most of a stretch of the names, and may mostly delete.
		from, share, deletes := random.IntN(600), random.Float64(), random.Float64()
		for n := from; n < from+random.IntN(2000); n++ {
			if random.Float64() > share {
				continue
			}
			e := &entry{path: fmt.Sprintf("d/%04d", n), listed: true}
			if delete(want, e.path); random.Float64() > deletes {
				if e.now = (known{Version: Version{Kind: File, Mode: 0o644}, stamp: random.Uint64()}); n%2 == 0 {
					e.now.Hash = hashOf(fmt.Append(nil, round, n))
				} else {
					e.now.loan = loan{fmt.Sprintf("%010d\x00%09d", round, n), random.Uint32()}
				}
				want[e.path] = e.now
			}
			entries = append(entries, e)
		}
		first := fmt.Sprintf("d/%04d", random.IntN(2)*random.IntN(700))
		err := db.Update(func(tx *bbolt.Tx) error {
			b, err := tx.CreateBucketIfNotExists(checkoutsBucket)
			if err == nil {
				_, err = b.CreateBucketIfNotExists(knownBucket)
			}
			if err != nil {
				return err
			}
			return putKnown(b, entries)
		})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		err = db.View(func(tx *bbolt.Tx) error {
			for name, k := range knownFrom(tx.Bucket(checkoutsBucket), first) {
				if got = append(got, name); k != want[name] {
					return fmt.Errorf("%s is %+v, want %+v", name, k, want[name])
				}
			}
			return nil
		})
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(want)), func(name string) bool { return name < first })
		if err != nil || !slices.Equal(got, names) {
			t.Fatalf("round %d has %d paths from %s, want %d (%v)", round, len(got), first, len(names), err)
		}
	}
}

func TestAMoveOfEveryFileToALaterNameIsRecorded(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.shell("git rm -rqf .; mkdir app; cd app; touch $(seq 1500)")
	from := f.record()
	f.shell("mv app web")
	if changes := f.changes(from, f.record()); len(changes) != 2*1501 {
		t.Errorf("got %d changes", len(changes))
	}
}
