package records

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/snappy"
	"go.etcd.io/bbolt"
)

// Moment is the time that a record stands for. Reading a checkout takes a while, and a file's
// own time tells whether it changed after that.
type Moment struct {
	At time.Time
	// KeepLate takes such a change into the record, marked as Late. Otherwise it is left for the next record.
	KeepLate bool
	Visitors []Visitor
}

// An entry is a path in one reading of the checkout.
type entry struct {
	path        string
	before, now known
	stat        stat
	// listed is set if git names the path. One that is on the disk all the same has become ignored.
	listed, late bool
}

// A reading compares a checkout with its last record.
type reading struct {
	disk
	entries []entry
	ignored []string
	offer   *offer
	// folders has what is really a folder, with the time at which its list of names last changed.
	folders map[string]int64
}

// Record reads the checkout and returns the number of the record that its files now match.
// If nothing has changed, that is the last one's.
func (c *Checkout) Record(ctx context.Context, moment Moment) (_ int, err error) {
	began := time.Now()
	summary, err := c.Summary()
	if err != nil {
		return 0, err
	}
	d, err := openDisk(c.dir)
	if err != nil {
		return 0, err
	}
	defer d.top.Close()
	r, first := &reading{disk: d, offer: &offer{}}, summary.Latest == 0
	defer func() {
		if r.offer.asking.Wait(); first && (err != nil || summary.Borrowed == "") {
			_ = os.RemoveAll(c.pins()) // or the next pruning does
		}
	}()
	if err := r.findPaths(ctx, c, first); err != nil {
		return 0, err
	}
	touched, err := r.findTouched(moment, first)
	if err != nil {
		return 0, err
	}
	unread := touched
	if first {
		summary.Borrowed, unread = r.offer.lend(touched, began)
	}
	contents, err := c.readTouched(ctx, d, unread, began)
	if err != nil {
		return 0, err
	}
	if first {
		summary.At, summary.Ignored, summary.Latest = began, r.ignored, 1
		return c.commit(summary, Record{}, touched, contents)
	}
	record, wasIgnored := Record{At: moment.At, Visitors: moment.Visitors}, coveredBy(summary.Ignored)
	moved := r.movedFromIgnored(summary, touched)
	for _, e := range touched {
		change := Change{e.path, e.before.Version, e.now.Version, e.late}
		if change.Before.Kind == Absent && change.After.Kind != Absent && (wasIgnored(e.path) || moved[e]) {
			// It may have been in the checkout all along, and taking its arrival back would delete it.
			if change.Before.Kind = Ignored; change.After.Kind == Folder {
				continue
			}
		}
		if change.Before != change.After {
			record.Changes = append(record.Changes, change)
		}
	}
	// The time is kept only well enough for pruning, so that a quiet checkout is not written to.
	if len(touched) == 0 && slices.Equal(summary.Ignored, r.ignored) && began.Sub(summary.At) < time.Hour {
		return summary.Latest, nil
	}
	summary.At, summary.Ignored = began, r.ignored
	return c.commit(summary, record, touched, contents)
}

// movedFromIgnored finds the new files that may be ignored ones under another name, and so the only copy:
// an ignored path has gone, and they were last written before the last reading. A recorded file that moved is none.
func (r *reading) movedFromIgnored(last Summary, touched []*entry) map[*entry]bool {
	if slices.Equal(last.Ignored, r.ignored) {
		return nil
	}
	isIgnored := coveredBy(r.ignored)
	if !slices.ContainsFunc(last.Ignored, func(name string) bool {
		name = strings.TrimSuffix(name, "/")
		return !isIgnored(name) && r.stat(name).kind == Absent
	}) {
		return nil
	}
	moved, recorded := map[*entry]bool{}, map[Hash]bool{}
	for _, e := range touched {
		recorded[e.before.Hash] = true
	}
	for _, e := range touched {
		if e.before.Kind == Absent && e.now.Kind == File && !recorded[e.now.Hash] {
			info, err := os.Lstat(filepath.Join(r.top.Name(), e.path))
			moved[e] = err == nil && info.ModTime().Before(last.At)
		}
	}
	return moved
}

