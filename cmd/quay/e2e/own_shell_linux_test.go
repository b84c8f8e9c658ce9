package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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

// submitTyped gives a prompt to an agent in a shell, which may not say when it takes one.
func submitTyped(q *rig.Quay, shell *rig.Panel, kind, prompt string) model.Request {
	shell.Type("\x1b[200~" + prompt + "\x1b[201~")
	shell.WaitText(prompt)
	q.Wait("the prompt to be sent", func() bool { shell.Type("\r"); return turnsAbout(q, prompt) > 0 })
	return q.WaitPrompt(kind, prompt)
}

func TestARealAgentTypedIntoAShellResumesAndBecomesAPeer(t *testing.T) {
	rig.Slow(t)
	eachKind(t, everyFullPeer, func(t *testing.T, cli string) {
		q, kind := rig.New(t).Real(cli).Serve(), strings.TrimSuffix(cli, "2")
		q.Model.On("Remember the walnut", model.Say("The walnut is noted."))
		q.Model.On("What was it?", model.Say("It was a nut."))
		ready := func(shell *rig.Panel) {
			if kind == "opencode" {
				shell.WaitText("ctrl+p")
			} else {
				shell.WaitStatus("idle")
			}
		}
		shell := q.Open("shell", "mine")
		shell.Submit(kind)
		ready(shell)
		submitTyped(q, shell, kind, "Remember the walnut")
		waitAnswer(q, shell, "The walnut is noted.")
		q.Wait("the agent and its conversation to be known", func() bool {
			saved, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "workspace.json"))
			return bytes.Contains(saved, []byte(`"session"`)) && bytes.Contains(saved, []byte(`"typed_agent"`))
		})
		q.Run("quit")
		q.Wait("every process to end", func() bool { return len(q.Processes()) == 0 })

		w := q.Window()
		q.Wait("the shell to resume it", func() bool {
			return strings.Contains(q.Exec("ps", "-o", "args=", "-s", fmt.Sprint(max(shell.Info().PID, 1))), kind)
		})
		ready(shell.WaitText("The walnut is noted."))
		rig.WantText(t, submitTyped(q, shell, kind, "What was it?").Body, "The walnut is noted.")
		waitAnswer(q, shell, "It was a nut.")
		ready(shell)
		w.Screenshot("resumed")
		rig.FromPalette(w, "reopen this shell")
		q.Find(kind).WaitStatus("idle")
		q.Model.On("And now?", model.Call("quay_list_agents", nil))
		q.Run("send", kind, "And now?", "--wait")
		rig.WantText(t, q.WaitPrompt(kind, "And now?").Body, "It was a nut.")
		rig.WantText(t, q.WaitResult("And now?"), q.Find(kind).ID)
		w.Screenshot("reopened")
	})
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

func TestARealAgentStartsThroughAFunctionWithItsFoldersVariables(t *testing.T) {
	rig.Slow(t)
	eachKind(t, []string{"claude", "codex", rig.OpenCode2}, func(t *testing.T, cli string) {
		q, kind := rig.New(t).Real(cli), strings.TrimSuffix(cli, "2")
		q.Write(".bashrc", fmt.Sprintf(`eval "$(direnv hook bash)"
%[1]s() { echo "$DATABASE" > wrapped; command %[1]s "$@"; }`, kind))
		q.WriteFile(".envrc", "export DATABASE=shop\n")
		q.Exec("direnv", "allow")
		q.Model.On("who is there?", model.Call("quay_list_agents", nil))
		agent := q.Serve().Open(kind, "agent")
		q.Run("send", "agent", "who is there?", "--wait")
		rig.WantText(t, q.WaitResult("who is there?"), agent.ID)
		rig.WantText(t, q.Exec("cat", "wrapped"), "shop")
		agent.WaitStatus("idle").Type("\x1a")
		if reply := q.Run("send", "agent", "after Ctrl+Z", "--wait"); reply != model.Ack {
			t.Errorf("after Ctrl+Z the reply is %q", reply)
		}
		quitAndServe(q) // The spare shell ends too.
	})
}
