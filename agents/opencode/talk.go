package opencode

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"quay/agents/transcript"
	"quay/agents/transcript/sqlite"
)

// maxEntryBytes has room for a prompt with pictures. A longer entry is skipped.
const maxEntryBytes = 32 << 20

// The types of message and of part that hold no talk.
var (
	otherMessages = []string{"agent-switched", "model-switched", "location-switched", "synthetic", "system", "skill", "shell", "compaction", "idle"}
	otherParts    = []string{"reasoning", "file", "step-start", "step-finish", "snapshot", "patch", "agent", "subtask", "retry", "compaction"}
)

// talkMessage is the data of a message. Version 1 gives its role here, and version 2 in a column.
type talkMessage struct {
	Role, Text string
	// Summary is true for what version 1's model writes to compact a conversation.
	Summary json.RawMessage
	Content []talkPart
}

type talkPart struct {
	Type, Text, Tool, Name string
	Synthetic, Ignored     bool
	State                  struct {
		Status string
		Input  json.RawMessage
	}
}

func (m messageRows) addTo(talk *transcript.Talk, db *sqlite.Snapshot, session string) {
	parts := m.partsOf(talk, db, session)
	for _, row := range m.rows {
		var message talkMessage
		role := row.Text("type")
		if slices.Contains(otherMessages, role) {
			continue
		}
		err := json.Unmarshal(row.Bytes("data", maxEntryBytes), &message)
		if role = cmp.Or(role, message.Role); err != nil || role != "user" && role != "assistant" {
			talk.Skipped++
			continue
		}
		// Version 2 keeps the parts apart only until the message is complete.
		if apart := parts[row.Text("id")]; apart != nil {
			message.Content = apart
		}
		if string(message.Summary) != "true" {
			message.addTo(talk, role, time.UnixMilli(row.Int("time_created")))
		}
	}
}

// partsOf gives each message's parts in order. It keeps no tool's output in memory.
func (m messageRows) partsOf(talk *transcript.Talk, db *sqlite.Snapshot, session string) map[string][]talkPart {
	type placed struct {
		talkPart
		message, id string
		ordinal     int64
	}
	var all []placed
	table, _ := db.Table(m.parts, "message_id", "session_id", "data")
	for row := range table.Where("session_id", session) {
		part := placed{message: row.Text("message_id"), id: row.Text("id"), ordinal: row.Int(m.partOrder)}
		if json.Unmarshal(row.Bytes("data", maxEntryBytes), &part.talkPart) != nil {
			talk.Skipped++
			continue
		}
		all = append(all, part)
	}
	slices.SortFunc(all, func(a, b placed) int { return cmp.Or(cmp.Compare(a.ordinal, b.ordinal), cmp.Compare(a.id, b.id)) })
	parts := map[string][]talkPart{}
	for _, part := range all {
		parts[part.message] = append(parts[part.message], part.talkPart)
	}
	return parts
}

func (m talkMessage) addTo(talk *transcript.Talk, role string, at time.Time) {
	prompt := []string{transcript.WithoutAttached(m.Text, "file")}
	for _, part := range m.Content {
		switch {
		case part.Type == "tool":
			part.touch(talk)
		case part.Type != "text" && !slices.Contains(otherParts, part.Type):
			talk.Skipped++
		case part.Type != "text" || part.Synthetic || part.Ignored:
		case role == "user":
			prompt = append(prompt, part.Text)
		default:
			talk.Say(at, part.Text)
		}
	}
	if role == "user" {
		talk.Ask(at, prompt...)
	}
}

func (p talkPart) touch(talk *transcript.Talk) {
	var input struct{ FilePath, Path, PatchText string }
	edits := slices.Contains([]string{"edit", "multiedit", "write", "patch", "apply_patch"}, cmp.Or(p.Tool, p.Name))
	if edits && p.State.Status == "completed" && json.Unmarshal(p.State.Input, &input) == nil {
		talk.Touch(cmp.Or(input.FilePath, input.Path))
		talk.TouchPatched(input.PatchText)
	}
}