// commit makes the entries, which are in order, the checkout's known files, and adds the record if it has changes.
func (c *Checkout) commit(summary Summary, record Record, entries []*entry, contents map[Hash][]byte) (int, error) {
	if len(record.Changes) > 0 {
		summary.Latest++
		record.Number = summary.Latest
	}
	return summary.Latest, c.update(contents, func(b *bbolt.Bucket) error {
		if err := putKnown(b, entries); err != nil {
			return err
		}
		if record.Number > 0 {
			if err := put(b.Bucket(recordsBucket), numberKey(record.Number), record); err != nil {
				return err
			}
		}
		return put(b, summaryKey, summary)
	})
}

// findPaths fills entries, in order, with the paths that are known or listed and the folders above them.
// The known ones, or at first those of the index, are looked at while git makes its list.
// If the repository itself has been deleted, the known ones are all there is.
func (r *reading) findPaths(ctx context.Context, c *Checkout, first bool) error {
	var listed []string
	var listErr error
	var listing sync.WaitGroup
	hasRepository := r.stat(".git").kind != Absent
	if hasRepository {
		listing.Go(func() { listed, r.ignored, listErr = r.list(ctx, "") })
	}
	err := c.view(func(b *bbolt.Bucket) error {
		r.entries = make([]entry, 0, b.Bucket(knownBucket).Stats().KeyN*maxBatch+256)
		for name, k := range knownFrom(b, "") {
			r.entries = append(r.entries, entry{path: name, before: k, listed: !hasRepository})
		}
		return nil
	})
	r.statAll(r.entries)
	if first && hasRepository {
		r.offer = c.askToBorrow(ctx)
		r.addListed(r.offer.paths()) // Git's list names the folders among them again.
	}
	if listing.Wait(); err != nil {
		return err
	} else if listErr != nil {
		return listErr
	}
	for len(listed) > 0 {
		if len(r.entries) > MaxCheckoutFiles*2 || len(listed) > MaxCheckoutFiles {
			return ErrTooLarge
		}
		listed = r.listSubmodules(ctx, r.addListed(listed))
	}
	return ctx.Err()
}

func (r *reading) statAll(entries []entry) {
	inParallel(len(entries), func(i int, _ *bytes.Buffer) { entries[i].stat = statAt(r.top, entries[i].path) })
}

// addListed marks or adds the entries of names, and returns those that are folders.
func (r *reading) addListed(names []string) (folders []string) {
	slices.Sort(names)
	names = slices.Compact(names) // Git names a file with a conflict once for each side.
	var files, parents []string
	at, met := 0, map[string]bool{}
	for _, name := range names {
		for at < len(r.entries) && r.entries[at].path < name {
			at++
		}
		if at < len(r.entries) && r.entries[at].path == name {
			if r.entries[at].listed = true; r.entries[at].stat.kind == Folder {
				folders = append(folders, name)
			}
			continue
		}
		files = append(files, name)
		for parent := parentOf(name); parent != "." && !met[parent]; parent = parentOf(parent) {
			met[parent] = true
			_, isKnown := slices.BinarySearchFunc(r.entries, parent, func(e entry, name string) int { return strings.Compare(e.path, name) })
			if _, isListed := slices.BinarySearch(names, parent); !isKnown && !isListed {
				parents = append(parents, parent)
			}
		}
	}
	slices.Sort(parents)
	added := make([]entry, 0, len(files)+len(parents)+256)
	for len(files)+len(parents) > 0 {
		if len(parents) == 0 || len(files) > 0 && files[0] < parents[0] {
			added, files = append(added, entry{path: files[0], listed: true}), files[1:]
		} else {
			added, parents = append(added, entry{path: parents[0]}), parents[1:]
		}
	}
	r.statAll(added)
	for i := range added {
		if added[i].listed && added[i].stat.kind == Folder {
			folders = append(folders, added[i].path)
		}
	}
	r.entries = merged(r.entries, added)
	return folders
}

// merged joins two lists that are in order, from the back so that it needs no third.
func merged(a, b []entry) []entry {
	if len(a) < len(b) {
		a, b = b, a
	}
	all := append(a, b...) //nolint:gocritic // a is used up.
	for i, j := len(a)-1, len(b)-1; j >= 0; {
		if i >= 0 && all[i].path > b[j].path {
			all[i+j+1], i = all[i], i-1
		} else {
			all[i+j+1], j = b[j], j-1
		}
	}
	return all
}

