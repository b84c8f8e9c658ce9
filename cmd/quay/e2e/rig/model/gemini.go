package model

import (
	"encoding/json"
	"fmt"
)

// gemini is Google's streamGenerateContent API.
type gemini struct{}

func (gemini) parse(body []byte, r *Request) error {
	var in struct {
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct{ Response json.RawMessage }
			}
		}
		Tools []struct{ FunctionDeclarations []struct{ Name string } }
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return err
	}
	for _, group := range in.Tools {
		for _, tool := range group.FunctionDeclarations {
			r.Tools = append(r.Tools, tool.Name)
		}
	}
	for _, message := range in.Contents {
		var text string
		for _, p := range message.Parts {
			text += p.Text
			if p.FunctionResponse != nil {
				r.Results = append(r.Results, string(p.FunctionResponse.Response))
			}
		}
		if message.Role == "user" {
			r.addUserText(text)
		}
	}
	return nil
}

func (gemini) begin(*stream) {}

func (gemini) text(s *stream, delta string) {
	s.data(`{"candidates":[{"content":{"role":"model","parts":[{"text":%s}]}}]}`, quote(delta))
}

func (gemini) end(s *stream, _ string, call *toolCall) {
	last := `{"text":""}`
	if call != nil {
		last = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.name, call.args)
	}
	s.data(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}]}`, last)
}
