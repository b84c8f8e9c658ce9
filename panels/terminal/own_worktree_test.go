package terminal

import (
	"path/filepath"
	"testing"

	"quay/panels/git/gittest"
)

func TestOnlyAMoveToAnotherWorktreeIsFollowed(t *testing.T) {
	repo := gittest.Repository(t)
	tree := filepath.Join(repo, ".claude", "worktrees", "fix")
	gittest.Git(t, repo, "worktree", "add", tree)
	gittest.Write(t, repo, "src/a", "")
	gittest.Write(t, tree, "src/a", "")
	for _, c := range []struct{ started, now, want string }{
		{repo, tree, tree}, {repo, tree + "/src", tree}, {repo, repo + "/src", ""}, {repo, tree + "-gone", ""}, {repo, "", ""}, {tree + "/src", tree, ""},
	} {
		if got := worktreeEntered(c.started, c.now); got != c.want {
			t.Errorf("from %s to %s: got %q, want %q", c.started, c.now, got, c.want)
		}
	}
}
