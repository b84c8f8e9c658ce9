package finish_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"quay/panels/api"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
)

func TestAFileInGitLFSIsUndoneRedoneAndMerged(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("git-lfs is not installed")
	}
	w := Open(t)
	gittest.Git(t, w.Project, "lfs", "install", "--local")
	gittest.Commit(t, w.Project, ".gitattributes", "*.bin filter=lfs diff=lfs merge=lfs -text\n")
	gittest.Commit(t, w.Project, "model.bin", "old\x00")
	want := func(dir, text string) {
		t.Helper()
		if got, _ := os.ReadFile(filepath.Join(dir, "model.bin")); string(got) != text {
			t.Fatalf("model.bin holds %q, want %q", got, text)
		}
	}
	a := w.AgentWith(api.Spec{Name: "first", Worktree: true})
	want(a.Dir, "old\x00")
	if removal := Must(w.User.Worktrees.PlanRemoval(a.Dir))(t); removal.HoldsWork() {
		t.Errorf("a clean worktree holds %+v", removal.Contents)
	}
	a.Begin("train")
	gittest.Write(t, a.Dir, "model.bin", "new\x00")
	a.Answer("Trained.")
	for i, text := range []string{"old\x00", "new\x00"} {
		plan := Must(w.User.Turns.Plan(t.Context(), api.UndoRequest{Panel: a.ID, Redo: i == 1}))(t)
		Must(w.User.Turns.Undo(plan, []string{"model.bin"}))(t)
		want(a.Dir, text)
		a.Prompt()
		a.Answer("Noted.")
	}
	if report := finish(t, w, a.Dir, api.LandSquash, true); report.Problem != "" || exists(a.Dir) {
		t.Fatalf("%+v", report)
	}
	want(w.Project, "new\x00")
	wantText(t, gittest.Git(t, w.Project, "cat-file", "blob", "main:model.bin"), "oid sha256:")
}
