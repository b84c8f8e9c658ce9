package records

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	openFlags = os.O_RDONLY
	hasInodes = false
	// mapAhead would make the file that large.
	mapAhead = 0
)

// statAt has only the time of the last write, which a program can set.
func statAt(top *os.File, path string) stat {
	info, err := os.Lstat(filepath.Join(top.Name(), path))
	if errors.Is(err, fs.ErrNotExist) {
		return stat{}
	} else if err != nil {
		return stat{kind: Unreadable}
	}
	found := stat{kind: Unreadable, mode: info.Mode().Perm(), size: info.Size(), changed: info.ModTime().UnixNano(), written: info.ModTime().UnixNano()}
	found.stamp = stampOf(found.size, found.changed, int64(info.Mode()))
	switch info.Mode().Type() {
	case 0:
		found.kind = File
	case fs.ModeDir:
		found.kind = Folder
	case fs.ModeSymlink:
		found.kind, found.mode = Link, 0
	default:
	}
	return found
}
