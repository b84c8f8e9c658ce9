package settings

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settleTime lets an editor finish saving. Some empty or rename the file first,
// which would read as the defaults.
const settleTime = 100 * time.Millisecond

// Watch reloads the settings whenever a file changes, until stop is called, and
// calls onChange after any change to Current, Theme or Problem, Update's included.
// The call comes from the goroutine that noticed the change. Nothing polls.
//
// After an error, hand edits go unnoticed, but Update still calls onChange.
func (s *Store) Watch(onChange func()) (stop func(), err error) {
	s.mu.Lock()
	s.onChange = onChange
	untold := s.system.untold
	s.mu.Unlock()
	if untold {
		onChange()
	}

	watcher, err := s.newWatcher()
	if err != nil {
		return func() {}, fmt.Errorf("edits to the settings in %s will apply only after a restart: %w", s.dir, err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.follow(watcher)
	}()
	return func() {
		watcher.Close()
		<-done
	}, nil
}

// newWatcher watches folders, not files, since editors save by replacing a file.
func (s *Store) newWatcher() (*fsnotify.Watcher, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := watcher.Add(s.dir); err != nil {
		watcher.Close()
		return nil, err
	}
	return watcher, nil
}

func (s *Store) follow(watcher *fsnotify.Watcher) {
	names := map[string]bool{}
	// The first reading covers an edit made between Open and Watch.
	settled := time.NewTimer(0)
	defer settled.Stop()
	for {
		select {
		case event, open := <-watcher.Events:
			if !open {
				return
			}
			if names[filepath.Base(event.Name)] {
				settled.Reset(settleTime)
			}
		case <-watcher.Errors: //nolint:errcheck // Whichever it is, events may have been lost.
			settled.Reset(settleTime)
		case <-settled.C:
			for _, path := range []string{s.generalPath(), s.projectsPath()} {
				names[filepath.Base(path)] = true
				// A link's target changes with no event in our own folder.
				if target, err := filepath.EvalSymlinks(path); err == nil && watcher.Add(filepath.Dir(target)) == nil {
					names[filepath.Base(target)] = true
				}
			}
			s.Reload()
			// A file that has only now come under watch may have changed since it was read.
			if s.watchThemeFiles(watcher, names) {
				settled.Reset(settleTime)
			}
		}
	}
}

// watchThemeFiles adds the files of the theme to names, and reports whether any is new.
func (s *Store) watchThemeFiles(watcher *fsnotify.Watcher, names map[string]bool) (added bool) {
	for _, file := range s.state.Load().themeFiles {
		target, _ := filepath.EvalSymlinks(file) // An import may not be there yet.
		for _, path := range append(unsettledFolders(file), file, cmp.Or(target, file)) {
			watched := filepath.Dir(path)
			if runtime.GOOS == "darwin" { // There, to watch a folder is to hold each of its files open.
				watched = path
			}
			if watcher.Add(watched) == nil && !names[filepath.Base(path)] {
				names[filepath.Base(path)], added = true, true
			}
		}
	}
	return added
}

// unsettledFolders are those above a file that are links or are missing. A theme switcher replaces such a folder,
// which gives no event in it.
func unsettledFolders(file string) (folders []string) {
	if runtime.GOOS == "darwin" { // It would hold their files open.
		return nil
	}
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			folders = append(folders, dir)
		}
	}
	return folders
}
