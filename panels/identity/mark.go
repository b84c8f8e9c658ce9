package identity

import (
	"os"
	"path/filepath"
)

// fileID tells one folder from every other, and stays the same when it is renamed within its disk.
type fileID struct {
	Disk   uint64 `json:"disk"`
	Number uint64 `json:"number"`
	// Born is in nanoseconds, and 0 where the file system does not say.
	Born int64 `json:"born,omitempty"`
}

// is does not compare disks if it can help it, as their numbers may change at a reboot.
func (id fileID) is(other fileID) bool {
	return id != fileID{} && id.Number == other.Number && id.Born == other.Born && (id.Born != 0 || id.Disk == other.Disk)
}

// mark is what a project is recognised by. Reading one starts no process and writes nothing.
// It is zero for a folder that is gone.
type mark struct {
	Folder fileID `json:"folder,omitzero"`
	// Git is the repository's own directory.
	Git fileID `json:"git,omitzero"`
	// Made is when git made the repository. A move to another disk keeps it, and each clone has its own.
	Made int64 `json:"made,omitempty"`
}

func readMark(root string) (m mark) {
	// Where a link has taken a folder's place, the folder is elsewhere.
	if resolved, err := filepath.EvalSymlinks(root); err != nil || resolved != root {
		return m
	}
	m.Folder = readID(root)
	if dir := gitDirOf(root); dir != "" {
		m.Git = readID(dir)
		// Git writes this file once, and never again.
		if info, err := os.Stat(filepath.Join(dir, "description")); err == nil {
			m.Made = info.ModTime().UnixNano()
		}
	}
	return m
}

// gitDirOf is a repository's directory or the file that stands for it, and "" for a plain folder.
func gitDirOf(root string) string {
	for _, name := range []string{".bare", ".git"} {
		if exists(filepath.Join(root, name)) {
			return filepath.Join(root, name)
		}
	}
	if exists(filepath.Join(root, "HEAD")) && exists(filepath.Join(root, "objects")) {
		return root
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (m mark) isZero() bool       { return m == mark{} }
func (m mark) isRepository() bool { return m.Git != fileID{} }

// isOriginal reports whether now is the very same repository or folder, and no copy of it.
func (m mark) isOriginal(now mark) bool {
	if m.isRepository() {
		// A deleted directory's number is soon used again, so it proves nothing alone.
		return m.Git.is(now.Git) && (m.Git.Born != 0 || m.madeAtSameTime(now))
	}
	return m.Folder.is(now.Folder) && m.Folder.Born != 0
}

// madeAtSameTime reports whether now is the repository or a faithful copy of it.
func (m mark) madeAtSameTime(now mark) bool { return m.Made != 0 && m.Made == now.Made }

// continuesAs reports whether now, found at the same path, may go on as the project: a restored backup
// may, and so may a folder that has gained or lost its repository.
func (m mark) continuesAs(now mark) bool {
	return !now.isZero() && (m == now || !m.isRepository() || m.isOriginal(now) || m.madeAtSameTime(now) || !now.isRepository() && m.Folder.is(now.Folder))
}

// renewed is the mark to keep after seeing now at the same path. A move to another disk ends by deleting
// the folder piece by piece, and that must not wear its mark away.
func (m mark) renewed(now mark) mark {
	if m.Folder.is(now.Folder) && (!now.isRepository() || m.Git.is(now.Git) && now.Made == 0) {
		now.Git, now.Made = m.Git, m.Made
	}
	return now
}

// maxNeighbours bounds the folders that a search looks into.
const maxNeighbours = 2000

// searchNear looks for the original where a rename of path or of a folder above it, or a move
// into a folder beside it, would have put it.
func (m mark) searchNear(path string) string {
	if m.isZero() {
		return ""
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil && m.isOriginal(readMark(resolved)) {
		return resolved
	}
	parent, name, below := filepath.Dir(path), filepath.Base(path), ""
	for !exists(parent) && filepath.Dir(parent) != parent {
		parent, name, below = filepath.Dir(parent), filepath.Base(parent), filepath.Join(name, below)
	}
	entries, _ := os.ReadDir(parent) // What cannot be listed is found when the user opens it.
	for _, entry := range entries[:min(len(entries), maxNeighbours)] {
		for _, within := range []string{"", name} {
			if place := filepath.Join(parent, entry.Name(), within, below); entry.IsDir() && m.isOriginal(readMark(place)) {
				return place
			}
		}
	}
	return ""
}
