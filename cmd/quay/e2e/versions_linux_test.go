package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/agents/status"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// listed is what these tests read of `quay list --json`.
type listed struct {
	ID, Status, Reason string
	Usage              status.Usage
	Lacks              []status.Lack
}

func entryOf(q *rig.Quay, panel *rig.Panel) (found listed) {
	var all []listed
	json.Unmarshal([]byte(q.Run("list", "--json")), &all)
	for _, entry := range all {
		if entry.ID == panel.ID {
			found = entry
		}
	}
	return found
}

// eachVersion runs a slow test on each of these CLIs in each set that has it.
func eachVersion(t *testing.T, clis []string, test func(t *testing.T, q *rig.Quay, set rig.Set, kind string)) {
	rig.Slow(t)
	t.Parallel()
	for _, set := range []rig.Set{rig.Old, rig.Pinned, rig.Newest} {
		for _, cli := range clis {
			if set == rig.Old && !slices.Contains([]string{"claude", "codex", "opencode", "pi"}, cli) {
				continue
			}
			t.Run(string(set)+"/"+cli, func(t *testing.T) {
				t.Parallel()
				test(t, rig.New(t).RealFrom(set, cli), set, strings.TrimSuffix(cli, "2"))
			})
		}
	}
}

var everyFullPeer = []string{"claude", "codex", "opencode", rig.OpenCode2}

// TestTheMainJobOnEveryVersion is a day's work with one agent, in short.
func TestTheMainJobOnEveryVersion(t *testing.T) {
	eachVersion(t, everyFullPeer, func(t *testing.T, q *rig.Quay, set rig.Set, kind string) {
		q.StandIns(otherPeer(kind)).Serve()
		first, finish := model.Say("Begun.").Held()
		q.Model.On("the launch prompt", first)
		q.Model.On("consult the peer", model.Send("peer", "is it done?"))
		q.Model.On("is it done?", model.Say("the peer says yes"))
		q.Model.On("think forever", model.Stall())
		q.Model.On("be refused", model.Step{Status: 401})
		q.Model.On("run something", model.Shell("touch ran"), model.Say("It ran."))
		q.Agent(otherPeer(kind), "peer")

		agent := q.Open(kind, "agent", "--prompt=the launch prompt", "--env=CLAUDE_CODE_MAX_RETRIES=0")
		asMessage := kind == "opencode" && set == rig.Old || strings.HasSuffix(t.Name(), rig.OpenCode2)
		q.Wait("the launch prompt to reach the model", func() bool {
			if agent.Info().Status == "idle" && !asMessage {
				t.Fatal("it is idle with its launch prompt pending")
			}
			return turnsAbout(q, "the launch prompt") > 0
		})
		agent.WaitStatus("working")
		finish()
		agent.WaitStatus("idle")

		q.Run("send", "agent", "consult the peer", "--wait")
		waitReply(q, kind, "the peer says yes")
		q.Wait("its usage", func() bool {
			usage := entryOf(q, agent).Usage
			return usage.InputTokens >= 30 && usage.OutputTokens >= 15 && (kind != "claude" || usage.CostUSD > 0)
		})

		agent.WaitStatus("idle").Type("\x1a")
		if reply := q.Run("send", "agent", "after Ctrl+Z", "--wait"); reply != model.Ack {
			t.Errorf("after Ctrl+Z the reply is %q", reply)
		}

		outcome := sendLater(q, "agent", "run something")
		waitDialog(agent.WaitStatus("waiting"), approvalText[kind])
		q.Run("restart")
		agent.WaitStatus("waiting")
		answerInTerminal(t, q, agent)
		<-outcome // The restart may have cut this wait short.
		agent.WaitText("It ran.").WaitStatus("idle")

		outcome = sendLater(q, "agent", "think forever")
		q.WaitPrompt(kind, "think forever")
		agent.WaitStatus("working").Type("\x1b")
		if kind == "opencode" {
			agent.WaitText("again to interrupt").Type("\x1b")
		}
		agent.WaitStatus("idle").Type("\x15")
		rig.WantText(t, <-outcome, "interrupted")

		want := map[string]string{"claude": "401", "codex": "401", "opencode": "mock failure"}[kind]
		if kind == "codex" && set == rig.Old { // which stores no reason
			want = "its terminal says why"
		}
		rig.WantText(t, <-sendLater(q, "agent", "be refused"), "error", want)
		agent.WaitStatus("error")

		q.Run("quit")
		q.Serve()
		q.Run("send", "agent", "after a quit", "--wait")
		rig.WantText(t, q.WaitPrompt(kind, "after a quit").Body, "the launch prompt")
	})
}

