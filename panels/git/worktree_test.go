package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/panels/git/gittest"
)

func plan(t *testing.T, dir, task string) Plan {
	return NewPlanner(t.Context(), dir, filepath.Join(gittest.Folder(t), "worktrees")).Plan(task)
}

func create(t *testing.T, dir, task string) Place {
	t.Helper()
	place, err := Create(t.Context(), plan(t, dir, task), nil)
	if err != nil {
		t.Fatal(err)
	}
	return place
}

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

func TestEveryCheckoutOfARepositoryHasTheSameRoot(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, "sub/b.txt", "b\n")
	tree := create(t, repo, "task")
	for dir, checkout := range map[string]string{
		repo: repo, filepath.Join(repo, "sub"): repo,
		tree.Checkout: tree.Checkout, filepath.Join(tree.Checkout, "sub"): tree.Checkout,
	} {
		got := Identify(t.Context(), dir)
		if got.Root != repo || got.Checkout != checkout || got.IsWorktree() != (checkout != repo) || got.Name() != "my café" {
			t.Errorf("%s: got %+v", dir, got)
		}
	}
	plain := gittest.Folder(t)
	t.Setenv("GIT_DIR", filepath.Join(repo, ".git"))
	if got := Identify(t.Context(), plain); got.IsRepository() || got.IsWorktree() || got.Root != plain {
		t.Errorf("a plain folder gave %+v", got)
	}
}

func TestASubmoduleAndItsWorktreeShareARoot(t *testing.T) {
	outer := gittest.Repository(t)
	gittest.Git(t, outer, "-c", "protocol.file.allow=always", "submodule", "add", gittest.Repository(t), "lib")
	lib := filepath.Join(outer, "lib")
	if got := create(t, lib, "task").Root; got != lib || Identify(t.Context(), lib).Root != lib {
		t.Errorf("got %s, want %s", got, lib)
	}
}

func TestABareRepositoryGetsWorktrees(t *testing.T) {
	bare := filepath.Join(gittest.Folder(t), "shop.git")
	gittest.Git(t, gittest.Repository(t), "clone", "--quiet", "--bare", ".", bare)
	tree := create(t, bare, "task")
	if tree.Root != bare || tree.Name() != "shop" || !exists(tree.Checkout, "a.txt") || Identify(t.Context(), bare).Root != bare {
		t.Errorf("got %+v", tree)
	}
	if err := Remove(t.Context(), tree.Checkout, Contents{}); err != nil || exists(tree.Checkout) {
		t.Errorf("not removed: %v", err)
	}
}

