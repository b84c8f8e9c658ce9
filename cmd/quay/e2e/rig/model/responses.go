package model

import (
	"encoding/json"
	"fmt"
	"strings"
)

// namespaceSeparator joins a namespace and one of its tools in Request.Tools.
const namespaceSeparator = "."

// responses is OpenAI's Responses API, which Codex speaks.
type responses struct{}

func (responses) parse(body []byte, r *Request) error {
	var in struct {
		Input []struct {
			Type, Role      string
			Content, Output content
		}
		Tools []struct {
			Name  string
			Tools []struct{ Name string }
		}
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return err
	}
	for _, tool := range in.Tools {
		r.Tools = append(r.Tools, tool.Name)
		for _, member := range tool.Tools {
			r.Tools = append(r.Tools, tool.Name+namespaceSeparator+member.Name)
		}
	}
	for _, item := range in.Input {
		switch {
		case item.Type == "function_call_output":
			r.Results = append(r.Results, item.Output.text())
		case item.Role == "user":
			r.addUserText(item.Content.text())
		}
	}
	return nil
}

func (responses) begin(s *stream) {
	s.event("response.created", `,"response":{"id":"resp_%d"}`, s.id)
}

func (responses) text(s *stream, delta string) {
	if !s.hasText {
		s.hasText = true
		s.event("response.output_item.added", `,"item":{"type":"message","role":"assistant","id":"msg_%d","content":[]}`, s.id)
	}
	s.event("response.output_text.delta", `,"delta":%s`, quote(delta))
}

func (responses) end(s *stream, text string, call *toolCall) {
	if s.hasText {
		s.event("response.output_item.done", `,"item":{"type":"message","role":"assistant","id":"msg_%d","content":[{"type":"output_text","text":%s}]}`, s.id, quote(text))
	}
	if call != nil {
		name := fmt.Sprintf(`"name":%q`, call.name)
		if namespace, member, ok := strings.Cut(call.name, namespaceSeparator); ok {
			name = fmt.Sprintf(`"namespace":%q,"name":%q`, namespace, member)
		}
		s.event("response.output_item.done", `,"item":{"type":"function_call","call_id":"call_%d",%s,"arguments":%s}`, s.id, name, quote(string(call.args)))
	}
	s.event("response.completed", `,"response":{"id":"resp_%d","usage":{"input_tokens":10,"output_tokens":5,"total_tokens":15}}`, s.id)
}
