package e2e

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// holdOutside has a conversation of three turns with a real CLI, with no Quay. The second runs a command, and
// then says that the ledger of that CLI goes in a store.
func holdOutside(q *rig.Quay, kind, store string) {
	q.Model.On("begin here", model.Say("Begun."))
	q.Model.On("pick a store", model.Step{Text: "Looking.", Shell: "echo tool$((40+2))output"}, model.Say("The ledger of "+kind+" goes in "+store+"."))
	q.Model.On("wrap up", model.Say("Wrapped."))
	commands := map[string][2]string{
		"claude":      {"claude -p", "claude -c --allowedTools=Bash -p"},
		"codex":       {"codex exec --skip-git-repo-check", "codex exec --skip-git-repo-check resume --last"},
		"opencode":    {"opencode run", "opencode run -c --auto"},
		rig.OpenCode2: {"opencode run --standalone", "opencode run --standalone -c --auto"},
		"gemini":      {"gemini -p", "gemini -r latest --yolo -p"},
		"pi":          {"pi -p", "pi -c -p"},
		"copilot":     {"copilot -p", "copilot --continue --allow-all-tools -p"},
		"grok":        {"grok -p", "grok -c --always-approve -p"},
	}[kind]
	for i, prompt := range []string{"begin here", "pick a store", "wrap up"} {
		q.Exec("sh", "-c", "NO_PROXY=127.0.0.1 "+commands[min(i, 1)]+" '"+prompt+"' </dev/null")
	}
}

// conversationFolders are where the CLIs keep their conversations, under the home folder.
const conversationFolders = ".claude/projects .codex/sessions .local/share/opencode .gemini/tmp .pi/agent/sessions .copilot/session-state .grok/sessions"

// clisFiles changes if any file in those folders does, or one is added.
func clisFiles(q *rig.Quay) string {
	return q.Exec("sh", "-c", "cd; find "+conversationFolders+" -printf '%p %T@\\n' -type f -exec cksum {} + 2>/dev/null | sort")
}

func threadSaying(q *rig.Quay, word string) (thread string) {
	q.Wait("a search to find "+word, func() bool {
		found, _ := q.Try("memory", "search", word)
		thread, _, _ = strings.Cut(strings.Join(strings.Fields(found), " "), " ")
		return strings.Contains(found, word)
	})
	return thread
}

func TestANewAgentFindsWhatWasSaidOutsideWithEachFullPeer(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real(fullPeers...)
	stores := map[string]string{"claude": "walrusdb", "codex": "otterdb", "opencode": "herondb"}
	for kind, store := range stores {
		holdOutside(q, kind, store)
	}
	rig.WantText(t, q.Serve().Run("memory", "add-history"), "Conversations added: 3. Turns: 9.")
	reader := q.Open("claude", "reader")
	for kind, store := range stores {
		question := "where does the ledger of " + kind + " go"
		q.Model.On("ask about "+kind, model.Call("memory_search", map[string]any{"query": question, "limit": 1}), model.Say("Found "+store))
		reader.WaitStatus("idle").Submit("ask about " + kind)
		rig.WantText(t, q.WaitResult("ask about "+kind), "said in turn 2", store)
		reader.WaitText("Found " + store)
	}
	q.Run("close", reader.ID)
	thread := threadSaying(q, "ledger of opencode")
	converse(q, q.Find(q.Run("memory", "resume", thread)).WaitStatus("idle"), "stork")
	rig.WantText(t, q.WaitPrompt("opencode", "recite stork").Body, "herondb")
}

