package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/agents/status"
	"quay/agents/transcript"
)

const (
	claudeAsked = `{"type":"user","timestamp":"2030-01-01T00:00:00Z","message":{"content":"[from a #1] now"}}`
	claudeFirst = `{"type":"assistant","message":{"id":"1","stop_reason":"end_turn","content":[{"type":"text","text":"first"}]}}`
)

func TestClaudesFileGivesOnlyTheMarkedTurnsAnswer(t *testing.T) {
	const (
		asked, first = claudeAsked, claudeFirst
		old          = `{"type":"user","timestamp":"2020-01-01T00:00:00Z","message":{"content":"[from a #1] last year"}}`
		other        = `{"type":"user","timestamp":"2030-01-01T00:00:00Z","message":{"content":"my own words"}}`
		quoted       = `{"type":"user","timestamp":"2030-01-01T00:00:00Z","message":{"content":[{"type":"tool_result","content":"[from a #1] now"}]}}`
		interrupted  = `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}`
		goOn         = `{"type":"user","isMeta":true,"message":{"content":"Stop hook feedback"}}`
		task         = `{"type":"user","message":{"content":"<task-notification>"}}`
		aside        = `{"type":"assistant","message":{"id":"0","stop_reason":"tool_use","content":[{"type":"text","text":"Looking."}]}}`
		thought      = `{"type":"assistant","message":{"id":"1","stop_reason":"end_turn","content":[{"type":"thinking","thinking":"hm"}]}}`
		second       = `{"type":"assistant","message":{"id":"2","stop_reason":"end_turn","content":[{"type":"text","text":"second"}]}}`
		subagent     = `{"type":"assistant","isSidechain":true,"message":{"id":"3","stop_reason":"end_turn","content":"a subagent's"}}`
	)
	for want, files := range map[string][][]string{
		"first":  {{asked, aside, quoted, thought, first, other, second}, {`cut short"}`, asked, first, subagent}},
		"second": {{old, first, asked, second}, {asked, first, goOn, second}, {asked, first, task, second}},
		"":       {{asked, aside}, {asked, interrupted, second}, {other, quoted, first}, {asked, first, goOn, aside}},
	} {
		for _, lines := range files {
			got, found := storedAnswer([]byte(strings.Join(lines, "\n")), "[from a #1]", time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
			if got != want || found != (want != "") {
				t.Errorf("got %q, want %q, from\n%s", got, want, strings.Join(lines, "\n"))
			}
		}
	}
}

// Each Quay numbers its messages from 1, and all share the CLI's folder.
func TestAnAnswerIsNotGuessedFromTwoConversationsWithTheMarker(t *testing.T) {
	store := transcript.Store{Root: t.TempDir(), Pattern: transcript.IDMark + ".jsonl"}
	turn := claudeAsked + "\n" + claudeFirst
	for _, c := range []struct{ name, added, want string }{
		{"its own", turn, "first"},
		{"an unrelated one", strings.NewReplacer("#1", "#2", "first", "other").Replace(turn), "first"},
		{"a fork", turn, "first"},
		{"a rival", strings.Replace(turn, "first", "other", 1), ""},
	} {
		if err := os.WriteFile(filepath.Join(store.Root, c.name+".jsonl"), []byte(c.added), 0o600); err != nil {
			t.Fatal(err)
		}
		got, found := status.StoredAnswer(store, storedAnswer, "[from a #1]", time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
		if got != c.want || found != (c.want != "") {
			t.Errorf("after %s the answer is %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzStoredAnswer(f *testing.F) {
	f.Add(claudeAsked + "\n" + claudeFirst)
	f.Fuzz(func(t *testing.T, file string) {
		if answer, found := storedAnswer([]byte(file), "[from a #1]", time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).AddDate(1, 0, 0)); found {
			t.Errorf("%q answers a prompt that is yet to come", answer)
		}
	})
}

func TestAnAnswerMayBeStoredBeforeItsStopReason(t *testing.T) {
	const (
		asked = `{"type":"user","timestamp":"2027-01-04T06:00:00Z","message":{"content":"#1 go"}}
{"type":"assistant","message":{"id":"a","stop_reason":null,"content":[{"type":"text","text":"Done."}]}}
`
		tool      = `{"type":"assistant","message":{"id":"a","stop_reason":null,"content":[{"type":"tool_use"}]}}`
		interrupt = `{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}`
		next      = `{"type":"user","message":{"content":"more"}}`
	)
	for after, want := range map[string]string{"": "Done.", next: "Done.", tool: "", interrupt: ""} {
		if got, _ := storedAnswer([]byte(asked+after), "#1", time.Time{}); got != want {
			t.Errorf("before %s the answer is %q", after, got)
		}
	}
}
