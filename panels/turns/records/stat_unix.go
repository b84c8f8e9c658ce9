//go:build unix

package records

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openFlags keep a path that has just become a link or a pipe from being followed or waited for.
const openFlags = os.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

// mapAhead is mapped beyond the store's end. Each time that a write outgrows the map, bbolt copies all that is pending.
const mapAhead = 64 << 20

// hasInodes is set where a stat can tell that a file is the very one that git's index describes.
const hasInodes = true

// statAt starts from the open folder, which spares the system a walk from the root for each file.
func statAt(top *os.File, path string) stat {
	var s unix.Stat_t
	err := unix.Fstatat(int(top.Fd()), path, &s, unix.AT_SYMLINK_NOFOLLOW)
	for errors.Is(err, unix.EINTR) {
		err = unix.Fstatat(int(top.Fd()), path, &s, unix.AT_SYMLINK_NOFOLLOW)
	}
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) {
		return stat{}
	} else if err != nil {
		return stat{kind: Unreadable}
	}
	found := stat{kind: Unreadable, mode: fs.FileMode(s.Mode) & fs.ModePerm, size: s.Size, changed: s.Ctim.Nano(), written: s.Mtim.Nano(), inode: uint32(s.Ino)}
	found.stamp = stampOf(s.Size, found.written, found.changed, int64(s.Ino), int64(s.Mode))
	for _, bit := range [...]struct {
		system uint32
		mode   fs.FileMode
	}{{unix.S_ISUID, fs.ModeSetuid}, {unix.S_ISGID, fs.ModeSetgid}, {unix.S_ISVTX, fs.ModeSticky}} {
		if uint32(s.Mode)&bit.system != 0 { //nolint:unconvert // It is narrower on macOS.
			found.mode |= bit.mode
		}
	}
	switch s.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		found.kind = File
	case unix.S_IFDIR:
		found.kind = Folder
	case unix.S_IFLNK:
		found.kind, found.mode = Link, 0
	}
	return found
}
