package terminal

import (
	"os"
	"path/filepath"
	"strings"

	"quay/agents/transcript"
)

// worktreeEntered is the top of the git worktree that an agent has gone to from the folder where it was
// started, or "". A mere change of directory does not count: a CLI keeps its conversation where it began.
func worktreeEntered(started, now string) string {
	if top := linkedWorktree(now); top != linkedWorktree(started) {
		return top
	}
	return ""
}

// linkedWorktree is the top of the one that dir is in, or "" in a main checkout and where dir is gone.
func linkedWorktree(dir string) string {
	dir, err := filepath.EvalSymlinks(dir)
	for ; err == nil && filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		link := filepath.Join(dir, ".git")
		switch info, err := os.Stat(link); {
		case err != nil:
		case !info.Mode().IsRegular():
			return ""
		case filepath.Base(filepath.Dir(strings.TrimSpace(string(transcript.Read(link, 0, 4096))))) == "worktrees": // Not a submodule.
			return dir
		}
	}
	return ""
}
