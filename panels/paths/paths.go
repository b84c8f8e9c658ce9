// Package paths reads the paths that users type and programs print. It never looks at the disk.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Separator ends the name of a folder in a listing.
const Separator = string(filepath.Separator)

// Resolve makes a path absolute, if need be from dir. It stays on dir's machine.
func Resolve(path, dir string) string {
	if host, from := Host(dir); host != "" {
		return On(host, resolveOnHost(strings.TrimPrefix(path, On(host, "")), from))
	}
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
