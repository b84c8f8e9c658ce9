package control

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"quay/panels/settings"
)

const (
	// lockName is the file in the data folder whose holder is the Quay.
	lockName = "owner.lock"
	// formerLockName is the one that the first release also held, in the runtime folder.
	formerLockName = "quay.lock"
)

// ErrRunning means that another Quay owns the data folder.
var ErrRunning = errors.New("Quay is already running. Use `quay` to open its window, or `quay quit` to stop it.")

func own(dir string) (*flock.Flock, error) {
	// The folder's mode protects the sockets from the moment that they exist.
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, fmt.Errorf("Quay cannot use the folder %s (%w). Set QUAY_HOME to one that you can write to.", dir, err)
	}
	// isLocked holds the lock for an instant.
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	lock := flock.New(filepath.Join(dir, lockName))
	for {
		if locked, err := lock.TryLock(); err != nil {
			return nil, fmt.Errorf("Quay cannot lock %s (%w). Set QUAY_HOME to a folder on a local disk.", lock.Path(), err)
		} else if locked {
			return lock, nil
		} else if ctx.Err() != nil {
			return nil, ErrRunning
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func isLocked(dir, name string) bool {
	lock := flock.New(filepath.Join(dir, name), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// FormerFolder is where the first release may have left this data's keeper, or "". It is for
// the data's owner, to whom a Quay that is running there is one with other data.
func FormerFolder(folders settings.Dirs) string {
	if isLocked(folders.Runtime, formerLockName) {
		return ""
	}
	return folders.Runtime
}
