package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestARealCodexReportsItsToolInItsFirstTurn(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("codex").StandIns("claude").Serve()
	q.Model.On("make a file", model.Shell("touch approved"))
	watcher, agent := q.Agent("claude", "watcher"), q.Open("codex", "agent")
	q.Run("send", "agent", "make a file")
	agent.WaitStatus("waiting")
	q.Wait("its tool to be listed", func() bool {
		return strings.Contains(rig.MustCall(t, watcher, "quay_list_agents", rig.ToolArgs{}), `"shell"`)
	})
}

// The words are in agents/claude/approval.go.
func TestRealClaudeCodeAllowsWhatAlwaysSays(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("claude")
	w := q.Window()
	agent := q.Open("claude", "agent")
	w.Key("alt+1")
	run := func(command string, asks bool) {
		q.Model.On("Please "+command, model.Shell(command), model.Say("Ran "+command))
		q.Run("send", "agent", "Please "+command)
		if asks {
			waitApprovalBar(w, true)
			w.Screenshot(strings.Fields(command)[0])
			w.Key("ctrl+alt+shift+y")
			waitApprovalBar(w, false)
		}
		agent.WaitText("Ran " + command).WaitStatus("idle")
	}
	settings := func() string { return q.Exec("cat", filepath.Join(q.Project, ".claude", "settings.local.json")) }
	run("git init one", true) // "Bash(git init *) from now on in this project"
	run("git init two", false)
	rig.WantText(t, settings(), `"Bash(git init *)"`)
	before := settings()
	run("touch made", true) // "all file edits and file commands, rm included, for this session"
	run("rm made", false)
	if !q.Exists("two") || q.Exists("made") || settings() != before {
		t.Errorf("the commands did not all run, or the session's grant was stored: %s", settings())
	}
}