// answerInTerminal presses Enter through `quay attach`, as `quay type` may not answer a dialog.
func answerInTerminal(t *testing.T, q *rig.Quay, agent *rig.Panel) {
	t.Helper()
	attached := q.Open("command", "attached", fmt.Sprintf("--command=%s attach %s", q.Binary, agent.ID))
	attached.WaitText("touch ran").Type("\r")
	q.Wait("the command to run", func() bool { return q.Exists("ran") })
	q.Run("close", "attached")
}

func TestListenersOfEveryVersionReceiveAndCount(t *testing.T) {
	eachVersion(t, []string{"pi", "gemini", "grok", "copilot"}, func(t *testing.T, q *rig.Quay, set rig.Set, kind string) {
		q.Serve()
		answer, finish := model.Say("Done.").Held()
		q.Model.On("take a while", answer)
		q.Model.On("run something", model.Shell("touch ran"))
		agent := q.Open(kind, "agent")
		q.Run("send", "agent", "take a while")
		q.WaitPrompt(kind, "take a while")
		signals := kind != "copilot" && set != rig.Old
		if signals {
			agent.WaitStatus("working")
		}
		finish()
		if signals {
			agent.WaitStatus("idle")
		}
		if kind == "pi" || kind == "grok" {
			q.Wait("its tokens", func() bool { return entryOf(q, agent).Usage.Tokens() == 15 })
		}
		q.Run("send", "agent", "run something")
		q.WaitPrompt(kind, "run something")
		if kind == "copilot" {
			waitDialog(agent.WaitStatus("waiting"), approvalText[kind])
			answerInTerminal(t, q, agent)
			agent.WaitStatus("unknown")
		}
	})
}

func TestAUsageLimitOnEveryVersion(t *testing.T) {
	eachVersion(t, []string{"claude", "codex"}, func(t *testing.T, q *rig.Quay, set rig.Set, kind string) {
		if kind == "claude" { // Only a plan has limits, and a key is no plan.
			q.Exec("sed", "-i", "s/ANTHROPIC_API_KEY/CLAUDE_CODE_OAUTH_TOKEN/", q.Bin+"/claude")
		}
		reset := time.Now().Add(time.Hour).Truncate(time.Second)
		q.Model.On("one too many", model.Limited(reset))
		agent := q.Serve().Open(kind, "agent")
		q.Run("send", "agent", "hello", "--wait")
		rig.WantText(t, strings.ToLower(<-sendLater(q, "agent", "one too many")), "error", "limit")
		q.Wait("the limit", func() bool {
			entry := entryOf(q, agent)
			knowsReset := entry.Usage.ResetsAt.Equal(reset) || kind == "claude" && set == rig.Old // which stores it only in words
			return entry.Status == "error" && entry.Usage.LimitReached && knowsReset && strings.HasPrefix(entry.Reason, "Usage limit reached")
		})
	})
}

func TestOpenCodesShareOfContextOnEveryVersion(t *testing.T) {
	eachVersion(t, []string{"opencode", rig.OpenCode2}, func(t *testing.T, q *rig.Quay, _ rig.Set, kind string) {
		// A turn of the mock has 15 tokens.
		q.Exec("sed", "-i", `s/"name":"Mock"/&,"limit":{"context":500,"output":100}/; s/"autoupdate"/"compaction":{"auto":false},&/`, q.Dir+"/.config/opencode/opencode.json")
		agent := q.Serve().Open(kind, "agent")
		q.Run("send", "agent", "hello", "--wait")
		q.Wait("its share of context", func() bool { return entryOf(q, agent).Usage.ContextPercent == 3 })
	})
}

func TestTheUsersOwnStatusLineAndNotifierStillRun(t *testing.T) {
	eachKind(t, []string{"claude", "codex"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind)
		if kind == "codex" {
			q.WriteFile("notifier", "#!/bin/sh\nprintf %s \"$1\" >> "+q.Project+"/notified\n")
			q.Exec("sed", "-i", `1i notify = ["`+q.Project+`/notifier"]`, q.Dir+"/.codex/config.toml")
		}
		// The variable would replace the one in which Quay names its plugin.
		q.Write(".claude/settings.json", `{"permissions":{"defaultMode":"default"},"env":{"CLAUDE_CODE_PLUGIN_DIRS":"/nowhere"},
			"statusLine":{"type":"command","command":"grep -o total_cost_usd | sed 's/^/my own line: /'"}}`)
		agent := q.Serve().Open(kind, "agent")
		q.Run("send", "agent", "hello", "--wait")
		if kind == "codex" {
			q.Wait("the user's notifier", func() bool {
				return q.Exists("notified") && strings.Contains(q.Exec("cat", "notified"), `"input-messages":["[from the user #1] hello`)
			})
			return
		}
		agent.WaitText("my own line: total_cost_usd")
		q.Wait("its cost", func() bool { return entryOf(q, agent).Usage.CostUSD > 0 })
		if lacks := entryOf(q, agent).Lacks; lacks != nil {
			t.Errorf("it lacks %v", lacks)
		}
	})
}

