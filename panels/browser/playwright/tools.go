// Package playwright runs stock Playwright MCP for one armed panel, and keeps it
// away from the user's computer: no host code, no writes outside a private
// folder, no reads outside the project.
package playwright

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// Version is the one release of Playwright MCP that Quay runs. Its tools'
// arguments have changed between releases.
const Version = "0.0.80"

// toolsJSON is that release's own tool list (Microsoft, Apache-2.0) without the
// unsafe tool, so that agents get it with no Node process. A test compares them.
//
//go:embed tools.json
var toolsJSON []byte

// UnsafeTool is the stock tool that Quay withholds, and UnsafeRefusal says why.
const (
	UnsafeTool    = "browser_run_code_unsafe"
	UnsafeRefusal = UnsafeTool + " would run code on the user's computer, so Quay does not offer it. Use browser_evaluate to run code in the page."
)

// ScriptTool is the only listed tool that runs code of the agent's own in the page.
const ScriptTool = "browser_evaluate"

// Tool is one entry of an MCP tool list.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations json.RawMessage `json:"annotations"`
}

// Tools lists what an agent may call.
var Tools = sync.OnceValue(func() []Tool {
	var tools []Tool
	if err := json.Unmarshal(toolsJSON, &tools); err != nil {
		panic(err) // the file is part of the program
	}
	return tools
})

// Request is a call whose tool is on the list and whose arguments are the tool's own.
type Request struct {
	Tool      string                     `json:"name"`
	Arguments map[string]json.RawMessage `json:"arguments"`
}

// NewRequest checks a call against the tool list. It drops arguments that the
// tool does not declare, among them _meta, which moves Playwright's folder.
func NewRequest(tool string, arguments json.RawMessage) (Request, error) {
	if tool == UnsafeTool {
		return Request{}, errors.New(UnsafeRefusal)
	}
	index := slices.IndexFunc(Tools(), func(t Tool) bool { return t.Name == tool })
	if index < 0 {
		return Request{}, fmt.Errorf("quay-browser has no tool named %q. Use one from its tool list.", tool)
	}
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return Request{}, fmt.Errorf("The arguments of %s must be a JSON object.", tool)
	}
	var schema struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(Tools()[index].InputSchema, &schema)
	request := Request{Tool: tool, Arguments: map[string]json.RawMessage{}}
	for name := range schema.Properties {
		if value, ok := given[name]; ok {
			request.Arguments[name] = value
		}
	}
	return request, nil
}

// Text returns an argument that is a string, and "" for any other.
func (r Request) Text(name string) string {
	var text string
	_ = json.Unmarshal(r.Arguments[name], &text)
	return text
}

// Result is what a tool returned.
type Result struct {
	Content []Content `json:"content"`
	IsError bool      `json:"isError"`
}

// Content is text, or an image when Data is set.
type Content struct {
	Text     string `json:"text"`
	Data     []byte `json:"data"`
	MIMEType string `json:"mimeType"`
}
