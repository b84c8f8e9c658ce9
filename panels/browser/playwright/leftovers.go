package playwright

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	privatePrefix = "quay-pw-"
	stagingPrefix = "fetching-"
	lockName      = "lock"
	logName       = "log"
)

// makePrivateFolder makes the folder for what a server writes besides its tools' files. Playwright opens a
// socket that takes no token, so only the user can enter it, and it is in the temporary
// folder to keep that socket's path short. It is locked for as long as it is in use.
func makePrivateFolder() (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp("", privatePrefix); err != nil {
		return "", nil, err
	}
	lock := flock.New(filepath.Join(dir, lockName))
	remove = func() {
		_ = lock.Close()
		_ = os.RemoveAll(dir)
	}
	if err := lock.Lock(); err != nil {
		remove()
		return "", nil, err
	}
	return dir, remove, nil
}

// RemoveLeftovers deletes what a Quay that crashed left behind: its servers' folders,
// and a fetch that it had not finished.
func (i *Installation) RemoveLeftovers() {
	for _, dir := range foldersIn(os.TempDir(), privatePrefix) {
		// The log is made after the lock is taken, so a folder without one may be a live Quay's.
		if _, err := os.Stat(filepath.Join(dir, logName)); err != nil {
			continue
		}
		lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDWR))
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			_ = os.RemoveAll(dir)
		}
	}
	for _, dir := range foldersIn(i.Dir, stagingPrefix) {
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > fetchLimit {
			_ = os.RemoveAll(dir)
		}
	}
}

func foldersIn(parent, prefix string) (dirs []string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	return dirs
}
