// Package paths reads the paths that users type and programs print, and completes them.
package paths

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Separator ends the name of a folder in a listing.
const Separator = string(filepath.Separator)

// Resolve makes a path absolute, if need be from dir.
func Resolve(path, dir string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir() // Without one, the file is not found.
		return filepath.Join(home, rest)
	}
	// A file link has a slash before the drive: file:///C:/src.
	if rest := strings.TrimPrefix(path, "/"); len(filepath.VolumeName(rest)) == len("C:") {
		path = rest
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// Short writes the home folder as ~.
func Short(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, ok := strings.CutPrefix(path+Separator, home+Separator); ok {
			return filepath.Join("~", rest)
		}
	}
	return path
}

// List names the folders in dir, each ending in Separator, and its files too if files is set.
func List(dir string, files bool) (names []string, err error) {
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
			names = append(names, entry.Name()+Separator)
		} else if files {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Files returns the file that path names. With several set, a path that names nothing is taken as a pattern.
// Anything but a regular file is refused.
func Files(path string, several bool) ([]string, error) {
	files := []string{path}
	if _, err := os.Stat(path); err != nil && several {
		if matches, _ := filepath.Glob(path); len(matches) > 0 { // A bad pattern matches nothing.
			files = matches
		}
	}
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file. Choose one with a click, the arrows or Tab.", Short(file))
		}
	}
	return files, nil
}
