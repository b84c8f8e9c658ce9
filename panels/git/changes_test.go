package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/panels/git/diff"
	"quay/panels/git/gittest"
)

func readChanges(t testing.TB, dir, base string) Changes {
	t.Helper()
	changes, err := ReadChanges(t.Context(), dir, base)
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func wantFiles(t *testing.T, changes Changes, want ...string) {
	t.Helper()
	var got []string
	for _, f := range changes.Files {
		line := fmt.Sprintf("%c %s +%d -%d", "MADRU"[f.Change], f.Path, f.Added, f.Removed)
		if f.Change == diff.Renamed {
			line += " from " + f.OldPath
		}
		if f.Binary {
			line += " binary"
		}
		got = append(got, line)
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestAWorktreesChangesAreItsOwnCommittedOrNot(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, "moved.txt", strings.Repeat("a line that stays\n", 20))
	gittest.Commit(t, repo, ".gitignore", "*.log\n")
	tree := create(t, repo, "task").Checkout
	gittest.Commit(t, repo, "landed-since.txt", "x\n")
	gittest.Commit(t, tree, "committed.txt", "c\n")
	gittest.Write(t, tree, "a.txt", "1\nTWO\r\n3\n")
	gittest.Write(t, tree, "new/[id].txt", "n")
	gittest.Write(t, tree, "picture.png", "\x89PNG\x00")
	gittest.Write(t, tree, "ignored.log", "x\n")
	os.Rename(filepath.Join(tree, "moved.txt"), filepath.Join(tree, "new", "name.txt"))
	before := gittest.Git(t, tree, "status", "--porcelain")

	changes := readChanges(t, filepath.Join(tree, "new"), "")
	wantFiles(t, changes, "M a.txt +1 -1", "A committed.txt +1 -0", "A new/[id].txt +1 -0", "R new/name.txt +0 -0 from moved.txt", "A picture.png +0 -0 binary")
	if got := fmt.Sprint(changes.Branch, " ", changes.Base, " ", changes.Commits, changes.Uncommitted); got != "task main [Write committed.txt] 5" {
		t.Errorf("got %s", got)
	}
	if line := changes.Files[0].Hunks[0].Line(2); line != (diff.Line{Text: "TWO", New: 2, Ending: diff.CRLF}) {
		t.Errorf("the edited line is %+v", line)
	}
	if files := readChanges(t, tree, LastCommit).Files; len(files) != 4 {
		t.Errorf("%d files differ from the last commit", len(files))
	}
	if after := gittest.Git(t, tree, "status", "--porcelain"); after != before {
		t.Errorf("reading changed the status to\n%s", after)
	}
}

func TestOddNamesAndStates(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other file systems refuse some of these names")
	}
	repo := gittest.Folder(t)
	gittest.Git(t, repo, "init", "--quiet")
	gittest.Git(t, repo, "config", "diff.noprefix", "true")
	names := []string{" lead", `"quoted"`, "*", "--flag", ":(top)x", "a b/c", "back\\slash", "line\nbreak", "tab\t", "日本語", "\xff"}
	var want []string
	for _, name := range names {
		gittest.Write(t, repo, name, "x\n")
		want = append(want, "A "+name+" +1 -0")
	}
	gittest.Git(t, repo, "init", "--quiet", "nested")
	changes := readChanges(t, repo, "")
	wantFiles(t, changes, want...)
	if !strings.HasPrefix(changes.Omitted, "1 untracked") {
		t.Errorf("the nested repository is reported as %q", changes.Omitted)
	}
	if _, err := ReadChanges(t.Context(), gittest.Folder(t), ""); err == nil || !strings.Contains(err.Error(), "not a checkout") {
		t.Errorf("a plain folder gave %v", err)
	}
}

func TestAttributesHideNoText(t *testing.T) {
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, "old.sh", strings.Repeat("a line that stays\n", 20))
	os.Remove(filepath.Join(repo, "old.sh"))
	gittest.Write(t, repo, "new.sh", strings.Repeat("a line that stays\n", 20)+"more\n")
	gittest.Write(t, repo, ".gitattributes", "* -diff\n")
	gittest.Write(t, repo, "a.txt", "1\n2\n4\n")
	gittest.Write(t, repo, "picture.png", "\x89PNG\x00")
	wantFiles(t, readChanges(t, repo, ""), "A .gitattributes +1 -0", "M a.txt +1 -1", "R new.sh +1 -0 from old.sh", "A picture.png +0 -0 binary")
}

