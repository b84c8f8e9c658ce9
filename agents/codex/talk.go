package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"quay/agents/transcript"
)

// bookkeeping lists the types of entry that hold no talk of their own.
var bookkeeping = []string{"event_msg", "turn_context", "compacted", "world_state", "token_usage_record"}

// notPrompts begin the context that Codex stores as the user's words.
var notPrompts = []string{
	"<environment_context>", "<user_instructions>", "# AGENTS.md instructions", "<turn_aborted>", "<user_shell_command>",
	"<subagent_notification>", "<skill>", "<image", "</image>",
}

func readTalk(talk *transcript.Talk, data []byte) bool {
	// Tools' results are most of a file. No string can hold these bare quotes.
	if bytes.Contains(data[:min(len(data), 200)], []byte(`_call_output",`)) {
		return bytes.HasSuffix(data, []byte("}"))
	}
	var line struct {
		Type      string
		Timestamp time.Time
		Payload   struct {
			Type, Role, Cwd string
			Source, Content json.RawMessage
		}
	}
	if json.Unmarshal(data, &line) != nil {
		return false
	}
	talk.Files = appendPatched(talk.Files, data)
	switch payload := line.Payload; {
	case line.Type == "session_meta":
		talk.Dir = cmp.Or(talk.Dir, payload.Cwd)
		talk.Subagent = talk.Subagent || bytes.Contains(payload.Source, []byte("subagent"))
	case line.Type != "response_item":
		return slices.Contains(bookkeeping, line.Type)
	case payload.Type == "message":
		var parts []struct{ Text string }
		if json.Unmarshal(payload.Content, &parts) != nil {
			return false
		}
		var prompt []string
		for _, part := range parts {
			if payload.Role == "assistant" {
				talk.Say(line.Timestamp, part.Text)
			} else if payload.Role == "user" && !transcript.Opens(part.Text, notPrompts) {
				prompt = append(prompt, part.Text)
			}
		}
		talk.Ask(line.Timestamp, prompt...)
	}
	return true
}
