// Package folder checks the folders that users name, and names the files that Quay keeps about them.
package folder

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Existing returns dir as an absolute path without links, or says what is wrong with it.
func Existing(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("The current folder cannot be read (%w). Change to another one.", err)
	}
	info, err := os.Stat(absolute)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("The folder %s does not exist. Create it, or choose another.", absolute)
	case err != nil:
		return "", fmt.Errorf("The folder %s cannot be opened (%w). Choose another.", absolute, errors.Unwrap(err))
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file. Choose a folder.", absolute)
	}
	return filepath.EvalSymlinks(absolute)
}

// IsGone reports whether there is no such file, as when the user has moved a damaged one away.
func IsGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Key names the file or folder that holds what Quay keeps about dir.
func Key(dir string) string {
	hash := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("%x", hash[:8])
}

// List returns the paths in dir whose names end in suffix. A folder that cannot be read has none.
func List(dir, suffix string) (paths []string) {
	names, _ := fs.Glob(os.DirFS(dir), "*"+suffix) // The pattern is good.
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}
