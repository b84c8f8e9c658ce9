// Package sqlite reads the rows of an SQLite database that another program may be writing.
//
// SQLite itself cannot do that without a write: a reader of a database in WAL mode makes or changes its -shm file.
// A whole SQLite in Go would also add megabytes to the program. This package takes no lock. It reads the database
// and its write-ahead log as https://www.sqlite.org/fileformat2.html lays them out, and begins again if they were
// rewritten meanwhile. It knows tables with row ids, in UTF-8, and no SQL beyond the names of their columns.
package sqlite

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"time"
)

const (
	headerBytes = 100
	// attempts outlast a checkpoint, during which the database's own file changes.
	attempts     = 6
	attemptPause = 20 * time.Millisecond
)

var errDamaged = errors.New("it is damaged")

// File is a database, for use by one goroutine at a time. Between reads it holds nothing open, and remembers
// only how far it has checked the log.
type File struct {
	Path string
	log  log
}

// Snapshot is the database as of one commit. It keeps its first error, and after that has no rows.
type Snapshot struct {
	main, wal *os.File
	log       *log
	// usable is what a page holds, less the bytes that are reserved at its end.
	pageSize, usable int
	pages            uint32
	// branches has the inner pages of the trees, which every lookup passes.
	branches map[uint32][]byte
	schema   []definition
	err      error
}

// Read calls use with the latest commit. It may do so again, and only what the last call saw is sound.
func (f *File) Read(use func(*Snapshot)) error {
	for attempt := range attempts {
		time.Sleep(time.Duration(attempt) * attemptPause)
		steady, err := f.readOnce(use)
		if steady && err == nil {
			return nil
		} else if steady {
			return fmt.Errorf("%s cannot be read: %w", f.Path, err)
		}
	}
	return fmt.Errorf("%s changes too fast to be read", f.Path)
}

// readOnce reports whether the snapshot held. A writer only appends to the log, until a checkpoint changes the
// database's file or the log begins again under a new header.
func (f *File) readOnce(use func(*Snapshot)) (steady bool, err error) {
	s := Snapshot{log: &f.log, branches: map[uint32][]byte{}}
	if s.main, err = os.Open(f.Path); err != nil {
		return true, err
	}
	defer s.main.Close()
	before, err := s.main.Stat()
	if err != nil {
		return true, err
	}
	if s.wal, err = os.Open(f.Path + "-wal"); err == nil {
		defer s.wal.Close()
	} else if !errors.Is(err, os.ErrNotExist) {
		return true, err
	}
	f.log.catchUp(s.wal)
	if s.readHeader(before.Size()); s.err == nil {
		use(&s)
	}
	after, err := s.main.Stat()
	if err != nil {
		return true, err
	}
	return after.Size() == before.Size() && after.ModTime().Equal(before.ModTime()) && headerOf(s.wal) == f.log.header, s.err
}

func (s *Snapshot) readHeader(size int64) {
	const utf8 = 1
	header := make([]byte, headerBytes)
	if s.readPage(1, header); !bytes.HasPrefix(header, []byte("SQLite format 3\x00")) {
		s.err = errors.New("it is not an SQLite database")
		return
	}
	if s.pageSize = int(binary.BigEndian.Uint16(header[16:])); s.pageSize == 1 {
		s.pageSize = 1 << 16
	}
	s.usable = s.pageSize - int(header[20])
	switch {
	case !isPageSize(s.pageSize) || s.usable < 480 || len(s.log.frames) > 0 && s.log.pageSize != s.pageSize:
		s.err = errDamaged
	case binary.BigEndian.Uint32(header[56:]) > utf8: // An empty database has no encoding yet.
		s.err = errors.New("its text is not UTF-8")
	default:
		s.pages = uint32(size/int64(s.pageSize)) + uint32(len(s.log.frames))
		s.readSchema()
	}
}

func isPageSize(size int) bool { return size >= 512 && size <= 1<<16 && size&(size-1) == 0 }

// readPage fills into from the start of a page, and reports whether all is well so far.
func (s *Snapshot) readPage(number uint32, into []byte) bool {
	file, offset := s.main, (int64(number)-1)*int64(s.pageSize)
	if logged, inLog := s.log.frames[number]; inLog {
		file, offset = s.wal, logged
	}
	_, err := file.ReadAt(into, offset)
	return s.sound(err == nil)
}

// sound notes damage unless ok, and reports whether all is well so far.
func (s *Snapshot) sound(ok bool) bool {
	if !ok && s.err == nil {
		s.err = errDamaged
	}
	return s.err == nil
}
