package others

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"quay/agents/transcript"
)

// piBookkeeping lists the types of entry that hold no talk.
var piBookkeeping = []string{
	"model_change", "thinking_level_change", "usage", "compaction", "context_edit", "branch_summary", "custom", "custom_message", "label", "session_info",
}

// readPiTalk takes the entries as they were written, and so has every branch of the conversation's tree.
func readPiTalk(talk *transcript.Talk, data []byte) bool {
	var entry struct {
		Type, Cwd string
		Timestamp time.Time
		Message   struct {
			Role    string
			Content json.RawMessage
		}
	}
	if json.Unmarshal(data, &entry) != nil {
		return false
	}
	role := entry.Message.Role
	if talk.Dir = cmp.Or(talk.Dir, entry.Cwd); entry.Type != "message" || role != "user" && role != "assistant" {
		return entry.Type == "session" || entry.Type == "message" || slices.Contains(piBookkeeping, entry.Type)
	}
	type block struct {
		Type, Text, Name string
		Arguments        json.RawMessage
	}
	var blocks []block
	if json.Unmarshal(entry.Message.Content, &blocks) != nil {
		if blocks = []block{{Type: "text"}}; json.Unmarshal(entry.Message.Content, &blocks[0].Text) != nil {
			return false
		}
	}
	var prompt []string
	for _, block := range blocks {
		switch {
		case block.Type == "toolCall" && (block.Name == "edit" || block.Name == "write"):
			var arguments struct{ Path string }
			_ = json.Unmarshal(block.Arguments, &arguments) // Such a call changed nothing.
			talk.Touch(arguments.Path)
		case block.Type != "text":
		case role == "assistant":
			talk.Say(entry.Timestamp, block.Text)
		default:
			prompt = append(prompt, transcript.WithoutAttached(transcript.WithoutAttached(block.Text, "file"), "skill"))
		}
	}
	talk.Ask(entry.Timestamp, prompt...)
	return true
}
