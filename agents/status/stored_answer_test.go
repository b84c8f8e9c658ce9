package status

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/agents/transcript"
)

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
		got, found := StoredAnswer(store, ClaudeAnswer, "[from a #1]", time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
		if got != c.want || found != (c.want != "") {
			t.Errorf("after %s the answer is %q, want %q", c.name, got, c.want)
		}
	}
}
