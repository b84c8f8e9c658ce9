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
}

// LastResult is the result of the latest tool call of the turn, if there was one.
func (r Request) LastResult() string {
	if len(r.Results) == 0 {
		return ""
	}
	return r.Results[len(r.Results)-1]
}

// Offers reports whether the CLI offered the model a tool, given by its own name.
func (r Request) Offers(tool string) bool {
	_, ok := r.toolNamed(tool)
	return ok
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
var asides = []string{"<system-reminder>", "<system_reminder>", "<environment_context>", "<turn_aborted>", "<subagent_notification>"}

// addUserText begins a new turn, unless the text is the CLI's own aside.
func (r *Request) addUserText(text string) {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || slices.ContainsFunc(asides, func(tag string) bool { return strings.HasPrefix(trimmed, tag) }) {
		return
	}
	r.Prompt, r.Results = text, nil
}

// content is a message's content, which every API allows as a string or as a list of parts.
type content []part

type part struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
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
