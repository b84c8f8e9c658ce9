package identity

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"quay/panels/git"
)

// record is what is known of the project that is kept under a path.
type record struct {
	// The mark is zero for a project that was gone before Quay kept marks.
	mark
	// Missed is when Quay found such a project gone, in nanoseconds.
	Missed int64 `json:"missed,omitempty"`
	// Commit is one that the repository had, which its clones are likely to share.
	Commit string `json:"commit,omitempty"`
	// Origin is the path that it had first, if it has moved.
	Origin string `json:"origin,omitempty"`
	// Was is the path that it had, if it was set aside because something else is there now.
	Was string `json:"was,omitempty"`
	// Maybe lists the lost projects that this one may be, until the user says.
	Maybe []string `json:"maybe,omitempty"`
}

// isAt reports whether the project is still at path. One that is not is lost.
func (rec record) isAt(path string) bool { return rec.continuesAs(readMark(path)) }

// lost lists the projects that are not where they were.
func (s *state) lost() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Projects)), func(path string) bool { return s.Projects[path].isAt(path) })
}

// recognise says which lost project the folder root surely is, or else which ones it may be.
func (s *state) recognise(root string, now mark) (sure string, maybe []string) {
	var likely []string
	for _, path := range s.lost() {
		switch rec := s.Projects[path]; {
		case path == root:
		case rec.isOriginal(now):
			return path, nil
		case rec.isZero():
			if unmarked := rec.judgeUnmarked(path, root, now); unmarked == surely {
				likely = append(likely, path)
			} else if unmarked == perhaps {
				maybe = append(maybe, path)
			}
		case rec.searchNear(path) != "":
			// The original is elsewhere, so this is at most a copy.
		case rec.madeAtSameTime(now) && rec.leftItsDisk(path, now):
			likely = append(likely, path)
		case rec.Was == root || rec.madeAtSameTime(now) || rec.resembles(path, root, now):
			maybe = append(maybe, path)
		}
	}
	if len(likely) == 1 {
		return likely[0], nil
	}
	return "", append(likely, maybe...)
}

// resembles reports whether root has the name of the project that was at path, or shares its history.
func (rec record) resembles(path, root string, now mark) bool {
	return filepath.Base(path) == filepath.Base(root) && rec.isRepository() == now.isRepository() ||
		now.isRepository() && rec.Commit != "" && git.HasCommit(context.Background(), root, rec.Commit)
}

// leftItsDisk tells a move to another disk from a copy on the same one, where a move would have kept the
// original, and from a backup that is opened while the original's disk is not mounted.
func (rec record) leftItsDisk(path string, now mark) bool {
	for !exists(path) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return now.Git.Disk != rec.Git.Disk && readID(path).Disk == rec.Git.Disk
}

type verdict int

const (
	unrelated verdict = iota
	perhaps
	surely
)

// judgeUnmarked goes by the traces of a project that Quay knew only by its path.
func (rec record) judgeUnmarked(path, root string, now mark) verdict {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved == root {
		return surely
	}
	move, result := newMove(path, root), unrelated
	for _, tree := range git.LinkedFolders(gitDirOf(root)) {
		link := filepath.Join(move.Path(tree), ".git")
		info, err := os.Stat(link)
		if _, inside := rebase(git.LinkTarget(link), path, path); err == nil && inside {
			// A copy lists the same worktrees, but it is younger than they are.
			if result = perhaps; now.Git.Born != 0 && now.Git.Born <= info.ModTime().UnixNano() {
				return surely
			}
		}
	}
	// A folder that was made after the project had gone is no rename of it.
	if filepath.Base(path) == filepath.Base(root) || filepath.Dir(path) == filepath.Dir(root) && now.Folder.Born <= rec.Missed {
		return perhaps
	}
	return result
}
