package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

func TestAnotherGeminiDoesNotDeleteAResumedConversation(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	q := rig.New(t).Real("gemini").Serve()
	words := []string{"walrus", "heron"}
	first := q.Open("gemini", "first")
	converse(q, first, "walrus")
	q.Run("quit")

	// It began long ago.
	files, _ := filepath.Glob(filepath.Join(q.Dir, ".gemini/tmp/*/chats/session-*.jsonl"))
	workspace := filepath.Join(q.QuayHome, "data", "workspace.json")
	saved, err := os.ReadFile(workspace)
	if err != nil || len(files) != 1 {
		t.Fatalf("Gemini stored %q: %v", files, err)
	}
	name := filepath.Base(files[0])
	older := "session-2020-01-01T00-00" + name[strings.LastIndex(name, "-"):]
	q.Exec("mv", files[0], filepath.Join(filepath.Dir(files[0]), older))
	q.WriteFile(workspace, strings.ReplaceAll(string(saved), name, older))

	q.Serve()
	wantMemory(t, q, first, words, "walrus")
	converse(q, q.Open("gemini", "second"), "heron")
	restartAfterQuit(q)
	wantMemory(t, q, first, words, "walrus")
}