// parentOf is path.Dir for a path that is clean already.
func parentOf(name string) string {
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		return name[:slash]
	}
	return "."
}

// listSubmodules names the files of those of folders that are the top of a repository.
func (r *reading) listSubmodules(ctx context.Context, folders []string) (files []string) {
	for _, folder := range folders {
		if r.stat(folder+"/.git").kind != Absent {
			more, ignored := r.listNested(ctx, folder+"/")
			files, r.ignored = append(files, more...), append(r.ignored, ignored...)
		}
	}
	return files
}

// findTouched returns the entries that may differ from their last version.
func (r *reading) findTouched(moment Moment, first bool) (touched []*entry, err error) {
	r.folders = map[string]int64{".": statAt(r.top, ".").changed}
	var total int64
	for i := range r.entries {
		e := &r.entries[i]
		if _, real := r.folders[parentOf(e.path)]; !real && e.stat.kind != Unreadable {
			e.stat = stat{} // It was reached through a link.
		}
		if e.stat.kind == Folder {
			r.folders[e.path] = e.stat.changed
		} else if e.listed && e.stat.size <= MaxFileBytes {
			total += e.stat.size
		}
		if e.isUntouched() {
			continue
		}
		// A clock that is ahead, as a file server's may be, says nothing about what came first.
		changed := r.changedAt(e)
		e.late = changed > moment.At.UnixNano() && changed <= time.Now().UnixNano()
		if !e.late || moment.KeepLate || first {
			touched = append(touched, e)
		}
	}
	if total > MaxCheckoutBytes {
		return nil, ErrTooLarge
	}
	return touched, nil
}

func (e *entry) isUntouched() bool {
	switch e.stat.kind {
	case Absent:
		return e.before.Kind == Absent
	case Folder:
		return e.before.Version == Version{Kind: Folder, Mode: e.stat.mode}
	default:
		return e.listed && e.before.Kind != Absent && e.stat.stamp == e.before.stamp && (e.stat.stamp != 0 || e.before.Kind == Unreadable)
	}
}

// changedAt is, for a path that has gone, the last change to the nearest folder that is left.
func (r *reading) changedAt(e *entry) int64 {
	if e.stat.kind != Absent {
		return e.stat.changed
	}
	for parent := path.Dir(e.path); ; parent = path.Dir(parent) {
		if changed, found := r.folders[parent]; found {
			return changed
		}
	}
}

// readTouched sets each entry's present version. It stores new contents as it goes, so that a
// large checkout is never in memory, and returns the last of them for the caller to store.
func (c *Checkout) readTouched(ctx context.Context, d disk, touched []*entry, began time.Time) (map[Hash][]byte, error) {
	const batchBytes = 32 << 20
	for {
		count := 0
		for size := int64(0); count < len(touched) && size < batchBytes; count++ {
			size += min(max(touched[count].stat.size, int64(touched[count].before.size)), MaxFileBytes)
		}
		var adding sync.Mutex
		contents := map[Hash][]byte{}
		if err := c.fetchBorrowed(ctx, touched[:count], contents); err != nil {
			return nil, err
		}
		inParallel(count, func(i int, buffer *bytes.Buffer) {
			e := touched[i]
			if e.now.Version = d.read(e.path, e.stat, buffer); e.stat.isSettled(began) {
				e.now.stamp = e.stat.stamp
			}
			if e.now.Kind.hasContents() && e.now.Hash != e.before.Hash && !c.has(e.now.Hash) {
				packed := snappy.Encode(nil, buffer.Bytes())
				adding.Lock()
				defer adding.Unlock()
				contents[e.now.Hash] = packed
			}
		})
		if touched = touched[count:]; len(touched) == 0 || ctx.Err() != nil {
			return contents, ctx.Err()
		}
		if len(contents) > 0 {
			if err := c.update(contents, func(*bbolt.Bucket) error { return nil }); err != nil {
				return nil, err
			}
		}
	}
}

// coveredBy returns whether a path is one of names, or is or lies in a folder among them.
func coveredBy(names []string) func(string) bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[strings.TrimSuffix(name, "/")] = true
	}
	return func(name string) bool {
		for ; name != "." && len(set) > 0; name = path.Dir(name) {
			if set[name] {
				return true
			}
		}
		return false
	}
}
