package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

func TestConversationsHeldOutsideAreTakenInFoundAndResumed(t *testing.T) {
	eachKind(t, []string{"claude", "codex"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind)
		q.Model.On("begin here", model.Say("Begun."))
		q.Model.On("pick a store", model.Say("The ledger goes in walrusdb."))
		q.Model.On("wrap up", model.Say("Wrapped."))
		commands := map[string][2]string{
			"claude": {"claude -p", "claude -c -p"},
			"codex":  {"codex exec --skip-git-repo-check", "codex exec --skip-git-repo-check resume --last"},
		}[kind]
		for i, prompt := range []string{"begin here", "pick a store", "wrap up"} {
			q.Exec("sh", "-c", commands[min(i, 1)]+" '"+prompt+"' </dev/null")
		}
		file := filesHolding(q, "Wrapped.")[0]
		written := q.Exec("cat", file) + "\n{damaged\n"
		q.WriteFile(file, written)
		if kind == "claude" {
			q.Serve() // Codex's are taken in with no Quay running.
		}
		rig.WantText(t, q.Run("memory", "add-history"), "Conversations added: 1. Turns: 3. Unknown or damaged entries skipped: 1.")
		rig.WantText(t, q.Run("memory", "add-history"), "Conversations added: 0. Turns: 0.")
		if now, _ := os.ReadFile(file); string(now) != written {
			t.Error("the CLI's file has changed")
		}
		if kind != "claude" {
			q.Serve()
		}

		thread := strings.Fields(q.Run("memory", "search", "ledger"))[0]
		q.Model.On("look it up", model.Call("memory_search", rig.MemorySearch{Query: "where does the ledger go"}),
			model.Call("memory_read", map[string]any{"session_id": thread, "turn": 2}), model.Say("Read."))
		q.Open(kind, "reader").WaitStatus("idle").Submit("look it up")
		results := q.WaitRequest("both results", func(r model.Request) bool { return len(r.Results) == 2 }).Results
		rig.WantText(t, results[0], thread, "said in turn 2", "walrusdb")
		rig.WantText(t, results[1], "Turns 1 to 3 of 3", "pick a store", "Wrapped.")

		resumed := q.Find(q.Run("memory", "resume", thread)).WaitStatus("idle")
		if again := q.Run("memory", "resume", thread); again != resumed.ID {
			t.Errorf("resuming again gave %s, not %s", again, resumed.ID)
		}
		converse(q, resumed, "heron")
		rig.WantText(t, q.WaitPrompt(kind, "recite heron").Body, "walrusdb")
		resumed.WaitStatus("idle")
		q.Run("close", resumed.ID)
		q.Wait("the new turn to join the thread", func() bool { return strings.Contains(q.Run("memory", "read", "--turns", thread), "the heron is said") })
		if turns := q.Run("memory", "read", "--turns", thread); strings.Count(turns, ", the user:") != 4 {
			t.Errorf("the thread has these turns:\n%s", turns)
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
