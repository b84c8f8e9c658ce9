package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func commitShown(t *testing.T, seen Changes) error {
	return Commit(t.Context(), seen, "Work", asUser())
}

func wantCommitted(t *testing.T, dir, want string) {
	t.Helper()
	if got := gittest.Git(t, dir, "show", "--format=", "--name-status", "--no-renames", "--first-parent"); strings.Join(strings.Fields(got), " ") != want {
		t.Errorf("the commit holds %.200q, want %q", got, want)
	}
}

func writeHook(t *testing.T, folder, name, script string) {
	t.Helper()
	gittest.Write(t, folder, name, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(filepath.Join(folder, name), 0o755); err != nil {
		t.Fatal(err)
	}
}

// withCopies returns a worktree with a file of its own, and two copies that no committed rule ignores.
func withCopies(t *testing.T) (repo string, tree Place) {
	repo = gittest.Repository(t)
	gittest.Write(t, repo, ".gitignore", ".env\n")
	gittest.Write(t, repo, includeFile, ".env\nconf/\na.txt\n")
	gittest.Write(t, repo, ".env", "KEY=1\n")
	gittest.Write(t, repo, "conf/[é] *", "key\n")
	tree = create(t, repo, "task")
	gittest.Write(t, tree.Checkout, "a.txt", "work\n")
	return repo, tree
}

func TestWhatWasCopiedInIsNeverCommitted(t *testing.T) {
	for name, prepare := range map[string]func(t *testing.T, repo string, tree Place){
		"as copied": func(*testing.T, string, Place) {},
		"edited and staged": func(t *testing.T, _ string, tree Place) {
			gittest.Write(t, tree.Checkout, ".env", "KEY=2\n")
			gittest.Git(t, tree.Checkout, "add", "--all")
		},
		"announced":        func(t *testing.T, _ string, tree Place) { gittest.Git(t, tree.Checkout, "add", "-N", ".") },
		"no longer listed": func(_ *testing.T, repo string, _ Place) { os.Remove(filepath.Join(repo, includeFile)) },
		"with no record": func(t *testing.T, repo string, tree Place) {
			os.Remove(filepath.Join(tree.gitDir, "quay-copied"))
			os.Remove(filepath.Join(repo, ".env"))
			gittest.Git(t, tree.Checkout, "add", "conf")
		},
	} {
		for _, how := range []string{"delivery", "commit"} {
			t.Run(name+"/"+how, func(t *testing.T) {
				t.Parallel()
				repo, tree := withCopies(t)
				if prepare(t, repo, tree); how == "delivery" {
					deliver(t, tree.Checkout)
				} else if err := commitShown(t, readChanges(t, tree.Checkout, "")); err != nil {
					t.Fatal(err)
				}
				wantCommitted(t, tree.Checkout, "M a.txt")
				after := readChanges(t, tree.Checkout, "")
				if wantFiles(t, after, "M a.txt +1 -3"); after.Uncommitted != 0 || !exists(tree.Checkout, ".env") {
					t.Errorf("%d files count as uncommitted, or the copy is gone", after.Uncommitted)
				}
			})
		}
	}
}

func TestADeliveryWhoseHistoryHoldsACopyIsRefused(t *testing.T) {
	repo, tree := withCopies(t)
	gittest.Commit(t, tree.Checkout, ".env", "KEY=1\n")
	gittest.Git(t, tree.Checkout, "rm", "--quiet", "--cached", ".env")
	if err := commitShown(t, readChanges(t, tree.Checkout, "")); err != nil {
		t.Fatal(err)
	}
	wantCommitted(t, tree.Checkout, "D .env M a.txt")
	if _, err := Stage(t.Context(), repo, tree.Checkout, "task", "main", nil); err == nil || !strings.Contains(err.Error(), ".env") {
		t.Errorf("got %v", err)
	}
}

func TestCommitTakesEveryKindOfShownFileAndNothingNewer(t *testing.T) {
	repo := gittest.Repository(t)
	for _, name := range []string{"folder/f", "file", "later", "forgotten"} {
		gittest.Commit(t, repo, name, name)
	}
	os.RemoveAll(filepath.Join(repo, "folder"))
	os.Remove(filepath.Join(repo, "file"))
	for _, name := range []string{"folder", "file/f", "*", "forced", "a.txt"} {
		gittest.Write(t, repo, name, "new "+name)
	}
	gittest.Write(t, repo, ".git/info/exclude", "for*\n")
	gittest.Git(t, repo, "add", "--force", "forced")
	gittest.Git(t, repo, "rm", "--quiet", "--cached", "forgotten")
	gittest.Git(t, repo, "clone", "--quiet", ".", "nested")
	writeHook(t, filepath.Join(repo, ".git/hooks"), "pre-commit", "echo formatted >a.txt; git add a.txt")
	seen := readChanges(t, repo, "")
	for _, name := range []string{"later", "staged", "untracked"} {
		gittest.Write(t, repo, name, "unseen")
	}
	gittest.Git(t, repo, "add", "staged")
	if err := commitShown(t, seen); err != nil {
		t.Fatal(err)
	}
	wantCommitted(t, repo, "A * M a.txt D file A file/f A folder D folder/f A forced D forgotten")
	if got := gittest.Git(t, repo, "status", "--porcelain"); got != "M later\nA  staged\n?? nested/\n?? untracked" {
		t.Errorf("the status is\n%s", got)
	}
}

func TestCommitRefusesWhatChangedSinceItWasShown(t *testing.T) {
	for name, change := range map[string]func(t *testing.T, repo string){
		"the same size and time": func(t *testing.T, repo string) {
			info, _ := os.Stat(filepath.Join(repo, "new"))
			gittest.Write(t, repo, "new", "evil")
			os.Chtimes(filepath.Join(repo, "new"), info.ModTime(), info.ModTime())
		},
		"deleted":        func(_ *testing.T, repo string) { os.Remove(filepath.Join(repo, "a.txt")) },
		"another branch": func(t *testing.T, repo string) { gittest.Git(t, repo, "switch", "--quiet", "--create", "other") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.Repository(t)
			gittest.Write(t, repo, "a.txt", "good")
			gittest.Write(t, repo, "new", "good")
			seen := readChanges(t, repo, "")
			change(t, repo)
			before := gittest.Git(t, repo, "status", "--porcelain=2", "--branch")
			if err := commitShown(t, seen); err == nil || gittest.Git(t, repo, "status", "--porcelain=2", "--branch") != before {
				t.Errorf("got %v, or something changed", err)
			}
		})
	}
}

