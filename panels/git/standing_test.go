package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"quay/panels/git/diff"
	"quay/panels/git/gittest"
)

func wantStanding(t *testing.T, tree Place, want Standing) Reading {
	t.Helper()
	got, err := Read(t.Context(), tree, Reading{})
	if difference := cmp.Diff(want, got.Standing, cmpopts.EquateEmpty()); err != nil || difference != "" {
		t.Error(err, difference)
	}
	return got
}

func TestAConflictIsForeseenWithoutATrace(t *testing.T) {
	t.Parallel()
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, ".gitattributes", "* merge=own\n")
	tree := create(t, repo, "task")
	ran := filepath.Join(t.TempDir(), "ran")
	gittest.Git(t, repo, "config", "merge.own.driver", "touch '"+ran+"'")
	gittest.Commit(t, repo, "a.txt", "one\n2\n3\n")
	gittest.Commit(t, repo, "new.txt", "theirs\n")
	objects := gittest.Git(t, repo, "count-objects")

	gittest.Write(t, tree.Checkout, "a.txt", "1\n2\nthree\n")
	wantStanding(t, tree, Standing{Base: "main", Behind: 2})
	gittest.Write(t, tree.Checkout, "a.txt", "uno\n2\n3\n")
	gittest.Write(t, tree.Checkout, "new.txt", "ours\n")
	got := wantStanding(t, tree, Standing{Base: "main", Behind: 2, Conflicts: []string{"a.txt", "new.txt"}})
	if !slices.Equal(got.Files, []string{"a.txt", "new.txt"}) || exists(ran) || gittest.Git(t, repo, "count-objects") != objects {
		t.Errorf("the files are %v, or a driver ran, or objects were written", got.Files)
	}
}

func TestAMergeWithConflictsHasOneCountAndMarksThem(t *testing.T) {
	t.Parallel()
	repo := gittest.Repository(t)
	tree := create(t, repo, "task")
	gittest.Commit(t, tree.Checkout, "a.txt", "1\nours\n3\n")
	gittest.Commit(t, repo, "a.txt", "1\ntheirs\n3\n")
	gittest.Commit(t, repo, "incoming.txt", "1\n2\n3\n4\n5\n")
	if exec.Command("git", "-C", tree.Checkout, "-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "merge.conflictStyle=merge", "merge", "main").Run() == nil {
		t.Fatal("the merge did not conflict")
	}
	got := wantStanding(t, tree, Standing{Base: "main", Ahead: 1, Behind: 2, Unresolved: []string{"a.txt"}})
	c := readChanges(t, tree.Checkout, "")
	if len(c.Files) != 1 || c.Files[0].Change != diff.Conflicted || c.Uncommitted != 1 || got.Status != (Status{"task", c.Files[0].Added, c.Files[0].Removed}) {
		t.Errorf("the rail has %+v, and Changes %d uncommitted and %+v", got.Status, c.Uncommitted, c.Files)
	}
	gittest.Write(t, tree.Checkout, "a.txt", "1\nboth\n3\n")
	gittest.Git(t, tree.Checkout, "add", "a.txt")
	if err := Commit(t.Context(), readChanges(t, tree.Checkout, ""), "Merge", asUser()); err != nil || gittest.Git(t, tree.Checkout, "diff", "--name-only", "main") != "a.txt" {
		t.Errorf("the merge was not committed whole: %v", err)
	}
}

func TestAnUpdateKeepsUncommittedWorkOrChangesNothing(t *testing.T) {
	t.Parallel()
	origin, clone := cloned(t)
	tree := create(t, clone, "task")
	gittest.Commit(t, tree.Checkout, "b.txt", "b\n")
	gittest.Write(t, tree.Checkout, "a.txt", "1\n2\nthree\n")
	gittest.Commit(t, origin, "a.txt", "one\n2\n3\n")
	if err := FetchBase(t.Context(), tree.Checkout, nil); err != nil {
		t.Fatal(err)
	}
	before, err := Update(t.Context(), tree.Checkout, asUser())
	if text, _ := os.ReadFile(filepath.Join(tree.Checkout, "a.txt")); err != nil || before.Behind != 1 || string(text) != "one\n2\nthree\n" || gittest.Git(t, clone, "stash", "list") != "" {
		t.Fatalf("%+v, %v: a.txt holds %q", before, err, text)
	}
	wantStanding(t, tree, Standing{Base: "origin/main", Ahead: 2})

	gittest.Commit(t, origin, "a.txt", "one\n2\ndrei\n")
	gittest.Git(t, clone, "fetch", "--quiet")
	_, err = Update(t.Context(), tree.Checkout, asUser())
	if obstacle, _ := errors.AsType[*Obstacle](err); obstacle == nil || gittest.Git(t, tree.Checkout, "status", "--porcelain") != "M a.txt" {
		t.Errorf("got %v, want an obstacle and no change", err)
	}
}

func TestASquashHoldsOnlyTheTasksOwnWork(t *testing.T) {
	t.Parallel()
	origin, clone := cloned(t)
	gittest.Commit(t, origin, "theirs.txt", "x\n")
	tree, _ := createFrom(t, clone, "origin/main", "task")
	gittest.Commit(t, tree.Checkout, "b.txt", "b\n")
	gittest.Commit(t, tree.Checkout, "c.txt", "c\n")
	merge := Merge{Checkout: tree.Checkout, Branch: "task", Commit: gittest.Git(t, tree.Checkout, "rev-parse", "HEAD"), Into: "main"}
	for range 2 {
		if _, err := merge.Land(t.Context(), "Add b and c", asUser()); err != nil {
			t.Fatal(err)
		}
	}
	if got := gittest.Git(t, clone, "log", "--format=%s", "--name-only", "origin/main..main"); got != "Add b and c\n\nb.txt\nc.txt" || !exists(clone, "c.txt") {
		t.Errorf("main gained %q", got)
	}
	wantStanding(t, tree, Standing{Base: "main", Ahead: 2, Behind: 1, Merged: true})
}
