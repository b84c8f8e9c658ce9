package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

func quitAndServe(q *rig.Quay) {
	q.Run("quit")
	q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })
	q.Serve()
}

func TestRealClaudeTypedIntoAShellResumesAndBecomesAPeer(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("claude").Serve()
	shell := q.Open("shell", "mine")
	shell.Submit("claude")
	shell.WaitStatus("idle")
	shell.Submit("Remember the walnut")
	q.WaitPrompt("claude", "Remember the walnut")
	q.Wait("the conversation to be known", func() bool {
		saved, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
		return bytes.Contains(saved, []byte(`"session"`))
	})
	q.Run("quit")
	q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })

	w := q.Window()
	shell.WaitStatus("idle")
	shell.Submit("What was it?")
	rig.WantText(t, q.WaitPrompt("claude", "What was it?").Body, "Remember the walnut")
	shell.WaitStatus("idle")
	w.Screenshot("resumed")
	rig.FromPalette(w, "reopen this shell")
	q.Find("claude").WaitStatus("idle")
	q.Run("send", "claude", "And now?", "--wait")
	rig.WantText(t, q.WaitPrompt("claude", "And now?").Body, "What was it?")
	w.Screenshot("reopened")
}

func TestRealClaudeResumesInTheWorktreeThatItMade(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("claude")
	gittest.Init(t, q.Project)
	q.Model.On("Make a draft", model.Shell("touch draft"), model.Say("Made."))
	q.Model.On("Finish it", model.Shell("mv draft final"), model.Say("Finished."))
	own := q.Serve().Open("claude", "own", "--flags=--allowedTools=Bash --worktree")
	q.Wait("it to start", func() bool { return own.Info().Status != "starting" })
	if status := own.Info().Status; status != "idle" {
		t.Fatalf("it is %s:\n%s", status, own.Screen())
	}
	q.Run("send", "own", "Make a draft", "--wait")
	quitAndServe(q)
	q.Run("send", "own", "Finish it", "--wait")
	trees, _ := filepath.Glob(filepath.Join(q.Project, ".claude", "worktrees", "*"))
	if len(trees) != 1 || !q.Exists(filepath.Join(trees[0], "final")) {
		t.Errorf("the draft was not finished, in the one worktree among %q", trees)
	}
}
