package records

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/snappy"
	"go.etcd.io/bbolt"

	"quay/term/exactjson"
)

const format = 2

// The file has three buckets. In checkouts, each checkout has one with the three of its own, and its summary.
var (
	aboutBucket, contentsBucket, checkoutsBucket = []byte("about"), []byte("contents"), []byte("checkouts")
	knownBucket, recordsBucket, turnsBucket      = []byte("known"), []byte("records"), []byte("turns")
	formatKey, summaryKey                        = []byte("format"), []byte("summary")
)

// Store is the file that holds one project's records. Its checkouts share their contents, so a
// new worktree adds next to nothing. The file is open only while it is used, and costs no memory otherwise.
type Store struct {
	path string
	// borrowFrom is the least weight of a checkout whose first record borrows.
	borrowFrom int64
	// pruning is held for reading by every other use, which may count on contents that nothing refers to yet.
	pruning sync.RWMutex

	mu    sync.Mutex
	db    *bbolt.DB
	users int
	// added counts the bytes stored since the last pruning.
	added int
}

// NewStore touches no file yet.
func NewStore(path string) *Store { return &Store{path: path, borrowFrom: worthBorrowing} }

func (s *Store) open() (*bbolt.DB, error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return nil, err
	}
	options := &bbolt.Options{Timeout: 10 * time.Second, FreelistType: bbolt.FreelistMapType, InitialMmapSize: mapAhead}
	if info, err := os.Stat(s.path); err == nil {
		options.InitialMmapSize += int(info.Size())
	}
	db, err := bbolt.Open(s.path, 0o600, options)
	if err != nil {
		return nil, fmt.Errorf("cannot open the records in %s; move the file away to begin new ones: %w", s.path, err)
	}
	db.AllocSize = 256 << 10 // The file would otherwise grow by 16 MiB at once.
	found := format
	if err := db.View(func(tx *bbolt.Tx) error { return get(tx.Bucket(aboutBucket), formatKey, &found) }); err != nil || found != format {
		return nil, errors.Join(fmt.Errorf("%s has format version %d, and this Quay reads %d; upgrade Quay", s.path, found, format), err, db.Close())
	}
	return db, nil
}

// Checkout is the records of one checkout. Only one goroutine at a time may use a checkout.
type Checkout struct {
	store *Store
	db    *bbolt.DB
	key   []byte
	dir   string
}

// Use runs work on the checkout at dir, which the store knows by key.
func (s *Store) Use(key, dir string, work func(*Checkout) error) (err error) {
	s.pruning.RLock()
	defer s.pruning.RUnlock()
	s.mu.Lock()
	if s.users == 0 {
		if s.db, err = s.open(); err != nil {
			s.mu.Unlock()
			return err
		}
	}
	s.users++
	s.mu.Unlock()
	defer func() {
		if fault := recover(); fault != nil { // which is how bbolt reports a damaged page
			err = fmt.Errorf("cannot read the records in %s; move the file away to begin new ones: %v", s.path, fault)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.users--; s.users == 0 {
			err = errors.Join(err, s.db.Close())
		}
	}()
	return work(&Checkout{store: s, db: s.db, key: []byte(key), dir: dir})
}

// Exists reports whether anything has been recorded.
func (s *Store) Exists() bool {
	_, err := os.Stat(s.path)
	return !errors.Is(err, fs.ErrNotExist)
}

// view calls read unless the checkout has nothing stored.
func (c *Checkout) view(read func(*bbolt.Bucket) error) error {
	return c.db.View(func(tx *bbolt.Tx) error {
		if all := tx.Bucket(checkoutsBucket); all != nil && all.Bucket(c.key) != nil {
			return read(all.Bucket(c.key))
		}
		return nil
	})
}

// update stores contents, which are compressed, and then calls write.
func (c *Checkout) update(contents map[Hash][]byte, write func(*bbolt.Bucket) error) error {
	return c.db.Update(func(tx *bbolt.Tx) error {
		var failed error
		bucket := func(b *bbolt.Bucket, err error) *bbolt.Bucket {
			failed = errors.Join(failed, err)
			return b
		}
		about, stored, all := bucket(tx.CreateBucketIfNotExists(aboutBucket)), bucket(tx.CreateBucketIfNotExists(contentsBucket)), bucket(tx.CreateBucketIfNotExists(checkoutsBucket))
		if failed != nil {
			return failed
		}
		own, err := all.CreateBucketIfNotExists(c.key)
		if err != nil {
			return err
		}
		for _, name := range [][]byte{knownBucket, recordsBucket, turnsBucket} {
			bucket(own.CreateBucketIfNotExists(name))
		}
		// Keys that come in order are appended, where others would each move all those behind them.
		stored.FillPercent = 0.9
		size := 0
		for _, hash := range slices.SortedFunc(maps.Keys(contents), func(a, b Hash) int { return bytes.Compare(a[:], b[:]) }) {
			if stored.Get(hash[:]) == nil {
				failed, size = errors.Join(failed, stored.Put(hash[:], contents[hash])), size+len(contents[hash])
			}
		}
		c.store.mu.Lock()
		c.store.added += size
		c.store.mu.Unlock()
		if err := errors.Join(failed, put(about, formatKey, format)); err != nil {
			return err
		}
		return write(own)
	})
}

// get leaves value as it is if there is no such key.
func get[T any](b *bbolt.Bucket, key []byte, value *T) error {
	if b == nil || b.Get(key) == nil {
		return nil
	}
	return exactjson.Unmarshal(b.Get(key), value)
}

func put(b *bbolt.Bucket, key []byte, value any) error {
	data, err := exactjson.Marshal(value)
	if err != nil {
		return err
	}
	return b.Put(key, data)
}

func numberKey(number int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(number)) }