func TestAFirstCommitStopsAtTheViewsLimit(t *testing.T) {
	t.Parallel()
	repo := gittest.Folder(t)
	gittest.Git(t, repo, "init", "--quiet")
	for n := range maxNewFiles + 1 {
		gittest.Write(t, repo, fmt.Sprintf("%04d", n), "")
	}
	if err := commitShown(t, readChanges(t, repo, "")); err != nil {
		t.Fatal(err)
	}
	if got := gittest.Git(t, repo, "status", "--porcelain"); got != "?? 2000" {
		t.Errorf("what is left is %.80q", got)
	}
}

func TestCommitEndsAMergeWholeOrNotAtAll(t *testing.T) {
	repo, m := toMerge(t)
	gittest.Commit(t, repo, "b.txt", "b\n")
	gittest.Write(t, m.Checkout, "c.txt", "c\n")
	early := readChanges(t, m.Checkout, "")
	gittest.Git(t, m.Checkout, "merge", "--quiet", "--no-commit", "main")
	if err := commitShown(t, early); err == nil {
		t.Fatal("a merge that began later was committed")
	}
	if err := commitShown(t, readChanges(t, m.Checkout, "")); err != nil || !IsMerged(t.Context(), repo, "main", "task") {
		t.Fatal("not merged: ", err)
	}
	wantCommitted(t, m.Checkout, "A b.txt A c.txt")
}

func TestAHookThatStagesEverythingLeavesTheCopiesOut(t *testing.T) {
	repo, tree := withCopies(t)
	gittest.Write(t, repo, ".git/mine", "*.swp")
	gittest.Git(t, repo, "config", "core.excludesFile", filepath.Join(repo, ".git", "mine"))
	gittest.Write(t, tree.Checkout, "a.swp", "x")
	writeHook(t, filepath.Join(repo, ".git/hooks"), "pre-commit", "git add --all")
	if err := commitShown(t, readChanges(t, tree.Checkout, "")); err != nil {
		t.Fatal(err)
	}
	wantCommitted(t, tree.Checkout, "M a.txt")
}

func TestCommitLeavesOutWhatTheDiffHadNoRoomFor(t *testing.T) {
	t.Parallel()
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, "z", "z\n")
	gittest.Write(t, repo, "z", "unseen\n")
	gittest.Git(t, repo, "add", "z")
	for _, name := range []string{"1", "2", "3", "4", "5"} {
		gittest.Write(t, repo, name, strings.Repeat("x", maxOutput/5+1))
	}
	if err := commitShown(t, readChanges(t, repo, "")); err != nil {
		t.Fatal(err)
	}
	wantCommitted(t, repo, "A 1 A 2 A 3 A 4")
}
