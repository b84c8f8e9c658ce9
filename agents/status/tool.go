package status

import (
	"cmp"
	"encoding/json"
	"strings"
)

// UseTool names the tool in use, or none. input is its arguments, as JSON.
func (t *Tracker) UseTool(name string, input json.RawMessage) {
	t.state.Tool, t.state.Doing = Headline(name), ""
	if name != "" {
		t.state.Doing = MaskedHeadline(describeTool(name, input), t.Mask)
	}
}

// describeTool says what a call does. CLIs name their common tools and arguments alike, apart from case.
func describeTool(name string, input json.RawMessage) string {
	var in struct {
		Command, FilePath, Pattern, Query, URL, Description string
		SnakeFilePath                                       string `json:"file_path"`
	}
	_ = json.Unmarshal(input, &in) // Arguments of other types are left out.
	var verb, subject string
	switch file := cmp.Or(in.FilePath, in.SnakeFilePath); strings.ToLower(name) {
	case "bash", "powershell", "shell":
		verb, subject = "Running", in.Command
	case "edit", "multiedit", "write":
		verb, subject = "Editing", file
	case "read":
		verb, subject = "Reading", file
	case "grep", "glob", "websearch":
		verb, subject = "Searching for", cmp.Or(in.Pattern, in.Query)
	case "webfetch":
		verb, subject = "Fetching", in.URL
	case "task", "agent":
		verb, subject = "Delegating:", in.Description
	}
	if subject = strings.TrimSpace(subject); subject == "" {
		return "Using " + name
	}
	return verb + " " + subject
}