// Summary is how a checkout's records stand.
type Summary struct {
	// At is about when the files were last read. It is zero before the first time.
	At time.Time `json:"at"`
	// Latest is the number of the last record. The first reading is record 1, and lists no changes.
	Latest int `json:"latest"`
	// Pruned is the number of the last record that has been dropped.
	Pruned int `json:"pruned,omitempty"`
	// Looked is the number of the last record whose files the user has been shown.
	Looked int `json:"looked,omitempty"`
	// Ignored is what git ignored at the last reading.
	Ignored []string `json:"ignored,omitempty"`
	// Borrowed is the path from which CopyBorrowed has yet to go through the known files, or "".
	Borrowed string `json:"borrowed,omitempty"`
}

// Summary reads it.
func (c *Checkout) Summary() (s Summary, err error) {
	err = c.view(func(b *bbolt.Bucket) error { return get(b, summaryKey, &s) })
	return s, err
}

// SetLooked notes that the user has been shown the files as of a record.
func (c *Checkout) SetLooked(record int) error {
	s, err := c.Summary()
	if err != nil || record <= s.Looked || record > s.Latest {
		return err
	}
	s.Looked = record
	return c.update(nil, func(b *bbolt.Bucket) error { return put(b, summaryKey, s) })
}

// Records returns those after from, up to and including to.
func (c *Checkout) Records(from, to int) (list []Record, err error) {
	err = c.view(func(b *bbolt.Bucket) error {
		cursor, last := b.Bucket(recordsBucket).Cursor(), numberKey(to)
		for key, data := cursor.Seek(numberKey(from + 1)); key != nil && bytes.Compare(key, last) <= 0; key, data = cursor.Next() {
			var r Record
			if err := exactjson.Unmarshal(data, &r); err != nil {
				return err
			}
			list = append(list, r)
		}
		return nil
	})
	return list, err
}

func turnKey(t Turn) []byte { return append([]byte(t.Panel+"/"), numberKey(t.Number)...) }

// Turns returns those of every agent, each agent's in order.
func (c *Checkout) Turns() (list []Turn, err error) {
	err = c.view(func(b *bbolt.Bucket) (err error) {
		list, err = turnsIn(b)
		return err
	})
	return list, err
}

func turnsIn(checkout *bbolt.Bucket) (list []Turn, err error) {
	err = checkout.Bucket(turnsBucket).ForEach(func(_, data []byte) error {
		list = append(list, Turn{})
		return exactjson.Unmarshal(data, &list[len(list)-1])
	})
	return list, err
}

// KeepTurn stores a turn, in place of the one with its panel and number.
func (c *Checkout) KeepTurn(t Turn) error {
	return c.update(nil, func(b *bbolt.Bucket) error { return put(b.Bucket(turnsBucket), turnKey(t), t) })
}

// DropTurn forgets one.
func (c *Checkout) DropTurn(t Turn) error {
	return c.update(nil, func(b *bbolt.Bucket) error { return b.Bucket(turnsBucket).Delete(turnKey(t)) })
}

// Contents returns the bytes of a file or the target of a link, and nothing for any other kind.
func (c *Checkout) Contents(v Version) (data []byte, err error) {
	if !v.Kind.hasContents() {
		return nil, nil
	}
	err = c.db.View(func(tx *bbolt.Tx) (err error) {
		data, err = snappy.Decode(nil, tx.Bucket(contentsBucket).Get(v.Hash[:]))
		return err
	})
	if err != nil || hashOf(data) != v.Hash {
		return nil, fmt.Errorf("a file's contents are damaged or missing in %s", c.store.path)
	}
	return data, nil
}

func (c *Checkout) has(hash Hash) (found bool) {
	_ = c.db.View(func(tx *bbolt.Tx) error { // If it fails, so will the write that follows.
		stored := tx.Bucket(contentsBucket)
		found = stored != nil && stored.Get(hash[:]) != nil
		return nil
	})
	return found
}
