package git

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"quay/panels/git/gittest"
)

func TestRemovalAsksForIgnoredFilesButNotForBuildOutput(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Write(t, repo, includeFile, "conf/\n")
	gittest.Write(t, repo, "conf/key", "copied")
	gittest.Write(t, repo, ".git/info/exclude", "*\n")
	tree := create(t, repo, "task").Checkout
	for name, text := range map[string]string{
		"node_modules/x/notes.md": "", "node_modules/x/types.db": "x", "web/dist/app.js": "x", "src/__pycache__/a.pyc": "x", "main.o": "x", "server": "\x7fELF\x02",
		"env3/pyvenv.cfg": "x", "env3/lib/a.py": "x", "odd/CACHEDIR.TAG": "x", "odd/blob": "x", ".DS_Store": "x",
		"dist/TodoList.js": "x", "target/CACHEDIR.TAG": "x", "target/classes/v1.sql": "x",
	} {
		gittest.Write(t, tree, name, text)
	}
	harmless, err := Inspect(t.Context(), tree)
	if err != nil || harmless.HoldsWork() {
		t.Fatalf("build output gave %+v, %v", harmless, err)
	}
	for _, name := range []string{"dev.sqlite3", "NOTES.md", "data/pg/base/1", "conf/new", "build/dev.db", "dist/notes.txt", "target/dev.db", "out/state", "vendor/lib/.git/HEAD", "node_modules/fork/.git/HEAD"} {
		gittest.Write(t, tree, name, map[bool]string{true: "SQLite format 3\x00", false: "only here"}[name == "out/state"])
		if err := Remove(t.Context(), tree, harmless); !errors.Is(err, ErrHoldsWork) || !exists(tree, name) {
			t.Fatalf("%s: got %v, want a refusal", name, err)
		}
		if filepath.Base(name) == "HEAD" {
			name = filepath.Dir(name)
		}
		os.RemoveAll(filepath.Join(tree, name))
	}
	gittest.Write(t, tree, "data/first", "x")
	seen, _ := Inspect(t.Context(), tree)
	gittest.Write(t, tree, "data/second", "x")
	if err := Remove(t.Context(), tree, seen); !errors.Is(err, ErrHoldsWork) {
		t.Fatalf("a file that came after the list gave %v", err)
	}
	seen, _ = Inspect(t.Context(), tree)
	if err := Remove(t.Context(), tree, seen); err != nil || exists(tree) {
		t.Errorf("not removed: %v", err)
	}
}

func TestRemovalAsksForARepositoryThatWasCommittedAsALink(t *testing.T) {
	tree := create(t, gittest.Repository(t), "task").Checkout
	gittest.Git(t, tree, "clone", "--quiet", ".", "nested")
	gittest.Git(t, tree, "add", "nested")
	gittest.Git(t, tree, "commit", "--quiet", "--message=Link")
	gittest.Write(t, tree, "scratch", "x")
	seen, _ := Inspect(t.Context(), tree)
	if err := Remove(t.Context(), tree, Contents{Uncommitted: []string{"scratch"}, Unmerged: seen.Unmerged}); !errors.Is(err, ErrHoldsWork) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestAnUntouchedCopyIsNoWork(t *testing.T) {
	_, tree := withCopies(t)
	gittest.Git(t, tree.Checkout, "checkout", "a.txt")
	if err := Remove(t.Context(), tree.Checkout, Contents{}); err != nil {
		t.Error(err)
	}
}
