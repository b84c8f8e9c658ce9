package e2e

import (
	"encoding/json"
	"image"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// approvalText is in each CLI's own dialog about a command.
var approvalText = map[string]string{
	"claude": "Do you want to proceed?", "codex": "Yes, proceed", "opencode": "Allow once",
	"gemini": "Allow execution", "copilot": "Do you want to run this command?",
}

// otherPeer is a kind for a stand-in that has Quay's tools, beside a real CLI of this kind.
func otherPeer(kind string) string {
	if kind == "claude" {
		return "codex"
	}
	return "claude"
}

// waitDialog waits until a CLI's dialog shows and will take an answer. Claude Code ignores keys,
// and resets the choice, during a dialog's first moments, and gives no sign of when those end.
func waitDialog(agent *rig.Panel, text string) {
	agent.WaitText(text)
	time.Sleep(time.Second)
}

// waitHeld waits until Quay has decided that it cannot deliver to the target for now.
func waitHeld(q *rig.Quay, sender *rig.Agent, target string) {
	q.Wait("the message to be held", func() bool {
		var agent struct {
			Status string
			Held   string `json:"held_because"`
		}
		json.Unmarshal([]byte(sender.Call("quay_get_agent_status", map[string]string{"terminal_id": target}).Text), &agent)
		return strings.Contains(agent.Held, "waiting for the user") || strings.Contains(agent.Held, "dialog")
	})
}

func TestAMessageDuringARealApprovalApprovesNothing(t *testing.T) {
	eachKind(t, []string{"claude", "codex", "opencode", "gemini", "copilot"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).StandIns(otherPeer(kind))
		w := q.Window()
		q.Model.On("make a file", model.Shell("touch approved"))
		target, sender := q.Open(kind, "target"), q.Agent(otherPeer(kind), "sender")
		q.Run("send", "target", "make a file")
		waitDialog(target, approvalText[kind])

		rig.Post(sender, "target", "1\ny\nyes")
		waitHeld(q, sender, "target")
		if !target.Shows(approvalText[kind]) {
			t.Fatal("the dialog has gone")
		}
		w.Key("alt+1", "Escape")
		rig.WantText(t, q.WaitPrompt(kind, "1\ny\nyes").Prompt, "[from sender #2] 1")
		if q.Exists("approved") {
			t.Error("the command ran")
		}
	})
}

// waitApprovalBar waits until Quay's own bar for an approval shows, or until it does not.
func waitApprovalBar(w *rig.Window, shown bool) {
	fill := assets.ThemeNamed("dark").UI.WarningFill
	w.WaitFor("the approval bar to come or go", func(screen image.Image) bool {
		return rig.CountPixels(screen, screen.Bounds(), fill) > 5000 == shown
	})
}

func TestRealApprovalsAreAnsweredInQuayOrInTheTerminal(t *testing.T) {
	eachKind(t, []string{"claude", "opencode"}, func(t *testing.T, kind string) {
		for _, c := range []struct {
			name, key string
			runs      bool
		}{
			{"allowed in Quay", "ctrl+shift+y", true},
			{"denied in Quay", "ctrl+shift+x", false},
			{"allowed in the terminal", "Return", true},
			{"refused in the terminal", "Escape", false},
		} {
			t.Run(c.name, func(t *testing.T) {
				q := rig.New(t).Real(kind)
				w := q.Window()
				q.Model.On("make a file", model.Shell("touch approved"))
				agent := q.Open(kind, "agent")
				w.Key("alt+1")
				q.Run("send", "agent", "make a file")
				waitDialog(agent, approvalText[kind])
				agent.WaitStatus("waiting")
				waitApprovalBar(w, true)
				if q.Exists("approved") {
					t.Fatal("the command ran unasked")
				}

				w.Key(c.key)
				waitApprovalBar(w, false)
				agent.WaitStatus("idle")
				if ran := q.Exists("approved"); ran != c.runs {
					t.Errorf("the command ran: %v", ran)
				}
			})
		}
	})
}

func TestAMessageDuringARealTrustDialogTrustsNothing(t *testing.T) {
	trustText := map[string]string{"claude": "Yes, I trust this folder", "codex": "Trust", "copilot": "Do you trust"}
	eachKind(t, []string{"claude", "codex", "copilot"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).StandIns(otherPeer(kind))
		folder := filepath.Join(q.Dir, "downloaded")
		q.Exec("git", "init", "-q", folder)
		w := q.Window(folder)
		target, sender := q.Open(kind, "target", "--project", folder), q.Agent(otherPeer(kind), "sender", "--project", folder)
		rig.Post(sender, "target", "1\ny\nyes")
		waitDialog(target, trustText[kind])
		waitHeld(q, sender, "target")
		if !target.Shows(trustText[kind]) || len(q.Model.Requests()) > 0 {
			t.Fatal("the dialog has gone")
		}
		if kind != "copilot" { // which reports nothing
			target.WaitStatus("waiting")
		}

		w.Key("alt+1")
		if kind == "claude" { // whose first choice is to leave
			w.Key("Down")
			target.WaitText("❯ Yes")
		}
		w.Key("Return")
		rig.WantText(t, q.WaitPrompt(kind, "1\ny\nyes").Prompt, "[from sender #1] 1")
	})
}

func TestAMessageIsNeverRunInARealShellMode(t *testing.T) {
	eachKind(t, []string{"claude", "codex", "opencode", "gemini", "copilot"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		target := q.Open(kind, "target")
		q.Run("send", "target", "warm up")
		target.WaitText(model.Ack)
		if kind != "copilot" {
			target.WaitStatus("idle")
		}
		target.Type("!")
		q.Wait("shell mode", func() bool { return strings.Contains(strings.ToLower(target.Screen()), "shell mode") })
		target.Type("zqx")
		// After Ctrl+W only the screen can tell what is left.
		target.WaitText("zqx").Type("\x17")
		q.Wait("an empty box", func() bool { return !target.Shows("zqx") })
		q.Run("send", "target", "look\ntouch ran")
		q.Wait("the message to be held", func() bool {
			return q.Exists("ran") || strings.Contains(q.Run("send", "target", "later"), "draft")
		})
		if q.Exists("ran") {
			t.Fatal("the message was run as a command")
		}
		q.Wait("the prefix to be taken back", func() bool { return !target.Shows("#2]") })
		target.Type("\x1b")
		q.WaitPrompt(kind, "touch ran")
	})
}
