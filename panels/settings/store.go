package settings

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"

	"quay/assets"
)

var (
	//go:embed settings.toml
	generalTemplate []byte
	//go:embed projects.toml
	projectsTemplate []byte
)

// Store keeps the settings in step with their files. It is safe for
// concurrent use; Current and Problem never wait on the disk.
type Store struct {
	dir   string
	state atomic.Pointer[state]

	mu       sync.Mutex // held across reading and writing the files
	onChange func()
	system   systemScheme
}

type state struct {
	settings *Settings
	problem  error
	// theme is the one of pair that is in force, and themeFiles are what pair is read from.
	theme      *assets.Theme
	pair       ThemePair
	themeFiles []string
}

// Open reads the settings in a folder, usually Folders().Config. It writes
// nothing. A file that cannot be read gives the defaults and a Problem.
func Open(dir string) *Store {
	s := &Store{dir: dir}
	s.state.Store(&state{settings: new(Default())})
	s.Reload()
	return s
}

// Current returns the settings, which the caller must not change. The pointer
// differs from an earlier one only if the settings or the theme do.
func (s *Store) Current() *Settings { return s.state.Load().settings }

// Problem says what is wrong with the files, naming the line; nil if nothing is.
// Until a file is mended, its last good settings stay.
func (s *Store) Problem() error { return s.state.Load().problem }

func (s *Store) generalPath() string  { return filepath.Join(s.dir, "settings.toml") }
func (s *Store) projectsPath() string { return filepath.Join(s.dir, "projects.toml") }

// File returns the path of settings.toml for an editor, first writing the
// commented defaults if there is no such file.
func (s *Store) File() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := os.Stat(s.generalPath())
	if errors.Is(err, fs.ErrNotExist) {
		err = WritePrivate(s.generalPath(), generalTemplate)
	}
	return s.generalPath(), err
}

// files is one reading of both files.
type files struct {
	general                 document[generalFile]
	projects                document[projectsFile]
	generalErr, projectsErr error
}

func (s *Store) read() files {
	var f files
	f.general, f.generalErr = readDocument(s.generalPath(), generalTemplate, generalFile{formatVersion, Default()})
	f.projects, f.projectsErr = readDocument(s.projectsPath(), projectsTemplate, projectsFile{Version: formatVersion})
	return f
}

// over returns the files' settings, with those of last in place of a broken file.
func (f files) over(last *Settings) *Settings {
	merged := *last
	if f.generalErr == nil {
		merged = f.general.value.Settings
	}
	merged.Projects = last.Projects
	if f.projectsErr == nil {
		merged.Projects = f.projects.value.byFolder()
	}
	return &merged
}

// keyed returns projects under the keys that the file has for them.
func (f files) keyed(projects map[string]Project) map[string]Project {
	if f.projectsErr != nil {
		return projects
	}
	return f.projects.value.spelled(projects)
}

// Reload reads the files again, and looks again at the folders that they name.
func (s *Store) Reload() {
	_ = s.locked(func() (files, error) { return s.read(), nil })
}

// Update changes the settings and saves them. It starts from the files as they
// are now, and rewrites only the values that change alters, so that edits made
// by hand survive. It refuses to write to a file that it cannot read.
func (s *Store) Update(change func(*Settings)) error {
	return s.locked(func() (files, error) {
		f := s.read()
		before := f.over(s.Current())
		after := before.clone()
		change(after)

		general, generalErr := propose(f.general, f.generalErr, generalFile{formatVersion, *before}, generalFile{formatVersion, *after})
		projects, projectsErr := propose(f.projects, f.projectsErr, projectsFile{formatVersion, before.Projects}, projectsFile{formatVersion, f.keyed(after.Projects)})
		if err := cmp.Or(generalErr, projectsErr); err != nil {
			return f, err
		}
		if err := cmp.Or(save(&f.general, general), save(&f.projects, projects)); err != nil {
			return f, fmt.Errorf("cannot save the settings: %w", err)
		}
		return f, nil
	})
}

// propose returns d as it would be after a change. A file that could not be
// read is an obstacle only to a change that touches it.
func propose[T contents](d document[T], readErr error, before, after T) (document[T], error) {
	if readErr == nil {
		return d.withValue(after)
	}
	old, _ := toTable(before)
	if changed, err := toTable(after); err != nil || len(differences(nil, old, changed)) > 0 {
		return d, fmt.Errorf("nothing was saved; mend the file first: %w", readErr)
	}
	return d, nil
}

func save[T contents](d *document[T], edited document[T]) error {
	if bytes.Equal(d.text, edited.text) {
		return nil
	}
	if err := WritePrivate(edited.path, edited.text); err != nil {
		return err
	}
	*d = edited
	return nil
}

// locked runs work alone and publishes the files that it leaves. The callback
// runs after the lock is released, so it may call Update.
func (s *Store) locked(work func() (files, error)) error {
	s.mu.Lock()
	f, err := work()
	last := s.state.Load()
	next := &state{settings: f.over(last.settings)}
	themeErr := s.applyTheme(f, last, next)
	next.problem = cmp.Or(f.generalErr, f.projectsErr, themeErr, f.general.ignored, f.projects.ignored, strayKey(f.projects))
	if next.theme == last.theme && reflect.DeepEqual(next.settings, last.settings) {
		next.settings = last.settings
	}
	s.state.Store(next)
	onChange := s.onChange
	s.mu.Unlock()

	if onChange != nil && (next.settings != last.settings || fmt.Sprint(next.problem) != fmt.Sprint(last.problem)) {
		onChange()
	}
	return err
}
