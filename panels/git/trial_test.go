package git

import (
	"testing"

	"quay/panels/git/gittest"
)

func TestWorkThatEndsByTakingSomeBackIsMergedOnlyWithThatCommit(t *testing.T) {
	t.Parallel()
	repo := gittest.Repository(t)
	tree := create(t, repo, "task").Checkout
	gittest.Commit(t, repo, "other.txt", "x\n")
	gittest.Write(t, tree, "debug.txt", "x\n")
	gittest.Git(t, tree, "add", "debug.txt")
	gittest.Commit(t, tree, "a.txt", "1\ntwo\n3\n")
	gittest.Git(t, tree, "rm", "--quiet", "debug.txt")
	gittest.Git(t, tree, "commit", "--quiet", "--message", "Tidy")
	for _, picked := range []string{"task~", "task"} {
		gittest.Git(t, repo, "cherry-pick", picked)
		if merged := IsMerged(t.Context(), repo, "task", "main"); merged != (picked == "task") {
			t.Errorf("with %s picked, merged is %v", picked, merged)
		}
	}
}

func TestWhatTheBaseTookBackIsNotLaidToTheTask(t *testing.T) {
	t.Parallel()
	repo := gittest.Repository(t)
	tree := create(t, repo, "task").Checkout
	gittest.Commit(t, tree, "b.txt", "b\n")
	gittest.Commit(t, repo, "other.txt", "x\n")
	gittest.Git(t, tree, "merge", "--quiet", "--no-edit", "main")
	gittest.Commit(t, tree, "c.txt", "c\n")
	gittest.Git(t, repo, "revert", "--no-edit", "HEAD")
	if _, err := Update(t.Context(), tree, nil); err != nil || exists(tree, "other.txt") {
		t.Errorf("got %v", err)
	}
}
