package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ownData keeps a second Quay out of the data folder, where it would resume the first one's agents and save
// over its workspace. The runtime folder's lock cannot: two logins of one user may have different ones.
func ownData(dir string) (*flock.Flock, error) {
	// A folder that cannot be written to is reported by what is saved there, and ends no agent.
	_ = os.MkdirAll(dir, 0o700)
	lock := flock.New(filepath.Join(dir, "owner.lock"))
	// A Quay that was killed lets go of its two locks one after the other.
	for range 100 {
		if locked, err := lock.TryLock(); locked || err != nil {
			return lock, nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return nil, fmt.Errorf("Another Quay is using %s. It was started with another XDG_RUNTIME_DIR, or on another computer. Run `quay` or `quay quit` there, or set QUAY_HOME for a separate Quay.", dir)
}

// leave lets the next Quay start. The runtime folder goes last, as that is what it waits for.
func (q *instance) leave() error { return errors.Join(q.data.Unlock(), q.control.Close()) }
