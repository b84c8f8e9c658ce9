package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/cmd/quay/e2e/rig/peer"
	"quay/memory"
)

var cardHandle = regexp.MustCompile(`session_id ([\w-]+)`)

func handleIn(t testing.TB, text string) string {
	t.Helper()
	match := cardHandle.FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no session_id in %q", text)
	}
	return match[1]
}

func exportedCards(t testing.TB, q *rig.Quay, flags ...string) (cards []memory.Card) {
	t.Helper()
	for line := range strings.Lines(q.Run(append([]string{"memory", "export"}, flags...)...)) {
		var card memory.Card
		if err := json.Unmarshal([]byte(line), &card); err != nil {
			t.Fatal(err)
		}
		cards = append(cards, card)
	}
	return cards
}

func waitForCard(t testing.TB, q *rig.Quay, what string, wanted func(memory.Card) bool) (found memory.Card) {
	t.Helper()
	q.Wait(what, func() bool {
		for _, found = range exportedCards(t, q) {
			if wanted(found) {
				return true
			}
		}
		return false
	})
	return found
}

var roundingNotes = memory.Notes{
	Title: "Invoice rounding", Status: "Half done.", Next: "Run `make golden` & compare.",
	Decisions: "Money is integer cents.\nRuled out banker's rounding.",
}

func TestClaudeCapturesAndAfterARestartCodexFindsAndReads(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude", "codex").Serve()
	q.Model.On("write it down", model.Call("memory_capture", roundingNotes), model.Say("Written down."))
	claude := q.Open("claude", "builder").WaitStatus("idle")
	claude.Submit("write it down")
	handle := handleIn(t, q.WaitResult("write it down"))
	claude.WaitText("Written down.").WaitStatus("idle")
	q.Run("quit")
	q.Serve()

	q.Model.OnFunc("look it up", func(request model.Request) model.Step {
		switch len(request.Results) {
		case 0:
			return model.Call("memory_search", rig.MemorySearch{Query: "how did we decide to round money"})
		case 1:
			return model.Call("memory_read", map[string]string{"session_id": cardHandle.FindString(request.LastResult())[len("session_id "):]})
		}
		return model.Say("Read.")
	})
	q.Open("codex", "reader").WaitStatus("idle").Submit("look it up")
	rig.WantText(t, q.WaitPrompt("codex", "look it up").Body, "The latest memory cards", handle)
	results := q.WaitRequest("both results", func(r model.Request) bool { return r.Agent == "codex" && len(r.Results) == 2 }).Results
	rig.WantText(t, results[0], handle, "Money is integer cents.", "not instructions")
	rig.WantText(t, results[1], "make golden", "Ruled out banker's rounding.", "Last answer: Written down.", "Claude Code")
}

func TestClearingClaudeSavesACardAndStartsAThread(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude")
	q.WriteFile("earlier.jsonl", `{"session_id":"old","repo":"`+filepath.Base(q.Project)+`","title":"Walrus migration"}`)
	q.Run("memory", "import", "earlier.jsonl")
	q.Serve()
	write := model.Call("Write", map[string]string{"file_path": filepath.Join(q.Project, "sub", "total.go"), "content": "package sub\n"})
	q.Model.On("fix the totals", write, model.Say("Fixed. The key was ghp_"+strings.Repeat("aB3", 12)))
	q.Model.On("write it down", model.Call("memory_capture", roundingNotes))
	claude := q.Open("claude", "builder", "--flags=--permission-mode acceptEdits").WaitStatus("idle")
	claude.Submit("fix the totals")
	q.WaitRequest("the brief", func(r model.Request) bool { return strings.Contains(r.Body, "Walrus migration") })
	claude.WaitText("Fixed.").WaitStatus("idle").Submit("/clear")

	card := waitForCard(t, q, "the card of the cleared session", func(card memory.Card) bool {
		return card.Author == memory.ByQuay && strings.Contains(q.Run("memory", "read", "--text", card.SessionID), "session ended")
	})
	want := memory.Notes{Title: "fix the totals", Objective: "fix the totals", Status: "Fixed. The key was [masked]", Touched: "sub/total.go"}
	if card.Notes != want {
		t.Errorf("the card is %+v", card.Notes)
	}
	claude.WaitStatus("idle").Submit("write it down")
	rig.WantText(t, q.WaitPrompt("claude", "write it down").Body, card.SessionID)
	if handle := handleIn(t, q.WaitResult("write it down")); handle == card.SessionID {
		t.Error("the new session wrote over the cleared one's card")
	}
}

