package gemini

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"quay/agents/transcript"
)

// notPrompts begin what Gemini stores as the user's words: its context, and the output of a command typed after "!".
var notPrompts = []string{
	"<session_context>", "<hook_context>", "I ran the following shell command:\n",
	"Here is the user's editor context as a JSON object.", "Here is a summary of changes in the user's editor context,",
}

// summaryAnswer is what Gemini puts in the model's mouth after the summary of a compaction.
const summaryAnswer = "Got it. Thanks for the additional context!"

// attachedFiles begins the part of a prompt from which on Gemini has added the files that it mentions.
const attachedFiles = "--- Content from referenced files ---"

type storedMessage struct {
	ID, Type                string
	Timestamp               time.Time
	Content, DisplayContent storedParts
	ToolCalls               []struct {
		Name, Status string
		Args         json.RawMessage
	}
}

type storedPart struct {
	Text             string
	Thought          bool
	FunctionResponse *struct{}
}

// storedParts is a list of parts, or a string that stands for one part of text.
type storedParts []storedPart

func (p *storedParts) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]storedPart)(p))
	}
	*p = storedParts{{}}
	return json.Unmarshal(data, &(*p)[0].Text)
}

// said is empty for the message in which tools' results go back to the model.
func (p storedParts) said() string {
	if slices.ContainsFunc(p, func(part storedPart) bool { return part.FunctionResponse != nil }) {
		return ""
	}
	var text strings.Builder
	for _, part := range p {
		if strings.TrimSpace(part.Text) == attachedFiles {
			break
		}
		if !part.Thought && !transcript.Opens(strings.TrimSpace(part.Text), notPrompts) {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// readTalk is a transcript.Lines. A message is written again as its tools run, and all of them when the history
// is set. The project's folder is named beside the folder of its conversations.
func readTalk(talk *transcript.Talk, path string) func([]byte) bool {
	root, _ := os.ReadFile(filepath.Join(path, "..", "..", ".project_root")) // Without it, no project has the conversation.
	talk.Dir = strings.TrimSpace(string(root))
	heard := &heard{ids: map[string]bool{}, texts: map[string]bool{}}
	return func(data []byte) bool {
		var line struct {
			storedMessage
			SessionID string
			Set       *struct{ Messages []storedMessage } `json:"$set"`
			Patch     *struct{}                           `json:"$patch"`
			RewindTo  string                              `json:"$rewindTo"`
		}
		if json.Unmarshal(data, &line) != nil {
			return false
		}
		if line.Set == nil {
			return line.SessionID != "" || line.Patch != nil || line.RewindTo != "" || line.addTo(talk, heard)
		}
		for _, message := range line.Set.Messages {
			message.addTo(talk, heard)
		}
		return true
	}
}

func (m storedMessage) addTo(talk *transcript.Talk, heard *heard) (known bool) {
	for _, call := range m.ToolCalls {
		var args struct {
			File string `json:"file_path"`
		}
		if call.Status == "success" && (call.Name == "write_file" || call.Name == "replace") && json.Unmarshal(call.Args, &args) == nil {
			talk.Touch(args.File)
		}
	}
	if text := m.Content.said(); (m.Type == "user" || m.Type == "gemini") && heard.isNew(m, strings.TrimSpace(text)) {
		if text = cmp.Or(m.DisplayContent.said(), text); m.Type == "user" {
			talk.Ask(m.Timestamp, text)
		} else {
			talk.Say(m.Timestamp, text)
		}
	}
	return slices.Contains([]string{"user", "gemini", "info", "error", "warning"}, m.Type)
}

// heard tells what was said from its copies. A compaction writes a summary as the user's words, and then the
// latest messages again under new ids.
type heard struct {
	ids, texts map[string]bool
	last       string
	// copying holds from a summary until the copy of the last message before it.
	copying bool
}

func (h *heard) isNew(m storedMessage, text string) bool {
	if text == "" && m.DisplayContent.said() == "" || h.ids[m.ID] {
		return false
	}
	h.ids[m.ID] = true
	switch {
	case m.Type == "user" && isSummary(text):
		h.copying = true
		return false
	case h.copying && (text == summaryAnswer || h.texts[text]):
		h.copying = text != h.last
		return false
	}
	h.texts[text], h.last, h.copying = true, text, false
	return true
}

// isSummary allows for the thinking that the model is told to put first.
func isSummary(text string) bool {
	return transcript.Opens(text, []string{"<state_snapshot>", "<scratchpad>"}) || strings.HasSuffix(strings.TrimRight(text, "`\n"), "</state_snapshot>")
}
