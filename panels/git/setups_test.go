package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func inspected(t *testing.T, dir string) Contents {
	t.Helper()
	contents, err := Inspect(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func withSubmodule(t *testing.T, repo, name, url string) {
	gittest.Git(t, repo, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", url, name)
	gittest.Git(t, repo, "-c", "protocol.file.allow=always", "submodule", "--quiet", "update", "--init", "--recursive")
	gittest.Git(t, repo, "commit", "--quiet", "--message", "Add "+name)
}

func TestSubmodulesAreCheckedOutAsInTheMainCheckout(t *testing.T) {
	t.Parallel()
	repo, lib := gittest.Repository(t), gittest.Repository(t)
	withSubmodule(t, lib, "inner", gittest.Repository(t))
	withSubmodule(t, repo, "third party/lib", lib)
	withSubmodule(t, repo, "unused", gittest.Repository(t))
	gittest.Git(t, repo, "submodule", "--quiet", "deinit", "unused")
	gittest.Commit(t, filepath.Join(repo, "third party/lib"), "unpushed.txt", "x\n")
	gittest.Git(t, repo, "commit", "--quiet", "--all", "--message", "Move lib on")

	tree := create(t, repo, "task").Checkout
	if !exists(tree, "third party/lib/unpushed.txt") || !exists(tree, "third party/lib/inner/a.txt") || exists(tree, "unused/a.txt") {
		t.Fatal("the submodules differ from the main checkout's")
	}
	if got := gittest.Git(t, filepath.Join(tree, "third party/lib"), "remote", "get-url", "origin"); got != lib {
		t.Errorf("its remote is %s, want %s", got, lib)
	}
	if err := Remove(t.Context(), tree, Contents{}); err != nil || exists(tree) {
		t.Errorf("not removed: %v", err)
	}
	if got := gittest.Git(t, repo, "status", "--porcelain"); got != "" || !exists(repo, "third party/lib/inner/a.txt") {
		t.Errorf("the main checkout has changed: %s", got)
	}
}

func TestRemovalListsWorkInSubmodules(t *testing.T) {
	t.Parallel()
	repo := gittest.Repository(t)
	withSubmodule(t, repo, "lib", gittest.Repository(t))
	tree := create(t, repo, "task").Checkout
	lib := filepath.Join(tree, "lib")
	gittest.Commit(t, lib, ".gitignore", "notes.txt\n")
	gittest.Git(t, tree, "commit", "--quiet", "--all", "--message", "Move lib on")
	gittest.Git(t, repo, "merge", "--quiet", "task")
	seen := inspected(t, tree)
	if len(seen.Local) != 1 || !strings.Contains(seen.Local[0], "Write .gitignore") {
		t.Errorf("the submodule's commit is not listed: %+v", seen)
	}
	gittest.Write(t, lib, "notes.txt", "x")
	gittest.Write(t, lib, "a.txt", "x")
	if err := Remove(t.Context(), tree, seen); !errors.Is(err, ErrHoldsWork) {
		t.Fatalf("got %v, want a refusal", err)
	}
	if seen = inspected(t, tree); !slices.Contains(seen.Local, "lib/notes.txt") || !slices.Equal(seen.Uncommitted, []string{"lib/a.txt"}) {
		t.Errorf("the submodule's files are not listed: %+v", seen)
	}
}

func TestWorkThatWasSquashedOrRebasedElsewhereIsMerged(t *testing.T) {
	t.Parallel()
	for name, land := range map[string][][]string{
		"squash": {{"merge", "--squash", "task"}, {"commit", "--message", "Squashed"}},
		"rebase": {{"cherry-pick", "main..task"}},
	} {
		repo := gittest.Repository(t)
		tree := create(t, repo, "task").Checkout
		gittest.Commit(t, tree, "a.txt", "1\ntwo\n3\n")
		gittest.Commit(t, tree, "b.txt", "b\n")
		gittest.Commit(t, repo, "other.txt", "x\n")
		head := gittest.Git(t, tree, "rev-parse", "HEAD")
		if IsMerged(t.Context(), repo, head, "main") {
			t.Errorf("%s: merged too soon", name)
		}
		for _, args := range land {
			gittest.Git(t, repo, args...)
		}
		gittest.Commit(t, repo, "a.txt", "1\nchanged again\n3\n")
		if seen := inspected(t, tree); seen.HoldsWork() || !IsMerged(t.Context(), repo, head, "main") {
			t.Errorf("%s: %+v", name, seen)
		}
		gittest.Commit(t, tree, "later.txt", "x\n")
		if len(inspected(t, tree).Unmerged) == 0 {
			t.Errorf("%s: a later commit counts as merged", name)
		}
		gittest.Git(t, tree, "reset", "--quiet", "--hard", head)
		if err := Remove(t.Context(), tree, Contents{}); err != nil || gittest.Git(t, repo, "branch", "--list", "task") != "" {
			t.Errorf("%s: the worktree or its branch is left: %v", name, err)
		}
	}
}

func TestAPushFromANarrowCloneLeavesATrackingBranch(t *testing.T) {
	t.Parallel()
	for _, option := range []string{"--depth=1", "--single-branch"} {
		origin, clone := cloned(t, option)
		tree := create(t, clone, "task").Checkout
		for _, text := range []string{"first", "second"} {
			gittest.Commit(t, tree, "b.txt", text)
			head := gittest.Git(t, tree, "rev-parse", "HEAD")
			if _, err := Push(t.Context(), tree, "task", head, nil); err != nil {
				t.Fatal(err)
			}
			if got := gittest.Git(t, tree, "rev-parse", "@{upstream}"); got != head {
				t.Errorf("%s: the upstream is at %s", option, got)
			}
		}
		gittest.Git(t, origin, "branch", "--delete", "--force", "task")
		gittest.Git(t, clone, "fetch", "--quiet") // It fails if a rule names a branch that is gone.
	}
}

func TestAFileOutsideASparseConeIsCommitted(t *testing.T) {
	t.Parallel()
	for _, index := range []string{"--no-sparse-index", "--sparse-index"} {
		repo := gittest.Repository(t)
		for _, name := range []string{"in/a.txt", "out/edited.txt", "out/untouched.txt"} {
			gittest.Commit(t, repo, name, "1\n")
		}
		gittest.Git(t, repo, "sparse-checkout", "set", "--cone", index, "in")
		tree := create(t, repo, "task").Checkout
		gittest.Write(t, tree, "out/new.txt", "x\n")
		gittest.Write(t, tree, "out/edited.txt", "2\n")
		if err := Commit(t.Context(), readChanges(t, tree, ""), "Outside", asUser()); err != nil {
			t.Fatal(index, err)
		}
		if got := gittest.Git(t, tree, "show", "--format=", "--name-status"); got != "M\tout/edited.txt\nA\tout/new.txt" || gittest.Git(t, tree, "status", "--porcelain") != "" {
			t.Errorf("%s: the commit has %q", index, got)
		}
	}
}

func TestAWorktreeThatCannotBeCheckedOutLeavesNoBranch(t *testing.T) {
	t.Parallel()
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, ".gitattributes", "a.txt filter=broken\n")
	gittest.Git(t, repo, "config", "filter.broken.smudge", "false")
	gittest.Git(t, repo, "config", "filter.broken.required", "true")
	if _, err := Create(t.Context(), plan(t, repo, "task"), nil); err == nil || gittest.Git(t, repo, "branch", "--list", "task") != "" {
		t.Errorf("the branch is left, or there was no error: %v", err)
	}
}

func TestGitCryptsFilesAreReadableInAWorktree(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git-crypt"); err != nil {
		t.Skip("git-crypt is not installed")
	}
	repo := gittest.Repository(t)
	gittest.Git(t, repo, "crypt", "init")
	gittest.Commit(t, repo, ".gitattributes", "secret.txt filter=git-crypt\n")
	gittest.Commit(t, repo, "secret.txt", "plain\n")
	tree := create(t, repo, "task").Checkout
	if got, _ := os.ReadFile(filepath.Join(tree, "secret.txt")); string(got) != "plain\n" || gittest.Git(t, tree, "status", "--porcelain") != "" {
		t.Errorf("the file holds %q", got)
	}
	if err := Remove(t.Context(), tree, inspected(t, tree)); err != nil || !exists(repo, ".git/git-crypt/keys/default") {
		t.Errorf("the removal failed or took the key: %v", err)
	}
}