func TestConversationsAreTakenInResumedAndKeptTurnByTurnThroughACrash(t *testing.T) {
	eachKind(t, append([]string{rig.OpenCode2, "grok"}, rig.RealKinds...), func(t *testing.T, name string) {
		q, kind := rig.New(t).Real(name), strings.Replace(name, rig.OpenCode2, "opencode", 1)
		holdOutside(q, name, "walrusdb")
		outcome := "Conversations added: 1. Turns: 3."
		if kind == "claude" {
			file := filesHolding(q, "Wrapped.")[0]
			q.WriteFile(file, q.Exec("cat", file)+"\n{damaged\n")
			outcome += " Unknown or damaged entries skipped: 1."
			q.Serve() // The others' are taken in with no Quay running.
		}
		before := clisFiles(q)
		for _, want := range []string{outcome, "Conversations added: 0. Turns: 0."} {
			if got := q.Run("memory", "add-history"); got != want {
				t.Errorf("add-history said %q, want %q", got, want)
			}
		}
		if after := clisFiles(q); after != before || before == "" {
			t.Errorf("the CLI's files were\n%s\nand are\n%s", before, after)
		}
		if kind != "claude" {
			q.Serve()
		}
		thread := threadSaying(q, "walrusdb")
		turns := func() string { return q.Run("memory", "read", "--turns", thread) }
		rig.WantText(t, turns(), "Turn 2, the agent:\nLooking.\n\nThe ledger of "+name+" goes in walrusdb.\n\nTurn 3, the user:")
		if strings.Contains(turns(), "42output") {
			t.Errorf("a tool's output is kept:\n%s", turns())
		}

		// A new session can be found while it goes on.
		reader := q.Open(kind, "reader")
		converse := func(p *rig.Panel, word string) {
			q.Model.On("recite "+word, model.Say("the "+word+" is said"))
			q.Run("send", p.ID, "recite "+word)
			p.WaitText("the " + word + " is said")
		}
		converse(reader, "stork")
		q.Wait("its turn to be stored", func() bool {
			return strings.Contains(q.Run("memory", "read", "--turns", threadSaying(q, "stork")), "the stork is said")
		})
		if slices.Contains(fullPeers, kind) {
			q.Model.On("look it up", model.Call("memory_search", rig.MemorySearch{Query: "where does the ledger go"}),
				model.Call("memory_read", map[string]any{"session_id": thread, "turn": 2}), model.Say("Read."))
			reader.WaitStatus("idle").Submit("look it up")
			results := q.WaitRequest("both results", func(r model.Request) bool { return len(r.Results) == 2 }).Results
			rig.WantText(t, results[0], thread, "said in turn 2", "walrusdb")
			rig.WantText(t, results[1], "Turns 1 to 3 of 3", "pick a store", "Wrapped.")
		}
		q.Run("close", reader.ID)

		resumed := q.Find(q.Run("memory", "resume", thread)).WaitText("Wrapped.")
		if again := q.Run("memory", "resume", thread); again != resumed.ID {
			t.Errorf("resuming again gave %s, not %s", again, resumed.ID)
		}
		converse(resumed, "heron")
		rig.WantText(t, q.WaitRequest("the resumed turn", func(r model.Request) bool {
			return strings.Contains(r.Prompt, "recite heron") && len(r.Tools) > 0
		}).Body, "walrusdb")
		q.Wait("the new turn to join the thread", func() bool { return strings.Contains(turns(), "the heron is said") })

		// The power goes in the middle of a turn.
		q.Model.On("ponder the marmot", model.Stall())
		q.Run("send", resumed.ID, "ponder the marmot")
		q.WaitPrompt(kind, "ponder the marmot")
		q.Wait("the CLI to store the prompt", func() bool {
			return q.Exec("sh", "-c", "cd; grep -rlsF --exclude=logs.json --exclude=prompt_history.jsonl 'ponder the marmot' "+conversationFolders+" || true") != ""
		})
		quay, keeper, agent := q.QuayPID(), q.KeeperPID(), resumed.Info().PID
		syscall.Kill(quay, syscall.SIGSTOP)
		q.Kill(keeper)
		syscall.Kill(-agent, syscall.SIGKILL)
		q.Kill(quay)
		q.Serve().Wait("the cut turn to join the thread", func() bool { return strings.Contains(turns(), "ponder the marmot") })
		if strings.Count(turns(), ", the user:") != 5 {
			t.Errorf("the thread has these turns:\n%s", turns())
		}
	})
}

func TestTheMemoryViewAddsHistoryReadsItAndResumesIt(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	const conversation = "18263fed-e626-43c6-ba66-2e1a4fea16e7"
	var lines strings.Builder
	for i, said := range []string{"Plan the ledger.", "Planned.", "Which store?", "The ledger goes in walrusdb.", "Wrap up.", "Wrapped."} {
		fmt.Fprintf(&lines, `{"type":%q,"cwd":%q,"timestamp":"2026-05-01T09:30:0%dZ","message":{"content":%q}}`+"\n", []string{"user", "assistant"}[i%2], q.Project, i, said)
	}
	q.WriteFile(filepath.Join(q.Env["HOME"], ".claude", "projects", "p", conversation+".jsonl"), lines.String())
	w := q.Window()
	w.Key("ctrl+shift+m")
	w.WaitFor("the offer to be taken", func(image.Image) bool {
		if q.Run("memory", "export") != "" {
			return true
		}
		w.Key("ctrl+i") // It does nothing until the conversations have been counted.
		return false
	})
	w.Type("walrusdb")
	w.WaitFor("the match to be lit", func(screen image.Image) bool { return litPixels(screen) > 20 })
	w.Screenshot("memory-conversation")
	w.Key("ctrl+o")
	rig.WantText(t, strings.Join(q.Find("claude").Agent().Launch().Args, " "), "--resume "+conversation)
}
