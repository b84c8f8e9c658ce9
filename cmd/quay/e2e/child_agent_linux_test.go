package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestAnAgentRunAsAToolIsNotThePanels(t *testing.T) {
	eachKind(t, fullPeers, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind)
		// The panel's process is a wrapper that stays, as an npm shim does.
		command := filepath.Join(q.Bin, kind)
		if err := os.Rename(command, command+"-real"); err != nil {
			t.Fatal(err)
		}
		q.WriteFile(command, "#!/bin/sh\n"+kind+"-real \"$@\"\nexit\n")
		child, flag := map[string]string{"claude": "env -u CLAUDECODE claude -p", "codex": "codex exec --skip-git-repo-check", "opencode": "opencode run"}[kind], "--skip-permissions"
		if kind == "claude" {
			flag = "--flags=--allowedTools=Bash" // Root may not skip permissions.
		}
		// OpenCode's child inherits Quay's tools, and Claude Code's can be given them. Codex's has no token.
		steps := []model.Step{model.Call("memory_capture", rig.ToolArgs{"title": "A child's note"}), model.Say("the heron is said")}
		switch kind {
		case "claude":
			q.WriteFile("tools.json", `{"mcpServers":{"quay-panels":{"type":"http","url":"${QUAY_MCP_URL}/panels","headers":{"Authorization":"Bearer ${QUAY_A2A_TOKEN}"}}}}`)
			child += " --mcp-config=tools.json --allowedTools=mcp__quay-panels --"
		case "codex":
			steps = steps[1:]
		}
		q.Model.On("recite heron", steps...)
		q.Model.OnFunc("delegate", func(r model.Request) model.Step {
			if len(r.Results) > 0 {
				return model.Say("the parent has finished")
			} else if kind == "codex" {
				return model.Call("exec_command", map[string]any{"cmd": child + " 'recite heron' </dev/null", "yield_time_ms": 30000})
			}
			return model.Shell(child + " 'recite heron' </dev/null")
		})
		p := q.Serve().Open(kind, "p", flag)
		converse(q, p, "walrus")
		p.WaitStatus("idle")
		q.Crash() // The next Quay must know whose the panel is.
		if answer := q.Run("send", p.ID, "delegate", "--wait"); !strings.Contains(answer, "the parent has finished") {
			t.Errorf("the answer is %q", answer)
		}
		rig.WantText(t, q.WaitResult("delegate"), "the heron is said")
		if kind != "codex" {
			rig.WantText(t, q.WaitResult("recite heron"), "Saved as")
		}
		waitAnswer(q, p, "the parent has finished")
		if kind == "codex" {
			// Quay knows the child's file by this. The parent's began first, so it is listed first.
			rig.WantText(t, q.Exec("head", "-n1", filesHolding(q, "the heron is said")[1]), `"source":"exec"`)
		}
		restartAfterQuit(q)
		wantMemory(t, q, p, []string{"walrus"}, "walrus")
	})
}

func TestRealClaudeIsFollowedIntoAConversationThatItResumes(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("claude").Serve()
	p := q.Open("claude", "p")
	converse(q, p, "walrus")
	first := strings.TrimSuffix(filepath.Base(filesHolding(q, "the walrus is said")[0]), ".jsonl")
	p.WaitStatus("idle").Submit("/clear")
	q.Wait("the conversation to be cleared", func() bool { return !p.Shows("the walrus is said") })
	converse(q, p, "heron")
	p.WaitStatus("idle").Submit("/resume " + first)
	p.WaitText("the walrus is said")
	converse(q, p, "otter")
	restartAfterQuit(q)
	wantMemory(t, q, p, []string{"walrus", "heron", "otter"}, "walrus", "otter")
}