func TestWithNothingToBranchFromThePlanSharesTheFolder(t *testing.T) {
	unborn := gittest.Folder(t)
	gittest.Git(t, unborn, "init", "--quiet", "--initial-branch=trunk")
	for dir, want := range map[string]string{gittest.Folder(t): "not a git repository", unborn: "trunk has no commit yet"} {
		if got := plan(t, dir, "task"); got.Dir != "" || !strings.Contains(got.Explanation, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	t.Setenv("PATH", "")
	if got := plan(t, unborn, "task"); !strings.Contains(got.Explanation, "not installed") {
		t.Errorf("got %+v", got)
	}
}

func TestBranchNames(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Git(t, repo, "switch", "--quiet", "--create", "fix-login")
	gittest.Commit(t, repo, "earlier.txt", "x\n")
	gittest.Git(t, repo, "switch", "--quiet", "main")
	gittest.Git(t, repo, "branch", "feature/Cart")
	parent := filepath.Join(gittest.Folder(t), "worktrees")
	for _, c := range []struct{ task, branch, says string }{
		{"Réparer l'écran d’accueil!\nDetails", "reparer-lecran-daccueil", "A new branch"},
		{"Fix login", "fix-login", "exists, so the worktree carries on"},
		{"Fix login", "fix-login-2", "fix-login is in use"},
		{"main", "main-2", "main is in use"},
		{"feature", "feature-2", "in use"},
		{"feature/Cart", "feature/Cart", "exists"},
		{"--force ../..", "force", "from the last commit on main"},
		{"ログインを直す", "ログインを直す", "A new branch"},
		{"🙂", "task", "A new branch"},
		{"HEAD", "head-task", "A new branch"},
		{"Move the retry logic out of the payment client into middleware", "move-the-retry-logic-out-of-the-payment", "A new branch"},
	} {
		p := NewPlanner(t.Context(), repo, parent).Plan(c.task)
		tree, err := Create(t.Context(), p, nil)
		if err != nil {
			t.Fatalf("%q: %v", c.task, err)
		}
		branch := gittest.Git(t, tree.Checkout, "branch", "--show-current")
		if branch != c.branch || !strings.Contains(p.Explanation, c.says) || !strings.HasPrefix(tree.Checkout, parent) {
			t.Errorf("%q: branch %q, plan %+v", c.task, branch, p)
		}
		if exists(tree.Checkout, "earlier.txt") != (c.branch == "fix-login") {
			t.Errorf("%q starts from the wrong commit", c.task)
		}
	}
}

func TestAWorktreeDeletedByHandDoesNotBlockItsName(t *testing.T) {
	repo, parent := gittest.Repository(t), gittest.Folder(t)
	for range 2 {
		tree, err := Create(t.Context(), NewPlanner(t.Context(), repo, parent).Plan("task"), nil)
		if err != nil {
			t.Fatal(err)
		}
		if listed, _ := Worktrees(t.Context(), tree); len(listed) != 1 || listed[0].Dir != tree.Checkout {
			t.Errorf("listed %v", listed)
		}
		os.RemoveAll(tree.Checkout)
	}
}

func FuzzSlugIsABranchName(f *testing.F) {
	for _, task := range []string{"a..b.lock", "@{-1}", "-x", "\xff", "नमस्ते दुनिया", strings.Repeat("𐐀", 300), "com1"} {
		f.Add(task)
	}
	f.Fuzz(func(t *testing.T, task string) {
		name := Slug(task)
		if err := exec.Command("git", "check-ref-format", "refs/heads/"+name).Run(); err != nil || len(name) > 200 || name[0] == '-' || strings.Contains(name, "/") {
			t.Errorf("%q gives %q: %v", task, name, err)
		}
	})
}

func TestIncludedFilesAreCopied(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, ".gitignore", ".env*\nconf/\nbuild/\n")
	gittest.Write(t, repo, includeFile, "\uFEFF.env*\r\n!.env.prod\r\n\r\n# a comment\r\nconf/\r\na.txt\r\n")
	for _, name := range []string{".env", ".env.prod", "conf/é x/key", "build/out", "a.txt"} {
		gittest.Write(t, repo, name, "local")
	}
	if err := errors.Join(os.Chmod(filepath.Join(repo, ".env"), 0o600), os.Symlink(".env", filepath.Join(repo, ".env.link"))); err != nil {
		t.Fatal(err)
	}
	tree := create(t, repo, "task").Checkout
	for name, want := range map[string]string{".env": "local", ".env.link": "local", "conf/é x/key": "local", ".env.prod": "", "build/out": "", "a.txt": "1\n2\n3\n"} {
		if got, _ := os.ReadFile(filepath.Join(tree, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	if info, _ := os.Stat(filepath.Join(tree, ".env")); info.Mode().Perm() != 0o600 {
		t.Errorf("the secret's mode became %v", info.Mode())
	}
}

func TestAFailingHookStillGivesTheWorktree(t *testing.T) {
	repo := gittest.Repository(t)
	if err := os.WriteFile(filepath.Join(repo, ".git/hooks/post-checkout"), []byte("#!/bin/sh\necho no $TOOL >&2; exit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	tree, err := Create(t.Context(), plan(t, repo, "task"), append(os.Environ(), "TOOL=node"))
	if !tree.IsWorktree() || err == nil || !strings.Contains(err.Error(), "no node") {
		t.Errorf("got %+v, %v", tree, err)
	}
}

func TestRemovalNeverTakesWorkUnseen(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, ".gitignore", "build/\n")
	gittest.Git(t, repo, "config", "status.showUntrackedFiles", "no")
	tree := create(t, repo, "task").Checkout
	refused := func(confirmed Contents) Contents {
		t.Helper()
		if err := Remove(t.Context(), tree, confirmed); !errors.Is(err, ErrHoldsWork) || !exists(tree) {
			t.Fatalf("got %v, want a refusal", err)
		}
		contents, err := Inspect(t.Context(), tree)
		if err != nil {
			t.Fatal(err)
		}
		return contents
	}
	gittest.Commit(t, tree, "b.txt", "b\n")
	seen := refused(Contents{})
	gittest.Write(t, tree, "notes/new é.txt", "x")
	seen = refused(seen)
	gittest.Write(t, tree, "a.txt", "edited")
	gittest.Write(t, tree, "build/out", "x")
	seen = refused(seen)
	want := Contents{
		Worktree:    Worktree{tree, "task"},
		Uncommitted: []string{"a.txt", "notes/new é.txt"},
		Unmerged:    []string{gittest.Git(t, tree, "log", "-1", "--oneline")},
		Ignored:     []string{"build/"},
	}
	if diff := cmp.Diff(want, seen); diff != "" {
		t.Error(diff)
	}
	if err := Remove(t.Context(), tree, seen); err != nil || exists(tree) {
		t.Fatalf("not removed: %v", err)
	}
	if got := gittest.Git(t, repo, "show", "task:b.txt"); got != "b" {
		t.Errorf("the unmerged commit holds %q", got)
	}
}

func TestRemovalDeletesOnlyAMergedBranchOfItsOwn(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Git(t, repo, "branch", "theirs")
	ours, theirs := create(t, repo, "ours").Checkout, create(t, repo, "theirs").Checkout
	gittest.Commit(t, ours, "sub/b.txt", "b\n")
	gittest.Git(t, repo, "merge", "--quiet", "ours")
	for _, dir := range []string{repo, filepath.Join(ours, "sub"), gittest.Folder(t)} {
		if err := Remove(t.Context(), dir, Contents{}); err == nil || !exists(dir) {
			t.Errorf("%s, which is no worktree, was removed", dir)
		}
	}
	if err := errors.Join(Remove(t.Context(), ours, Contents{}), Remove(t.Context(), theirs, Contents{})); err != nil {
		t.Fatal(err)
	}
	if got := gittest.Git(t, repo, "branch", "--format=%(refname:short)"); got != "main\ntheirs" {
		t.Errorf("the branches left are %q", got)
	}
}

func TestCommitsOnADetachedHeadCountAsUnmerged(t *testing.T) {
	tree := create(t, gittest.Repository(t), "task").Checkout
	gittest.Git(t, tree, "switch", "--quiet", "--detach")
	gittest.Commit(t, tree, "b.txt", "b\n")
	if got, err := Inspect(t.Context(), tree); err != nil || got.Branch != "" || len(got.Unmerged) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEditsThatGitPassesOverCountAsWork(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, ".gitignore", ".env*\n")
	gittest.Write(t, repo, includeFile, ".env*\n")
	gittest.Write(t, repo, ".env", "KEY=1")
	gittest.Write(t, repo, ".env.untouched", "KEY=1")
	tree := create(t, repo, "task").Checkout
	gittest.Git(t, tree, "update-index", "--assume-unchanged", "a.txt", ".gitignore")
	gittest.Write(t, tree, ".env", "KEY=2")
	gittest.Write(t, tree, "a.txt", "edited")
	seen, err := Inspect(t.Context(), tree)
	if diff := cmp.Diff([][]string{{".env"}, {"a.txt"}}, [][]string{seen.Local, seen.Uncommitted}); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
