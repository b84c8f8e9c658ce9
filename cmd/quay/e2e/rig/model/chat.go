package model

import (
	"encoding/json"
	"fmt"
)

// chat is OpenAI's Chat Completions API, which OpenCode, Pi, Copilot and the stand-in speak.
type chat struct{}

func (chat) parse(body []byte, r *Request) error {
	var in struct {
		Messages []struct {
			Role    string
			Content content
		}
		Tools []struct{ Function struct{ Name string } }
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return err
	}
	for _, tool := range in.Tools {
		r.Tools = append(r.Tools, tool.Function.Name)
	}
	for _, message := range in.Messages {
		switch message.Role {
		case "tool":
			r.Results = append(r.Results, message.Content.text())
		case "user":
			r.addUserText(message.Content.text())
		}
	}
	return nil
}

func (chat) chunk(s *stream, delta, finish string) {
	s.data(`{"id":"chat_%d","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":%s,"finish_reason":%s}]}`, s.id, delta, finish)
}

func (c chat) begin(s *stream) { c.chunk(s, `{"role":"assistant"}`, "null") }

func (c chat) text(s *stream, delta string) {
	c.chunk(s, fmt.Sprintf(`{"content":%s}`, quote(delta)), "null")
}

func (c chat) end(s *stream, _ string, call *toolCall) {
	finish := `"stop"`
	if call != nil {
		finish = `"tool_calls"`
		c.chunk(s, fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%s}}]}`, s.id, call.name, quote(string(call.args))), "null")
	}
	c.chunk(s, "{}", finish)
	s.data(`{"id":"chat_%d","object":"chat.completion.chunk","created":1,"model":"m","choices":[],"usage":{"prompt_tokens":10,"completion_tokens":5,"total_tokens":15}}`, s.id)
	s.data("[DONE]")
}
