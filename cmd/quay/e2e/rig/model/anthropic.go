package model

import (
	"encoding/json"
	"strings"
)

// searchTool is how Claude Code's model loads an MCP tool, of which it is first told only the
// name. The mock searches as a real model would, and scripts do not see that step.
const searchTool = "ToolSearch"

// anthropic is the Messages API, which Claude Code speaks.
type anthropic struct{}

func (anthropic) parse(body []byte, r *Request) error {
	var in struct {
		Messages []struct {
			Role    string
			Content content
		}
		Tools []struct{ Name string }
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return err
	}
	for _, tool := range in.Tools {
		r.Tools = append(r.Tools, tool.Name)
	}
	for _, message := range in.Messages {
		if message.Role != "user" {
			continue
		}
		for _, p := range message.Content {
			if p.Type != "tool_result" {
				r.addUserText(p.Text)
			} else if r.searched = strings.HasSuffix(p.CallID, searchTool); !r.searched {
				r.Results = append(r.Results, p.Content.text())
			}
		}
	}
	return nil
}

func (anthropic) begin(s *stream) {
	s.event("message_start", `,"message":{"id":"msg_%d","type":"message","role":"assistant","model":"mock","content":[],"usage":{"input_tokens":10,"output_tokens":1}}`, s.id)
}

func (anthropic) text(s *stream, delta string) {
	if !s.hasText {
		s.hasText = true
		s.event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
	}
	s.event("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":%s}`, quote(delta))
}

func (anthropic) end(s *stream, _ string, call *toolCall) {
	index, reason := 0, "end_turn"
	if s.hasText {
		s.event("content_block_stop", `,"index":0`)
		index++
	}
	if call != nil {
		reason = "tool_use"
		s.event("content_block_start", `,"index":%d,"content_block":{"type":"tool_use","id":"toolu_%d_%s","name":%q,"input":{}}`, index, s.id, call.name, call.name)
		s.event("content_block_delta", `,"index":%d,"delta":{"type":"input_json_delta","partial_json":%s}`, index, quote(string(call.args)))
		s.event("content_block_stop", `,"index":%d`, index)
	}
	s.event("message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":5}`, reason)
	s.event("message_stop", "")
}
