package status

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"quay/agents/transcript"
)

// rolloutTail is how much of a rollout's end is searched for a turn.
const rolloutTail = 32 << 20

// CodexRolloutAnswer finds the answer to the prompt that holds marker in the
// conversation files under Codex's home that changed since the given time.
//
// Codex passes notify every prompt of the thread in one argument, so notify
// stops for good once they outgrow the system's limit. The files go on.
func CodexRolloutAnswer(codexHome, marker string, since time.Time) (string, bool) {
	// File times are coarser than the clock.
	since = since.Add(-2 * time.Second)
	sessions := filepath.Join(codexHome, "sessions")
	var answer string
	var found bool
	_ = filepath.WalkDir(sessions, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".jsonl") {
			return nil //nolint:nilerr // An unreadable folder must not hide the others.
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(since) {
			if answer, found = answerInRollout(readTail(path, info.Size()), marker, since); found {
				return filepath.SkipAll
			}
		}
		return nil
	})
	return answer, found
}

func readTail(path string, size int64) []byte {
	return transcript.Read(path, size-rolloutTail, rolloutTail)
}

type rolloutLine struct {
	Timestamp time.Time `json:"timestamp"`
	Payload   struct {
		Type        string                  `json:"type"`
		Role        string                  `json:"role"`
		Content     []struct{ Text string } `json:"content"`
		LastMessage string                  `json:"last_agent_message"`
		Source      json.RawMessage         `json:"source"`
	} `json:"payload"`
}

func answerInRollout(rollout []byte, marker string, since time.Time) (string, bool) {
	asked := false
	for text := range bytes.Lines(rollout) {
		var line rolloutLine
		if json.Unmarshal(text, &line) != nil {
			continue
		}
		payload := line.Payload
		switch {
		case bytes.Contains(payload.Source, []byte("subagent")):
			// A forked subagent's file repeats its parent's prompts.
			return "", false
		case payload.Role == "user" && line.Timestamp.After(since):
			for _, part := range payload.Content {
				asked = asked || strings.Contains(part.Text, marker)
			}
		case asked && payload.Type == "task_complete":
			return payload.LastMessage, true
		case payload.Type == "turn_aborted":
			asked = false
		}
	}
	return "", false
}
