package records

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/klauspost/compress/snappy"
	"go.etcd.io/bbolt"

	"quay/panels/git"
)

// Reading every file would make a checkout's first record cost tens of `git status`. So that record
// borrows: where git holds a file's exact bytes, it notes the blob, and pins git's objects with hard links.
// CopyBorrowed then stores those files, a few at a time, and drops the links. A borrowed file that changes
// meanwhile is fetched from the pinned objects. Only the list of known files ever has a loan, never a Record.

// A loan is the blob that stands in for a known file's contents.
type loan struct {
	object string
	size   uint32
}

func (l loan) isOpen() bool { return l.object != "" }

const (
	// worthBorrowing is the least weight of a checkout that takes longer to read than to ask git about.
	// A file weighs its size and fileWeight.
	worthBorrowing, fileWeight = 4 << 20, 4 << 10
	// copyWeight is what one call of CopyBorrowed takes on, and so how long a record may have to wait for it.
	copyWeight = 8 << 20
)

func (s *Store) pinsFolder() string { return s.path + ".pins" }

func pinsName(key []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(key)) }

func (c *Checkout) pins() string { return filepath.Join(c.store.pinsFolder(), pinsName(c.key)) }

// An offer is what git can lend. verbatim is nil if that is nothing, and may be read once asking is done.
type offer struct {
	index    git.Index
	verbatim []bool
	asking   sync.WaitGroup
}

// askToBorrow returns as soon as it has the index. If anything fails, the files are simply read.
func (c *Checkout) askToBorrow(ctx context.Context) *offer {
	if !hasInodes {
		return &offer{}
	}
	index, err := git.ReadIndex(ctx, c.dir)
	var weight int64
	for _, e := range index.Entries {
		weight += int64(e.Size) + fileWeight
	}
	if err != nil || weight < c.store.borrowFrom || len(index.Entries) > MaxCheckoutFiles {
		return &offer{}
	}
	o := &offer{index: index}
	o.asking.Go(func() {
		err := os.RemoveAll(c.pins()) // A crash may have left some.
		if err == nil {
			err = index.Pin(c.pins())
		}
		if err == nil {
			o.verbatim, err = index.Verbatim(ctx)
		}
		if err != nil {
			slog.Info("the first record reads every file", "checkout", c.dir, "because", err)
		}
	})
	return o
}

func (o *offer) paths() []string {
	names := make([]string, len(o.index.Entries))
	for i, e := range o.index.Entries {
		names[i] = e.Path
	}
	return names
}

// lend gives a loan to each entry that is as git last saw it. It returns the first one's path, and the others.
func (o *offer) lend(entries []*entry, began time.Time) (first string, others []*entry) {
	o.asking.Wait()
	at := 0
	for _, e := range entries {
		for at < len(o.verbatim) && o.index.Entries[at].Path < e.path {
			at++
		}
		if at == len(o.verbatim) || !o.verbatim[at] || !e.isAsIndexed(o.index.Entries[at]) || !e.stat.isSettled(began) {
			others = append(others, e)
			continue
		}
		e.now = known{Version{Kind: File, Mode: e.stat.mode}, e.stat.stamp, loan{o.index.Entries[at].Object, uint32(e.stat.size)}}
		if first == "" {
			first = e.path
		}
	}
	return first, others
}

func (e *entry) isAsIndexed(seen git.IndexEntry) bool {
	s := e.stat
	return e.path == seen.Path && s.kind == File && s.size <= MaxFileBytes &&
		s.size == int64(seen.Size) && s.changed == seen.Changed && s.written == seen.Written && s.inode == seen.Inode
}

// fetchBorrowed gives those of entries that have a loan their earlier version, and adds its bytes to contents.
// One that git turns out not to have counts as unreadable, so it is left out and named.
func (c *Checkout) fetchBorrowed(ctx context.Context, entries []*entry, contents map[Hash][]byte) error {
	var objects []string
	for _, e := range entries {
		if e.before.isOpen() {
			objects = append(objects, e.before.object)
		}
	}
	if len(objects) == 0 {
		return nil
	}
	blobs, err := git.ReadPinned(ctx, c.pins(), objects)
	if _, gone := os.Stat(filepath.Join(c.pins(), "HEAD")); err != nil && gone == nil {
		return err
	}
	for _, e := range entries {
		if !e.before.isOpen() {
			continue
		}
		blob, pinned := blobs[e.before.object]
		if data, found := git.AsCheckedOut(blob, int(e.before.size)); pinned && found {
			e.before.Hash = hashOf([]byte(data))
			contents[e.before.Hash] = snappy.Encode(nil, []byte(data))
		} else {
			e.before.Kind = Unreadable
		}
		e.before.loan = loan{}
	}
	return nil
}

// CopyBorrowed stores some of the files that the first record borrowed, and reports whether any may be left.
func (c *Checkout) CopyBorrowed(ctx context.Context) (more bool, err error) {
	summary, err := c.Summary()
	if err != nil || summary.Borrowed == "" {
		return false, err
	}
	d, err := openDisk(c.dir)
	if err != nil {
		return false, err
	}
	defer d.top.Close()
	var entries []*entry
	err = c.view(func(b *bbolt.Bucket) error {
		from, weight := summary.Borrowed, 0
		summary.Borrowed = ""
		for name, k := range knownFrom(b, from) {
			if weight >= copyWeight {
				summary.Borrowed = name
				break
			} else if k.isOpen() {
				entries, weight = append(entries, &entry{path: name, before: k, listed: true}), weight+int(k.size)+fileWeight
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	contents := map[Hash][]byte{}
	var buffer bytes.Buffer
	for _, e := range entries {
		found := d.read(e.path, stat{kind: File, mode: e.before.Mode, size: int64(e.before.size)}, &buffer)
		// The stamp is taken after the reading, so it vouches for all of that.
		if found.Kind == File && statAt(d.top, e.path).stamp == e.before.stamp {
			if e.before.Version, e.before.loan = found, (loan{}); !c.has(found.Hash) {
				contents[found.Hash] = snappy.Encode(nil, buffer.Bytes())
			}
		}
	}
	if err := c.fetchBorrowed(ctx, entries, contents); err != nil {
		return false, err
	}
	for _, e := range entries {
		e.now = e.before
	}
	if _, err := c.commit(summary, Record{}, entries, contents); err != nil || summary.Borrowed != "" {
		return err == nil, err
	}
	return false, os.RemoveAll(c.pins())
}

// dropPins removes those of every checkout but the named ones.
func (s *Store) dropPins(kept map[string]bool) {
	all, _ := os.ReadDir(s.pinsFolder()) // There are usually none.
	for _, pins := range all {
		if !kept[pins.Name()] {
			_ = os.RemoveAll(filepath.Join(s.pinsFolder(), pins.Name())) // The next pruning tries again.
		}
	}
	_ = os.Remove(s.pinsFolder()) // only if it is empty
}
