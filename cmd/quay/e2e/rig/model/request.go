package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// A Request is one call from an agent to its model, whichever API carried it.
type Request struct {
	// Agent is the first element of the URL's path: the CLI's kind.
	Agent string
	// Terminal is the caller's panel id. Only stand-ins tell it.
	Terminal string
	// Prompt is what was submitted to begin this turn.
	Prompt string
	// Results are the results of the turn's tool calls so far.
	Results []string
	// Tools are the tools on offer, under the CLI's names for them.
	Tools []string
	// Body is the request as it was sent.
	Body string

	// searched is set when the last thing that happened is that the model looked a tool up.
	searched bool
	// wantsSummary is set on the request by which Grok sums up each turn. It has the turn's tools, and is no part of it.
	wantsSummary bool
}

// LastResult is the result of the latest tool call of the turn, if there was one.
func (r Request) LastResult() string {
	if len(r.Results) == 0 {
		return ""
	}
	return r.Results[len(r.Results)-1]
}

// Offers reports whether the model was told of a tool, given by its own name.
func (r Request) Offers(tool string) bool {
	_, ok := r.toolNamed(tool)
	return ok || slices.Contains(r.Tools, searchTool) && strings.Contains(r.Body, "__"+tool+`\n`)
}

func (r Request) toolNamed(tool string) (string, bool) {
	if slices.Contains(r.Tools, tool) {
		return tool, true
	}
	for _, name := range r.Tools {
		if strings.HasSuffix(name, "_"+tool) || strings.HasSuffix(name, namespaceSeparator+tool) {
			return name, true
		}
	}
	return tool, false
}

// asides open the text that CLIs add to the conversation in the user's name.
var asides = []string{"<system-reminder>", "<system_reminder>", "<environment_context>", "<turn_aborted>", "<subagent_notification>", "Tool loaded."}

// addUserText begins a new turn, unless the text is the CLI's own aside. The aside that a
// background task has ended does begin one.
func (r *Request) addUserText(text string) {
	trimmed := strings.TrimSpace(text)
	r.wantsSummary = strings.HasPrefix(trimmed, "<system-reminder>Write an ultra-short dashboard line")
	isAside := slices.ContainsFunc(asides, func(tag string) bool { return strings.HasPrefix(trimmed, tag) })
	if trimmed == "" || isAside && !strings.Contains(text, "</task-notification>") {
		return
	}
	r.Prompt, r.Results, r.searched = text, nil, false
}

// content is a message's content, which every API allows as a string or as a list of parts.
type content []part

type part struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
	CallID  string  `json:"tool_use_id"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]part)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	var texts []string
	for _, p := range c {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, "\n")
}