// Each of these takes a signal away.
func TestRealAgentsWithFewerSignals(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	for name, c := range map[string]struct {
		set          rig.Set
		kind, option string
		lack         status.Ability
	}{
		"no report and no title": {rig.Old, "claude", "--env=CLAUDE_CODE_DISABLE_TERMINAL_TITLE=1", ""},
		"no report and no hooks": {rig.Old, "claude", `--flags=--settings={"disableAllHooks":true}`, status.RunsHooks},
		"no hooks":               {rig.Pinned, "claude", `--flags=--settings={"disableAllHooks":true}`, status.RunsHooks},
		"only a notifier":        {rig.Old, "codex", "--flags=-c tui.terminal_title=[]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).RealFrom(c.set, c.kind).Serve()
			q.Model.On("think forever", model.Stall())
			agent := q.Open(c.kind, "agent", c.option)
			if reply := q.Run("send", "agent", "hello", "--wait"); reply != model.Ack {
				t.Errorf("the reply is %q", reply)
			}
			agent.WaitStatus("idle").Submit("think forever")
			q.WaitPrompt(c.kind, "think forever")
			agent.WaitStatus("working").Type("\x1b")
			agent.WaitStatus("idle")
			if c.lack != "" {
				rig.WantText(t, q.Run("doctor"), "Panel agent: "+string(c.lack), "disableAllHooks")
			}
		})
	}
}

func TestRealCodexApprovalsComeToQuayOnceItsHookIsTrusted(t *testing.T) {
	eachVersion(t, []string{"codex"}, func(t *testing.T, q *rig.Quay, _ rig.Set, _ string) {
		q.Model.On("run something", model.Shell("touch ran"))
		w := q.Window(q.Project)
		first := q.Open("codex", "first")
		q.Run("send", "first", "run something first")
		first.WaitText(approvalText["codex"])
		q.Wait("the offer", func() bool { return len(entryOf(q, first).Lacks) == 1 })
		w.Key("alt+1")
		w.Screenshot("codex-offer")
		w.Key("ctrl+shift+p")
		w.Type("Answer this CLI's requests in Quay")
		w.Key("Return")
		rig.WaitConfigHolds(q, "settings.toml", "\ncodex_approvals = true")
		q.Run("close", "first")

		agent := q.Open("codex", "agent").WaitText("Hooks need review").WaitStatus("waiting")
		if strings.Contains(q.Exec("cat", q.Dir+"/.codex/config.toml"), "trusted_hash") {
			t.Fatal("the hook is trusted before the user has said so")
		}
		w.Key("alt+1", "Down")
		agent.WaitText("› 2. Trust")
		w.Key("Return")
		q.Run("send", "agent", "run something second")
		q.WaitPrompt("codex", "run something second")
		denyWithReason(q, w, agent, "run something second")

		q.Run("send", "agent", "run something third")
		q.WaitPrompt("codex", "run something third")
		agent.WaitStatus("waiting")
		w.Key("Return") // This asks for Codex's own dialog, and answers nothing.
		agent.WaitText(approvalText["codex"])
		w.Key("Escape")
		if agent.WaitStatus("idle"); q.Exists("ran") {
			t.Fatal("the command ran unapproved")
		}

		q.Run("send", "agent", "run something fourth")
		q.WaitPrompt("codex", "run something fourth")
		agent.WaitStatus("waiting")
		q.Wait("the command to be allowed", func() bool { w.Key("ctrl+shift+y"); return q.Exists("ran") })
	})
}

func denyWithReason(q *rig.Quay, w *rig.Window, agent *rig.Panel, prompt string) {
	agent.WaitStatus("waiting")
	w.Screenshot("request")
	w.Key("ctrl+alt+shift+x")
	w.Type("use the staging copy")
	w.Screenshot("deny-with-a-reason")
	w.Key("Return")
	q.WaitRequest("with the reason", func(r model.Request) bool {
		return strings.Contains(r.Body, prompt) && strings.Contains(r.LastResult(), "use the staging copy")
	})
	agent.WaitStatus("idle")
}

func TestRealAgentsAreToldWhyTheyWereDenied(t *testing.T) {
	eachKind(t, []string{"opencode", rig.OpenCode2, "claude"}, func(t *testing.T, cli string) {
		rig.Slow(t)
		q, kind := rig.New(t).Real(cli), strings.TrimSuffix(cli, "2")
		q.Model.On("run something", model.Shell("touch ran"))
		w := q.Window(q.Project)
		agent := q.Open(kind, "agent")
		q.Run("send", "agent", "run something")
		waitDialog(agent, approvalText[kind])
		w.Key("alt+1")
		denyWithReason(q, w, agent, "run something")
	})
}