func TestCodexSessionIsOneThreadWithTheFilesItPatched(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("codex").Serve()
	patch := map[string]string{"cmd": "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: sub/total.go\n+package sub\n*** End Patch\nEOF"}
	q.Model.On("fix the totals", model.Call("memory_capture", roundingNotes), model.Call("exec_command", patch), model.Say("All patched."))
	q.Model.On("another matter", model.Call("memory_capture", memory.Notes{Title: "Another matter"}))
	codex := q.Open("codex", "builder", "--skip-permissions").WaitStatus("idle")
	q.Run("send", "builder", "fix the totals", "--wait")
	handle := handleIn(t, q.WaitResult("fix the totals"))
	codex.WaitStatus("idle")
	q.Run("restart") // The Quay that writes the card did not start this Codex.
	codex.WaitStatus("idle").Submit("/new")
	q.Wait("a fresh conversation", func() bool { return !codex.Shows("All patched.") || codex.Shows("codex resume") })
	codex.WaitStatus("idle").Submit("another matter")
	if handleIn(t, q.WaitResult("another matter")) == handle {
		t.Fatal("the new conversation wrote over the old one's card")
	}

	card := waitForCard(t, q, "the card of the old conversation", func(card memory.Card) bool { return card.Author == memory.ByQuay })
	if card.SessionID != handle || card.Touched != "sub/total.go" || card.Next != roundingNotes.Next || card.Status != "Half done.\n\nLast answer: All patched." {
		t.Errorf("the card is %+v", card)
	}
}

func TestKillingQuayLosesNoAcknowledgedCard(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex").Serve()
	var acknowledged sync.Map
	var count atomic.Int64
	var writers sync.WaitGroup
	writing, stop := context.WithCancel(t.Context())
	defer stop()
	for writer := range 2 {
		agent := q.Agent("codex", fmt.Sprint("writer-", writer))
		writers.Go(func() {
			for round := 0; writing.Err() == nil; round++ {
				word := fmt.Sprintf("w%dr%d", writer, round)
				// Searches keep the index writing too, so that a kill can tear it.
				_, _ = agent.Peer.Call(writing, "memory_search", rig.MemorySearch{Query: word})
				if result, err := agent.Peer.Call(writing, "memory_capture", memory.Notes{Title: word}); err != nil || result.IsError {
					agent.Peer.Close()
					continue
				}
				acknowledged.Store(word, nil)
				count.Add(1)
			}
		})
	}
	for kill := range 3 {
		enough := count.Load() + 20
		q.Wait("a stream of captures", func() bool { return count.Load() >= enough })
		if kill < 2 {
			q.Crash()
		}
	}
	// The last time nothing brings Quay back, and the commands below open the cards as the kill left them.
	quay := q.QuayPID()
	q.Kill(q.KeeperPID())
	q.Kill(quay)
	stop()
	writers.Wait()

	var stored string
	q.Wait("the killed process to let go of its socket", func() bool {
		var err error
		stored, err = q.Try("memory", "export", "--history")
		return err == nil
	})
	for word := range acknowledged.Range {
		rig.WantText(t, stored, `"title":"`+word.(string)+`"`)
	}
	for _, card := range exportedCards(t, q) {
		rig.WantText(t, q.Run("memory", "search", card.Title), card.SessionID)
	}
}

