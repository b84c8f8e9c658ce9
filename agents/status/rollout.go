package status

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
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

// CodexAnswer is an AnswerReader.
//
// Codex passes notify every prompt of the thread in one argument, so notify
// stops for good once they outgrow the system's limit. The files go on.
func CodexAnswer(rollout []byte, marker string, since time.Time) (string, bool) {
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