// trap makes every hook, and each program that a configuration can name, leave a file.
func trap(t *testing.T, repo string) (sprung func() string) {
	marks := t.TempDir()
	leave := func(name string) string { return fmt.Sprintf("touch '%s/%s'", filepath.ToSlash(marks), name) }
	for _, hook := range []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "post-checkout", "post-index-change", "reference-transaction"} {
		os.WriteFile(filepath.Join(repo, ".git", "hooks", hook), []byte("#!/bin/sh\n"+leave(hook)+"\n"), 0o755)
	}
	for _, key := range []string{"core.fsmonitor", "diff.external", "diff.trap.textconv", "diff.trap.command"} {
		gittest.Git(t, repo, "config", key, leave(key)+"; false")
	}
	gittest.Git(t, repo, "config", "filter.trap.clean", leave("filter.trap.clean")+"; cat")
	gittest.Write(t, repo, ".git/info/attributes", "*.txt diff=trap filter=trap\n")
	return func() string {
		entries, _ := os.ReadDir(marks)
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return strings.Join(names, " ")
	}
}

func TestOnlyTheUsersOwnCommitRunsHooks(t *testing.T) {
	repo := gittest.Repository(t)
	tree := create(t, repo, "task").Checkout
	gittest.Commit(t, tree, "b.txt", "b\n")
	gittest.Write(t, tree, "a.txt", "1\n2\n4\n")
	gittest.Write(t, tree, "new.txt", "n\n")
	sprung := trap(t, repo)
	wantFiles(t, readChanges(t, tree, ""), "M a.txt +1 -1", "A b.txt +1 -0", "A new.txt +1 -0")
	if ran := sprung(); ran != "" {
		t.Errorf("reading ran %s", ran)
	}
	commit := deliver(t, tree)
	if err := Scratch(t.Context(), repo, filepath.Join(gittest.Folder(t), "scratch"), commit, nil); err != nil {
		t.Fatal(err)
	}
	if ran := sprung(); ran != "filter.trap.clean" {
		t.Errorf("delivering ran %q, and only the filter should", ran)
	}
	gittest.Write(t, tree, "c.txt", "c\n")
	if err := Commit(t.Context(), readChanges(t, tree, ""), "#1 is fixed", asUser()); err != nil || !strings.Contains(sprung(), "pre-commit") {
		t.Errorf("the user's commit gave %v and ran %q", err, sprung())
	}
	if subject := gittest.Git(t, tree, "log", "-1", "--format=%s"); subject != "#1 is fixed" {
		t.Errorf("the subject is %q", subject)
	}
}

// BenchmarkChanges reads 50,000 changed lines. "git" is `git diff` of the same, unparsed.
func BenchmarkChanges(b *testing.B) {
	for _, files := range []int{1, 500} {
		repo := gittest.LargeChange(b, files, 50_000)
		b.Run(fmt.Sprintf("files=%d/quay", files), func(b *testing.B) {
			for b.Loop() {
				if changes := readChanges(b, repo, ""); len(changes.Files) != files {
					b.Fatalf("%d files", len(changes.Files))
				}
			}
		})
		b.Run(fmt.Sprintf("files=%d/git", files), func(b *testing.B) {
			for b.Loop() {
				if _, err := exec.Command("git", "-C", repo, "diff").Output(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
