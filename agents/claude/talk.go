package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"quay/agents/transcript"
)

// bookkeeping lists the types of entry that hold no talk.
var bookkeeping = []string{
	"summary", "system", "attachment", "progress", "queue-operation", "file-history-snapshot", "file-history-delta", "last-prompt",
	"mode", "permission-mode", "custom-title", "ai-title", "agent-name", "agent-color", "agent-setting", "tag", "pr-link",
	"api-request", "api-request-route", "api-request-shape", "api-request-blob", "atis-latch", "cost-state", "tools-used",
	"memory-mode", "bridge-session", "fork-context-ref",
}

// notPrompts begin what Claude Code stores as the user's words: its own notices, and the output of local commands.
var notPrompts = []string{
	taskNotification, "[Request interrupted", "<command-name>", "<local-command-", "<bash-", "<system-reminder>", "<ide_",
}

var editTools = []string{"Edit", "MultiEdit", "Write", "NotebookEdit"}

type talkBlock struct {
	Type, Text, Name string
	Input            json.RawMessage
}

// talkBlocks is a list of blocks, or a string that stands for one block of text.
type talkBlocks []talkBlock

func (b *talkBlocks) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]talkBlock)(b))
	}
	*b = talkBlocks{{Type: "text"}}
	return json.Unmarshal(data, &(*b)[0].Text)
}

func readTalk(talk *transcript.Talk, data []byte) bool {
	// Tools' results are most of a file. No string can hold these bare quotes.
	if bytes.Contains(data, []byte(`"type":"tool_result"`)) {
		return bytes.HasSuffix(data, []byte("}"))
	}
	var line struct {
		Type, Cwd                                                string
		Timestamp                                                time.Time
		IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
		Message                                                  struct{ Content talkBlocks }
		Attachment                                               struct {
			Type, CommandMode string
			IsMeta            bool
			Prompt            talkBlocks
		}
	}
	err := json.Unmarshal(data, &line)
	// What the user types during a turn is stored only as an attachment.
	if queued := line.Attachment; queued.Type == "queued_command" && cmp.Or(queued.CommandMode, "prompt") == "prompt" && !queued.IsMeta {
		line.Type, line.Message.Content = "user", queued.Prompt
	}
	if talk.Dir = cmp.Or(talk.Dir, line.Cwd); line.Type != "user" && line.Type != "assistant" {
		return slices.Contains(bookkeeping, line.Type)
	}
	if err != nil || line.IsSidechain || line.IsMeta || line.IsCompactSummary || line.IsAPIErrorMessage {
		return err == nil
	}
	var prompt []string
	for _, block := range line.Message.Content {
		switch {
		case block.Type == "tool_use" && slices.Contains(editTools, block.Name):
			var input struct {
				File     string `json:"file_path"`
				Notebook string `json:"notebook_path"`
			}
			_ = json.Unmarshal(block.Input, &input) // Such a call changed nothing.
			talk.Touch(cmp.Or(input.File, input.Notebook))
		case block.Type != "text":
		case line.Type == "assistant":
			talk.Say(line.Timestamp, block.Text)
		case strings.HasPrefix(block.Text, "<command-message>"):
			prompt = append(prompt, between(block.Text, "command-name")+" "+between(block.Text, "command-args"))
		case !transcript.Opens(block.Text, notPrompts):
			prompt = append(prompt, block.Text)
		}
	}
	talk.Ask(line.Timestamp, prompt...)
	return true
}

// between gives the text of an element, such as a part of the slash command that stands for a prompt.
func between(text, element string) string {
	_, rest, _ := strings.Cut(text, "<"+element+">")
	inside, _, _ := strings.Cut(rest, "</"+element+">")
	return inside
}
