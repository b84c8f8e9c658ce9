package git

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

// cloned returns a repository, and a clone of it made with these options.
func cloned(t *testing.T, options ...string) (origin, clone string) {
	origin, clone = gittest.Repository(t), gittest.Folder(t)
	gittest.Git(t, origin, "switch", "--quiet", "--create", "release/1")
	gittest.Commit(t, origin, "release.txt", "1\n")
	gittest.Git(t, origin, "switch", "--quiet", "main")
	gittest.Git(t, clone, append(append([]string{"clone", "--quiet"}, options...), "file://"+origin, ".")...)
	return origin, clone
}

func createFrom(t *testing.T, dir, base, task string) (Place, error) {
	return Create(t.Context(), NewPlanner(t.Context(), dir, filepath.Join(gittest.Folder(t), "worktrees")).From(base).Plan(task), nil)
}

// wantWork checks that Changes and the rail agree on a worktree's work.
func wantWork(t *testing.T, tree Place, base string, files, added int) {
	t.Helper()
	changes, err := ReadChanges(t.Context(), tree.Checkout, "")
	reading, statusErr := Read(t.Context(), tree, Reading{})
	status := reading.Status
	if err != nil || statusErr != nil || !strings.HasPrefix(changes.Base, base) || len(changes.Files) != files || status.Added != added {
		t.Errorf("%d files against %s, and +%d; want %d against %s, and +%d (%v, %v)", len(changes.Files), changes.Base, status.Added, files, base, added, err, statusErr)
	}
}

func TestAWorktreeStartsFromAnyBaseAndRemembersIt(t *testing.T) {
	t.Parallel()
	origin, clone := cloned(t, "--single-branch")
	gittest.Commit(t, origin, "unfetched.txt", "x\n")
	gittest.Git(t, clone, "tag", "v1")
	first := gittest.Git(t, clone, "rev-parse", "HEAD")[:12]
	for _, c := range []struct{ base, remembered, holds string }{
		{"origin/main", "origin/main", "unfetched.txt"}, {"origin/release/1", "origin/release/1", "release.txt"},
		{"release/1", "origin/release/1", "release.txt"}, {"v1", first, "a.txt"},
	} {
		tree, err := createFrom(t, clone, c.base, "task from "+c.base)
		if err != nil || !exists(tree.Checkout, c.holds) {
			t.Fatalf("from %s: %v", c.base, err)
		}
		gittest.Commit(t, tree.Checkout, "work.txt", "x\n")
		wantWork(t, tree, c.remembered, 1, 1)
	}
	for _, base := range []string{"nowhere", "origin/nowhere", "--help"} {
		if tree, err := createFrom(t, clone, base, "lost"); tree.IsWorktree() || err == nil || !strings.Contains(err.Error(), base) {
			t.Errorf("from %s: %v", base, err)
		}
	}
}

func TestANameThatMatchesARemoteBranchCarriesOnFromIt(t *testing.T) {
	t.Parallel()
	_, clone := cloned(t)
	if branches, _ := Branches(t.Context(), clone); len(branches) != 3 || !branches[0].Current || !branches[1].Default || branches[2].Bare() != "release/1" {
		t.Errorf("the branches are %+v", branches)
	}
	tree := create(t, clone, "release/1")
	if got := gittest.Git(t, tree.Checkout, "rev-parse", "--abbrev-ref", "HEAD", "@{upstream}"); got != "release/1\norigin/release/1" {
		t.Errorf("the branch and its upstream are %q", got)
	}
	wantWork(t, tree, "main", 1, 1)
}

func TestWorkRebasedOnTheRemoteIsStillOnlyItsOwn(t *testing.T) {
	t.Parallel()
	origin, clone := cloned(t)
	tree := create(t, clone, "task")
	gittest.Commit(t, tree.Checkout, "work.txt", "x\n")
	gittest.Commit(t, origin, "theirs.txt", "1\n2\n")
	gittest.Git(t, tree.Checkout, "fetch", "--quiet")
	gittest.Git(t, tree.Checkout, "rebase", "--quiet", "origin/main")
	wantWork(t, tree, "main", 1, 1)
	if c, err := ReadChanges(t.Context(), tree.Checkout, "origin/main"); err != nil || len(c.Files) != 1 || len(c.Commits) != 1 || !slices.Contains(c.Branches, "origin/main") {
		t.Errorf("against origin/main: %+v, %v", c, err)
	}
}

func TestTheBaseHoldsWhateverTheMainCheckoutDoes(t *testing.T) {
	repo := gittest.Repository(t)
	tree := create(t, repo, "task")
	theirs := filepath.Join(gittest.Folder(t), "theirs")
	gittest.Git(t, repo, "worktree", "add", "--quiet", theirs)
	home := gittest.Folder(t)
	gittest.Write(t, home, "config", "[safe]\nbareRepository = explicit\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))
	for _, dir := range []string{tree.Checkout, theirs} {
		gittest.Commit(t, dir, "work.txt", "x\n")
		wantWork(t, Identify(t.Context(), dir), "main", 1, 1)
	}
	gittest.Git(t, repo, "switch", "--quiet", "--detach", "task")
	wantWork(t, Identify(t.Context(), theirs), "main", 1, 1)
	gittest.Git(t, repo, "switch", "--quiet", "--create", "other")
	wantWork(t, tree, "main", 1, 1)
}