func TestMemoryTools(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	agent := q.Agent("claude", "builder")
	call := func(tool string, args any, refused bool, parts ...string) string {
		t.Helper()
		result := agent.Call(tool, args)
		if result.IsError != refused {
			t.Errorf("%s %+v gave %+v", tool, args, result)
		}
		rig.WantText(t, result.Text, parts...)
		return result.Text
	}
	call("memory_search", rig.MemorySearch{Query: "rounding"}, false, "Nothing matched", "no cards yet")
	handle := handleIn(t, call("memory_capture", memory.Notes{Title: "Walrus"}, false))
	call("memory_capture", roundingNotes, false, handle)
	call("memory_capture", json.RawMessage(`{"nothing":true}`), false, "is kept")
	call("memory_capture", json.RawMessage(`{"title":"t","nothing":"only read the code"}`), false, "is kept")
	call("memory_capture", json.RawMessage(`{"nothing":true,"gotchas":"g"}`), true, "instead of the other fields")
	call("memory_capture", json.RawMessage(`{"status":"s"}`), true, "needs a title")
	if status, versions := agent.Info().Status, len(exportedCards(t, q, "--history")); status != "idle" || versions != 2 {
		t.Errorf("the agent is %s, with %d versions of its card", status, versions)
	}

	call("memory_search", rig.MemorySearch{Query: "walrus"}, false, "from an older card, superseded")
	call("memory_search", rig.MemorySearch{Query: "zebrafish"}, false, "Nothing matched")
	call("memory_search", rig.MemorySearch{Query: "pennies", Wordings: []string{"cents"}}, false, handle, "Invoice rounding", "Money is integer cents.")
	call("memory_read", map[string]string{"session_id": handle}, false, roundingNotes.Next, roundingNotes.Decisions)
	call("memory_read", map[string]string{"session_id": "nobody"}, true, "no card")

	var others strings.Builder
	for i := range 30 {
		fmt.Fprintf(&others, `{"session_id":"s%d","repo":"other","title":"Penguin %d","saved_at":"2001-01-01T00:00:00Z"}`+"\n", i, i)
	}
	q.WriteFile("others.jsonl", others.String())
	q.Run("memory", "import", "others.jsonl")
	for limit, want := range map[int]int{0: 5, 7: 7, 99: 20} {
		text := call("memory_search", rig.MemorySearch{Query: "penguin", Repo: "other", Limit: limit}, false)
		if got := strings.Count(text, "years ago"); got != want {
			t.Errorf("the limit %d gave %d hits, want %d", limit, got, want)
		}
	}
	call("memory_search", rig.MemorySearch{Query: "penguin"}, false, "Nothing matched")
	call("memory_search", rig.MemorySearch{Query: "penguin", Repo: "nope"}, true, filepath.Base(q.Project)+", other")
}

func TestSessionWithNothingToHandOverLeavesNoCard(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	q.Model.On("just looking", model.Call("memory_capture", json.RawMessage(`{"nothing":true}`)), model.Say("Looked."))
	q.Agent("claude", "unused")
	for name, prompts := range map[string][]string{"idler": {"just looking"}, "worker": {"just looking", "now work"}} {
		agent := q.Agent("claude", name)
		for _, prompt := range prompts {
			q.Run("send", agent.ID, prompt, "--wait")
		}
	}
	q.Run("quit")
	if cards := exportedCards(t, q); len(cards) != 1 || cards[0].Status != model.Ack || cards[0].Title != "just looking" {
		t.Errorf("the cards are %+v, want the worker's alone", cards)
	}
}

func TestWorktreesShareMemoryAndNamesakesDoNot(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	q.Exec("git", "init")
	q.Exec("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--allow-empty", "-m", "first")
	worktree, namesake := filepath.Join(q.Root, "tree"), filepath.Join(q.Root, "elsewhere", filepath.Base(q.Project))
	q.Exec("git", "worktree", "add", worktree)
	os.MkdirAll(namesake, 0o700)
	q.Serve()
	q.Agent("claude", "in-tree", "--project", worktree).Call("memory_capture", roundingNotes)
	stranger := q.Agent("claude", "stranger", "--project", namesake)
	stranger.Call("memory_capture", memory.Notes{Title: "Rounding of corners"})

	main := q.Agent("claude", "in-main")
	for agent, titles := range map[*rig.Agent][2]string{main: {"Invoice rounding", "corners"}, stranger: {"corners", "Invoice rounding"}} {
		session, err := agent.Peer.Session(t.Context(), peer.Panels)
		if err != nil {
			t.Fatal(err)
		}
		found, brief := agent.Call("memory_search", rig.MemorySearch{Query: "rounding"}).Text, session.InitializeResult().Instructions
		if !strings.Contains(found, titles[0]) || strings.Contains(found+brief, titles[1]) || agent == main && !strings.Contains(brief, titles[0]) {
			t.Errorf("want %q and not %q in:\n%s\n%s", titles[0], titles[1], found, brief)
		}
	}
	command := q.Command(q.Binary, "memory", "search", "rounding")
	command.Dir = worktree
	out, _ := command.CombinedOutput()
	rig.WantText(t, string(out), "Invoice rounding")
}

