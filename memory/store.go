package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"quay/memory/secret"
)

// formatVersion is that of cards.db. Changing the layout below, other than by adding to it, needs a new version
// and a tested migration.
//
//	meta     "format"             → formatVersion
//	         "masked"             → maskingVersion
//	         "scrub"              → present while removed text may still be in this file or an index
//	cards    session, 0, time     → Card as JSON; a thread's last key is its current card
//	repos    name                 → repoRecord as JSON
//	recent   name / time, session → nothing; one key for each thread
//	changes  name / number        → random bytes, session; one key for each write, which indexes follow
//
//	deleted        digest of a session      → present
//	ongoing        key                      → Session as JSON, until it is concluded
//	conversations  digest of a conversation → session
//
//	turns    session, 0, number        → Turn as JSON
//	origins  session                   → Origin as JSON
//	files    digest of a repo and a conversation → its stamp when it was last read
const formatVersion = "1"

var (
	metaBucket          = []byte("meta")
	cardsBucket         = []byte("cards")
	reposBucket         = []byte("repos")
	recentBucket        = []byte("recent")
	changesBucket       = []byte("changes")
	deletedBucket       = []byte("deleted")
	ongoingBucket       = []byte("ongoing")
	conversationsBucket = []byte("conversations")
	turnsBucket         = []byte("turns")
	originsBucket       = []byte("origins")
	filesBucket         = []byte("files")

	formatKey = []byte("format")
	maskedKey = []byte("masked")
	scrubKey  = []byte("scrub")
	present   = []byte{1}
)

// lockWait outlasts another command that is using the cards.
const lockWait = 10 * time.Second

// closeWait bounds Close. Every card is on disk by then, and an index that is left open is built again.
const closeWait = 5 * time.Second

// Store is the memory kept in one folder. Its methods may be called from any goroutine.
type Store struct {
	// Mask hides the secrets in whatever is stored. It may be replaced before the store is used.
	Mask func(string) string
	// ReadTranscript reads the File of a session that has ended. It may be set before the store is used.
	ReadTranscript func(Session) Transcript

	dir      string
	progress func(Progress)

	// deleting is held for the whole of a deletion. readers is shared by the transactions that only read.
	deleting sync.Mutex
	readers  sync.RWMutex

	mu      sync.Mutex
	db      *bolt.DB
	indexes map[string]*repoIndex
	closed  bool
	broken  error
}

// Progress says how far a long run of indexing has come. The last report has Done equal to Total.
type Progress struct {
	Repo        string
	Done, Total int
	// Adding is set if it is conversations that are being taken in.
	Adding bool
}

func (p Progress) String() string {
	if p.Adding {
		return fmt.Sprintf("Adding conversations: %d of %d", p.Done, p.Total)
	}
	return fmt.Sprintf("Indexing the cards of %s: %d of %d", p.Repo, p.Done, p.Total)
}

// New returns the store in dir, and touches no file until it is used. progress may be nil.
func New(dir string, progress func(Progress)) *Store {
	if progress == nil {
		progress = func(Progress) {}
	}
	return &Store{Mask: secret.Mask, dir: dir, progress: progress, indexes: map[string]*repoIndex{}}
}

var errClosed = errors.New("Memory is closed, because Quay is stopping.")

// Close releases the store's files. It interrupts indexing, which goes on from there at the next search.
func (s *Store) Close() error {
	closed := make(chan error, 1)
	go func() { closed <- s.close() }()
	select {
	case err := <-closed:
		return err
	case <-time.After(closeWait):
		return errors.New("Memory is still busy, and was left open.")
	}
}

func (s *Store) close() error {
	s.mu.Lock()
	db, indexes := s.db, s.indexes
	s.db, s.indexes, s.closed = nil, nil, true
	s.mu.Unlock()

	var errs []error
	for _, index := range indexes {
		errs = append(errs, index.close())
	}
	if db != nil {
		errs = append(errs, db.Close())
	}
	return errors.Join(errs...)
}

func (s *Store) view(read func(*bolt.Tx) error) error {
	return s.withCards(func(db *bolt.DB) error {
		s.readers.RLock()
		defer s.readers.RUnlock()
		return db.View(read)
	})
}

// update returns once the write is on disk.
func (s *Store) update(write func(*bolt.Tx) error) error {
	return s.withCards(func(db *bolt.DB) error { return db.Update(write) })
}

// withCards turns the panic or memory fault with which bbolt meets a damaged page into an error, because the
// agents that Quay runs must outlive a bad file.
func (s *Store) withCards(use func(*bolt.DB) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s is damaged (%v). Restore it from a backup, or move it away and import an export.", s.path(), fault)
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.db == nil {
				s.broken = err // The failed opening still holds the file's lock.
			}
		}
	}()
	db, err := s.open()
	if err != nil {
		return err
	}
	return use(db)
}

const indexFolder = "index"

func (s *Store) path() string { return filepath.Join(s.dir, "cards.db") }

func (s *Store) open() (*bolt.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if s.db != nil || s.broken != nil {
		return s.db, s.broken
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, fmt.Errorf("Memory has no folder to keep its cards in: %w.", err)
	}
	path := s.path()
	if s.wasEmptied() {
		return nil, fmt.Errorf("%s is empty, though it has held cards. Put back a copy of it, or delete it to start afresh.", path)
	}
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: lockWait, FreelistType: bolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("Another process is using %s. Try again when it has finished.", path)
	}
	if err == nil {
		if err = checkFormat(db); err == nil {
			err = s.catchUpOnForgetting(db)
		}
		if err != nil {
			_ = db.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("Memory cannot open %s, and has left it as it is: %w.", path, err)
	}
	s.db = db
	return db, nil
}

// wasEmptied tells a truncated file, which bolt would take for a new one, from one that was only just made.
func (s *Store) wasEmptied() bool {
	info, err := os.Stat(s.path())
	_, noIndex := os.Stat(filepath.Join(s.dir, indexFolder))
	return err == nil && info.Size() == 0 && noIndex == nil
}

// checkFormat lays out a new file, and refuses one that this version might misread.
func checkFormat(db *bolt.DB) error {
	var format string
	var complete bool
	err := db.View(func(tx *bolt.Tx) error {
		if meta := tx.Bucket(metaBucket); meta != nil {
			format, complete = string(meta.Get(formatKey)), tx.Bucket(filesBucket) != nil
		}
		return nil
	})
	switch {
	case err != nil || format == formatVersion && complete:
		return err
	case format == formatVersion:
		return db.Update(addBuckets)
	case format != "":
		return fmt.Errorf("it is in format %s, which needs a newer Quay", format)
	}
	return db.Update(func(tx *bolt.Tx) error {
		if err := addBuckets(tx); err != nil {
			return err
		}
		return errors.Join(tx.Bucket(metaBucket).Put(formatKey, []byte(formatVersion)), tx.Bucket(metaBucket).Put(maskedKey, []byte(maskingVersion)))
	})
}

func addBuckets(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, cardsBucket, reposBucket, recentBucket, changesBucket, deletedBucket, ongoingBucket, conversationsBucket, turnsBucket, originsBucket, filesBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	return nil
}
