package codex

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
	"quay/agents/transcript"
)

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

// storedAnswer is a status.AnswerReader.
//
// Codex passes notify every prompt of the thread in one argument, so notify
// stops for good once they outgrow the system's limit. The files go on.
func storedAnswer(rollout []byte, marker string, since time.Time) (string, bool) {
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

// storedFiles lists the files that a Codex thread has patched, from its
// conversation file. Codex's notify call does not name them.
func storedFiles(store transcript.Store, threadID string) (files []string) {
	if threadID == "" {
		return nil
	}
	// The folders are the year, month and day on which the thread began.
	paths, _ := fs.Glob(os.DirFS(store.Root), "sessions/*/*/*/rollout-*-"+threadID+".jsonl")
	for _, path := range paths {
		path = filepath.Join(store.Root, path)
		if info, err := os.Stat(path); err == nil {
			files = appendPatched(files, transcript.Read(path, info.Size()-status.SearchedTail, status.SearchedTail))
		}
	}
	return files[:min(len(files), status.MaxSessionFiles)]
}

func appendPatched(files []string, rollout []byte) []string {
	for text := range bytes.Lines(rollout) {
		var line struct {
			Payload struct {
				Item struct {
					Type, Status string
					Changes      map[string]struct{}
				}
			}
		}
		if !bytes.Contains(text, []byte(`"FileChange"`)) || json.Unmarshal(text, &line) != nil {
			continue
		}
		if item := line.Payload.Item; item.Type == "FileChange" && item.Status == "completed" {
			for _, file := range slices.Sorted(maps.Keys(item.Changes)) {
				if !slices.Contains(files, file) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}