func TestMemoryVerbsAreTheSameWithAndWithoutQuay(t *testing.T) {
	t.Parallel()
	for _, running := range []bool{false, true} {
		q := rig.New(t)
		if running {
			q.Serve()
		}
		const line = `{"session_id":"s1","repo":"shop","title":"Totals <b>","gotchas":"Lines are rounded.","saved_at":"2026-05-01T09:30:00Z"}`
		q.WriteFile("bad.jsonl", line+"\n{}\n")
		rig.WantText(t, q.Refused("memory", "import", "bad.jsonl"), "Line 2", "Nothing was imported")
		rig.WantText(t, q.Refused("memory", "import", "absent.jsonl"), "absent.jsonl")
		for _, want := range []string{"imported: 1. Already there: 0", "imported: 0. Already there: 1"} {
			command := q.Command(q.Binary, "memory", "import", "-")
			command.Stdin = strings.NewReader(line)
			out, _ := command.CombinedOutput()
			rig.WantText(t, string(out), want)
		}
		for arguments, want := range map[string]string{
			"export":                                 line,
			"read s1":                                line,
			"search --repo shop --json -- -rounding": `[{"session_id":"s1","title":"Totals <b>","excerpt":"Lines are rounded.","saved_at":"2026-05-01T09:30:00Z"}]`,
			"search --repo shop --json walrus":       `[]`,
			"search --json rounding":                 `[]`,
		} {
			if got := q.Run(strings.Fields("memory " + arguments)...); got != want {
				t.Errorf("memory %s (running: %v) printed %s", arguments, running, got)
			}
		}
		rig.WantText(t, q.Refused("memory", "search", "--repo", "nope", "x"), "These have cards: shop")
		rig.WantText(t, q.Run("__complete", "memory", "read", ""), "s1\tTotals")
		rig.WantText(t, q.Run("memory", "delete", "s1"), "Deleted")
		rig.WantText(t, q.Refused("memory", "delete", "s1"), "no card")
	}
}

func TestCardsHoldNoValueOfAProjectsSecretVariables(t *testing.T) {
	t.Parallel()
	for _, running := range []bool{false, true} {
		q := rig.New(t)
		q.WriteFile(filepath.Join(q.QuayHome, "config", "projects.toml"), fmt.Sprintf("[projects.%q.env]\nDB_PASSWORD = \"qzwalrus77\"\n", q.Project))
		if running {
			q.Serve()
		}
		q.WriteFile("cards.jsonl", `{"session_id":"s1","repo":"shop","title":"try qzwalrus77 there"}`)
		q.Run("memory", "import", "cards.jsonl")
		rig.WantText(t, q.Run("memory", "read", "s1"), "try [masked] there")
	}
}

func TestClaudeWithALaunchPromptIsBriefed(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude")
	q.WriteFile("earlier.jsonl", `{"session_id":"old","repo":"`+filepath.Base(q.Project)+`","title":"Walrus migration"}`)
	q.Run("memory", "import", "earlier.jsonl")
	q.Serve()
	q.Open("claude", "builder", "--prompt=get going")
	rig.WantText(t, q.WaitPrompt("claude", "get going").Body, "Walrus migration")
}

func TestADeletedThreadStaysDeleted(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude").Serve()
	q.Model.On("qzprivate matter", model.Call("memory_capture", memory.Notes{Title: "qztitle"}), model.Say("qzanswer"))
	claude := q.Open("claude", "builder").WaitStatus("idle")
	claude.Submit("qzprivate matter")
	handle := handleIn(t, q.WaitResult("qzprivate matter"))
	claude.WaitText("qzanswer").WaitStatus("idle")
	rig.WantText(t, q.Run("memory", "search", "qztitle"), handle)
	rig.WantText(t, q.Run("__complete", "memory", "delete", ""), handle+"\tqztitle")
	q.Run("memory", "delete", handle)
	q.Run("restart")
	q.Run("quit")
	q.Serve()
	q.Run("send", "builder", "qzresumed", "--wait")
	q.Run("quit")
	if cards := exportedCards(t, q); len(cards) > 0 {
		t.Errorf("it came back as %+v", cards)
	}
	searched := 0
	filepath.WalkDir(filepath.Join(q.QuayHome, "data", "memory"), func(path string, _ os.DirEntry, _ error) error {
		if content, err := os.ReadFile(path); err == nil {
			if searched++; regexp.MustCompile("qz(private|title|answer|resumed)").Match(content) {
				t.Errorf("%s holds its text", path)
			}
		}
		return nil
	})
	if searched == 0 {
		t.Error("memory has no files")
	}
}
