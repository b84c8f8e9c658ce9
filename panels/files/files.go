// Package files lists the files beside the projects, and opens them in the user's editor.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"quay/panels/api"
	"quay/panels/paths"
)

// Files implements api.Files.
type Files struct {
	state  api.State
	panels api.PanelOpener
	quit   <-chan struct{}
}

// New is given quit, which is closed when the workspace has ended.
func New(state api.State, panels api.PanelOpener, quit <-chan struct{}) *Files {
	return &Files{state: state, panels: panels, quit: quit}
}

// List implements api.Files.
func (*Files) List(dir string, withFiles bool) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("this folder cannot be listed: %w", errors.Unwrap(err))
	}
	for _, entry := range entries {
		isFolder := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(filepath.Join(dir, entry.Name()))
			isFolder = err == nil && target.IsDir()
		}
		if isFolder {
			names = append(names, entry.Name()+paths.Separator)
		} else if withFiles {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Match implements api.Files.
func (*Files) Match(path string, several bool) ([]string, error) {
	files := []string{path}
	if _, err := os.Stat(path); err != nil && several {
		if matches, _ := filepath.Glob(path); len(matches) > 0 { // A bad pattern matches nothing.
			files = matches
		}
	}
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file. Choose one with a click, the arrows or Tab.", paths.Short(file))
		}
	}
	return files, nil
}
