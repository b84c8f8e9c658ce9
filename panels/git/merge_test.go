package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func asUser() []string {
	return append(os.Environ(), "GIT_AUTHOR_NAME=User", "GIT_AUTHOR_EMAIL=user@example.com", "GIT_COMMITTER_NAME=User", "GIT_COMMITTER_EMAIL=user@example.com")
}

func deliver(t *testing.T, tree string) string {
	t.Helper()
	staged, err := Stage(t.Context(), Identify(t.Context(), tree).Root, tree, "task", "main", nil)
	if err != nil {
		t.Fatal(err)
	}
	commit, err := staged.Commit("Deliver")
	if err != nil {
		t.Fatal(err)
	}
	return commit
}

// toMerge returns a repository, and a worktree whose branch edits a.txt and adds new.txt.
func toMerge(t *testing.T) (repo string, m Merge) {
	repo = gittest.Repository(t)
	tree := create(t, repo, "task").Checkout
	gittest.Write(t, tree, "a.txt", "1\n2\nthree\n")
	gittest.Write(t, tree, "new.txt", "theirs\n")
	return repo, Merge{Checkout: tree, Branch: "task", Commit: deliver(t, tree), Into: "main"}
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(t *testing.T, repo string)
		parents int
	}{
		"fast-forward":                 {func(*testing.T, string) {}, 1},
		"beside an unrelated new file": {func(t *testing.T, repo string) { gittest.Write(t, repo, "notes", "n") }, 1},
		"after the target moved":       {func(t *testing.T, repo string) { gittest.Commit(t, repo, "b.txt", "b\n") }, 2},
		"into a branch that is not checked out": {func(t *testing.T, repo string) {
			gittest.Commit(t, repo, "b.txt", "b\n")
			gittest.Git(t, repo, "switch", "--quiet", "--create", "other")
			gittest.Write(t, repo, "a.txt", "dirty")
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo, m := toMerge(t)
			c.prepare(t, repo)
			gittest.Commit(t, m.Checkout, "unseen.txt", "added after the user looked\n")
			status := gittest.Git(t, repo, "status", "--porcelain")
			if changed, err := m.Run(t.Context(), nil); !changed || err != nil {
				t.Fatal(changed, err)
			}
			files := gittest.Git(t, repo, "ls-tree", "--name-only", "main")
			if !strings.Contains(files, "new.txt") || strings.Contains(files, "unseen.txt") || !IsMerged(t.Context(), repo, m.Commit, "main") {
				t.Errorf("main holds %q", files)
			}
			if parents := strings.Fields(gittest.Git(t, repo, "log", "-1", "--format=%p", "main")); len(parents) != c.parents {
				t.Errorf("main's tip has the parents %v", parents)
			}
			if after := gittest.Git(t, repo, "status", "--porcelain"); after != status {
				t.Errorf("the checkout's status became %q", after)
			}
			if changed, err := m.Run(t.Context(), nil); changed || err != nil {
				t.Errorf("merging again gave %v, %v", changed, err)
			}
		})
	}
}

func TestAnObstacleChangesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(t *testing.T, repo string)
		dirty   bool
		files   []string
	}{
		"a conflict":     {func(t *testing.T, repo string) { gittest.Commit(t, repo, "a.txt", "1\n2\nIII\n") }, false, []string{"a.txt"}},
		"an edited file": {func(t *testing.T, repo string) { gittest.Write(t, repo, "a.txt", "mine") }, true, []string{"a.txt"}},
		"an ignored file in the way": {func(t *testing.T, repo string) {
			gittest.Write(t, repo, ".git/info/exclude", "new.txt\n")
			gittest.Write(t, repo, "new.txt", "mine")
		}, true, []string{"new.txt"}},
		"a merge under way": {func(t *testing.T, repo string) {
			gittest.Git(t, repo, "merge", "--no-ff", "--no-commit", "--strategy=ours", "task")
		}, true, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo, m := toMerge(t)
			c.prepare(t, repo)
			state := func() string {
				edited, _ := os.ReadFile(filepath.Join(repo, "a.txt"))
				added, _ := os.ReadFile(filepath.Join(repo, "new.txt"))
				return gittest.Git(t, repo, "show-ref") + gittest.Git(t, repo, "status") + gittest.Git(t, m.Checkout, "status") + string(edited) + string(added)
			}
			before := state()
			_, err := m.Run(t.Context(), nil)
			if obstacle, ok := errors.AsType[*Obstacle](err); !ok || (obstacle.Dirty == repo) != c.dirty || !slices.Equal(obstacle.Files, c.files) {
				t.Errorf("got %v", err)
			}
			if after := state(); after != before {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}

func TestAnAuthorsAttributesDoNotHideAConflict(t *testing.T) {
	repo, m := toMerge(t)
	gittest.Commit(t, repo, "a.txt", "1\n2\nIII\n")
	gittest.Write(t, m.Checkout, ".gitattributes", "* merge=union\n")
	_, err := m.Run(t.Context(), nil)
	if _, ok := errors.AsType[*Obstacle](err); !ok {
		t.Errorf("got %v, and main has %q", err, gittest.Git(t, repo, "show", "main:a.txt"))
	}
}

func TestADeliveryThatTakesInItsBaseHoldsOnlyItsOwnPaths(t *testing.T) {
	repo, m := toMerge(t)
	gittest.Commit(t, repo, "a.txt", "1\n2\nIII\n")
	gittest.Commit(t, repo, "elsewhere.txt", "e\n")
	if _, err := acting(t.Context(), m.Checkout, asUser()).output("merge", "main"); err == nil {
		t.Fatal("no conflict")
	}
	if _, err := Stage(t.Context(), repo, m.Checkout, "task", "main", nil); err == nil || !strings.Contains(err.Error(), "unresolved in a.txt") {
		t.Errorf("staging conflict markers gave %v", err)
	}
	wantFiles(t, readChanges(t, m.Checkout, ""), "U a.txt +4 -0", "A new.txt +1 -0")
	gittest.Write(t, m.Checkout, "a.txt", "resolved\n")
	gittest.Git(t, m.Checkout, "add", "a.txt")
	if staged, err := Stage(t.Context(), repo, m.Checkout, "task", "main", nil); err != nil || !slices.Equal(staged.Paths, []string{"a.txt", "new.txt"}) {
		t.Fatalf("got %+v, %v", staged, err)
	}
	m.Commit = deliver(t, m.Checkout)
	if changed, err := m.Run(t.Context(), nil); !changed || err != nil {
		t.Error(changed, err)
	}
}

func TestAWorktreeOfAnotherRepositoryIsNotStaged(t *testing.T) {
	_, m := toMerge(t)
	if _, err := Stage(t.Context(), gittest.Repository(t), m.Checkout, "task", "main", nil); err == nil || !strings.Contains(err.Error(), "no longer a worktree") {
		t.Errorf("got %v", err)
	}
}

func TestPushSendsOnlyWhatWasSeenAndNeverForces(t *testing.T) {
	repo, m := toMerge(t)
	if _, err := Push(t.Context(), m.Checkout, "task", m.Commit, nil); err == nil || !strings.Contains(err.Error(), "no remote") {
		t.Errorf("with no remote: %v", err)
	}
	remote := gittest.Folder(t)
	gittest.Git(t, remote, "init", "--quiet", "--bare")
	gittest.Git(t, repo, "remote", "add", "hub", remote)
	if name, err := Push(t.Context(), m.Checkout, "task", m.Commit, nil); name != "hub" || err != nil {
		t.Fatal(name, err)
	}
	gittest.Commit(t, m.Checkout, "unseen.txt", "added after the user looked\n")
	if _, err := Push(t.Context(), m.Checkout, "task", m.Commit, nil); err == nil || gittest.Git(t, remote, "rev-parse", "task") != m.Commit {
		t.Errorf("pushing a branch that has moved on gave %v", err)
	}
	gittest.Git(t, m.Checkout, "reset", "--quiet", "--hard", m.Commit)
	gittest.Git(t, m.Checkout, "commit", "--quiet", "--amend", "--message=Rewritten")
	if _, err := Push(t.Context(), m.Checkout, "task", gittest.Git(t, repo, "rev-parse", "task"), nil); err == nil || gittest.Git(t, remote, "rev-parse", "task") != m.Commit {
		t.Errorf("pushing a rewritten branch gave %v", err)
	}
}
