package store

import (
	"reflect"
	"sync"

	"quay/panels/folder"
	"quay/panels/settings"
)

// File keeps a JSON file in step with something in memory. One that cannot be
// read is left as it is until the user has moved it away.
type File[T any] struct {
	path    string
	version int

	// mu is held from asking for the contents until they are written, so the latest are written last.
	mu                 sync.Mutex
	written            T
	unreadable, closed bool
	// err is why the file is out of date, if it is.
	err error
}

// NewFile touches no file yet.
func NewFile[T any](path string, version int) *File[T] { return &File[T]{path: path, version: version} }

// Load comes before any Save. A missing file is an empty one.
func (f *File[T]) Load() (T, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.written, f.err = settings.LoadJSON[T](f.path, f.version)
	f.unreadable = f.err != nil
	return f.written, f.err
}

// Save writes what contents returns if the file is out of date, and says if that write failed.
func (f *File[T]) Save(contents func() T) error { return f.save(contents, false) }

// Close is the last Save. Later ones do nothing.
func (f *File[T]) Close(contents func() T) error { return f.save(contents, true) }

func (f *File[T]) save(contents func() T, last bool) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.unreadable = f.unreadable && !folder.IsGone(f.path); f.unreadable || f.closed {
		return nil
	}
	f.closed, f.err = last, nil
	if now := contents(); !reflect.DeepEqual(now, f.written) {
		if f.err = settings.SaveJSON(f.path, f.version, now); f.err == nil {
			f.written = now
		}
	}
	return f.err
}

// State says whether the file has had its last write, and why it is out of date, if it is.
func (f *File[T]) State() (closed bool, outOfDate error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.closed, f.err
}
