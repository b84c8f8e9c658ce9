package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func TestAMergeRunsTheUsersHooksAndARefusalChangesNothing(t *testing.T) {
	for _, checkedOut := range []string{"main", "other"} {
		t.Run(checkedOut, func(t *testing.T) {
			t.Parallel()
			repo, m := toMerge(t)
			gittest.Commit(t, repo, "b.txt", "b\n")
			gittest.Git(t, repo, "checkout", "--quiet", "-B", checkedOut)
			// As husky does: a relative path to a folder that is not tracked.
			gittest.Git(t, repo, "config", "core.hooksPath", ".hooks")
			hooks := filepath.Join(repo, ".hooks")
			writeHook(t, hooks, "unused", "")
			state := func() string {
				return gittest.Git(t, repo, "show-ref") + gittest.Git(t, repo, "status") + gittest.Git(t, repo, "worktree", "list")
			}
			before := state()
			for _, c := range [][2]string{{"pre-merge-commit", ""}, {"pre-merge-commit", "echo formatted >>new.txt; echo too >>b.txt"}, {"prepare-commit-msg", ""}, {"commit-msg", ""}} {
				writeHook(t, hooks, c[0], c[1]+"\necho not today; exit 1")
				if changed, err := m.Run(t.Context(), nil); changed || err == nil || !strings.Contains(err.Error(), "not today") {
					t.Fatalf("%s: got %v, %v", c, changed, err)
				}
				if c[1] != "" && checkedOut == "main" {
					gittest.Git(t, repo, "checkout", "b.txt") // No part of the merge, so it may be anyone's edit.
				}
				if after := state(); after != before {
					t.Fatalf("%s: before:\n%s\nafter:\n%s", c, before, after)
				}
				os.Remove(filepath.Join(hooks, c[0]))
			}
			writeHook(t, hooks, "pre-merge-commit", `test -f new.txt && test -f b.txt && test "$(git branch --show-current)" = main`)
			writeHook(t, hooks, "prepare-commit-msg", `printf '\nSource: %s\n' "$2" >>"$1"`)
			writeHook(t, hooks, "commit-msg", `echo Checked: yes >>"$1"`)
			if changed, err := m.Run(t.Context(), nil); !changed || err != nil {
				t.Fatal(changed, err)
			}
			if got := gittest.Git(t, repo, "log", "-1", "--format=%B", "main"); got != "Merge branch 'task' into main\nSource: merge\nChecked: yes" {
				t.Errorf("the message is %q", got)
			}
		})
	}
}

func TestWhatIsStagedDuringARefusedMergeIsKept(t *testing.T) {
	repo, m := toMerge(t)
	gittest.Commit(t, repo, "b.txt", "b\n")
	writeHook(t, filepath.Join(repo, ".git/hooks"), "commit-msg", "echo meanwhile >b.txt; git add b.txt; exit 1")
	_, err := m.Run(t.Context(), nil)
	_, kept, found := strings.Cut(fmt.Sprint(err), "kept in the commit ")
	if !found || gittest.Git(t, repo, "show", strings.TrimSuffix(kept, ".")+":b.txt") != "meanwhile" || gittest.Git(t, repo, "status", "--porcelain") != "" {
		t.Errorf("got %v", err)
	}
}

func TestASquashRunsTheUsersCommitHooksAndARefusalChangesNothing(t *testing.T) {
	for _, checkedOut := range []string{"main", "other"} {
		t.Run(checkedOut, func(t *testing.T) {
			t.Parallel()
			repo, m := toMerge(t)
			gittest.Git(t, repo, "checkout", "--quiet", "-B", checkedOut)
			gittest.Git(t, repo, "config", "merge.ff", "false")
			hooks, base := filepath.Join(repo, ".git/hooks"), gittest.Git(t, repo, "rev-parse", "main")
			state := func() string { return gittest.Git(t, repo, "show-ref") + gittest.Git(t, repo, "status") }
			before := state()
			for _, c := range [][2]string{{"pre-commit", ""}, {"pre-commit", "echo formatted >>new.txt"}, {"commit-msg", ""}} {
				writeHook(t, hooks, c[0], c[1]+"\necho not today; exit 1")
				if changed, err := m.Land(t.Context(), "Add it", nil); changed || err == nil || !strings.Contains(err.Error(), "not today") {
					t.Fatalf("%s: got %v, %v", c, changed, err)
				}
				if after := state(); after != before || isPresent(repo, ".git", "SQUASH_MSG") {
					t.Fatalf("%s: before:\n%s\nafter:\n%s", c, before, after)
				}
				os.Remove(filepath.Join(hooks, c[0]))
			}
			writeHook(t, hooks, "pre-commit", `git diff --cached --name-only | grep -q new.txt`)
			writeHook(t, hooks, "commit-msg", `echo Checked: yes >>"$1"`)
			if changed, err := m.Land(t.Context(), "Add it", nil); !changed || err != nil {
				t.Fatal(changed, err)
			}
			if got := gittest.Git(t, repo, "log", "-1", "--format=%P %B", "main"); got != base+" Add it\nChecked: yes" {
				t.Errorf("the commit is %q", got)
			}
		})
	}
}
