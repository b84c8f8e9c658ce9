package claude

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
)

// storedLine is a line of a conversation's file. Each block of a message of the model's has its own.
type storedLine struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	// These mark what a subagent said, and what Claude Code put in the user's mouth.
	Sidechain bool `json:"isSidechain"`
	Meta      bool `json:"isMeta"`
	Summary   bool `json:"isCompactSummary"`
	Message   struct {
		ID         string     `json:"id"`
		Content    storedText `json:"content"`
		StopReason string     `json:"stop_reason"`
	} `json:"message"`
}

// storedText is a string, or the text blocks of a list.
type storedText string

func (t *storedText) UnmarshalJSON(data []byte) error {
	var blocks []struct{ Text string }
	if json.Unmarshal(data, &blocks) != nil {
		return json.Unmarshal(data, (*string)(t))
	}
	for _, block := range blocks {
		*t += storedText(block.Text)
	}
	return nil
}

// storedAnswer is a status.AnswerReader. A Stop hook is lost with a Quay that dies as it
// reads it, and the user's settings can turn hooks off.
func storedAnswer(conversation []byte, marker string, since time.Time) (string, bool) {
	// unsure is set for a message that was stored before its stop reason came, as the last one can be.
	var asked, unsure bool
	var answer, messageID string
	for data := range bytes.Lines(conversation) {
		var line storedLine
		if json.Unmarshal(data, &line) != nil || line.Sidechain || line.Meta || line.Summary {
			continue
		}
		text := string(line.Message.Content)
		prompts := line.Type == "user" && text != "" && !strings.HasPrefix(text, taskNotification)
		if prompts && asked {
			if unsure && strings.HasPrefix(text, "[Request interrupted") { // An interrupt is stored as a prompt too.
				answer = ""
			}
			break
		} else if prompts {
			asked = line.Timestamp.After(since) && strings.Contains(text, marker)
		} else if asked && line.Type == "assistant" {
			if line.Message.ID != messageID {
				answer, messageID = "", line.Message.ID
			}
			if unsure = line.Message.StopReason == ""; line.Message.StopReason == "end_turn" || unsure && text != "" {
				answer += text
			} else {
				answer = "" // The message goes on to a tool.
			}
		}
	}
	return answer, answer != ""
}
