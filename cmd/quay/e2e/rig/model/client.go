package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// An Answer is the model's text, and the tool that it calls if it does.
type Answer struct {
	Text, Tool string
	Args       json.RawMessage
}

// Ask is the stand-in's side of one request: a turn so far, as a chat completion.
func Ask(ctx context.Context, baseURL, terminal, prompt string, results []string) (Answer, error) {
	messages := fmt.Appendf(nil, `{"role":"user","content":%s}`, quote(prompt))
	for _, result := range results {
		messages = fmt.Appendf(messages, `,{"role":"tool","content":%s}`, quote(result))
	}
	body := fmt.Appendf(nil, `{"tools":[{"function":{"name":"bash"}}],"messages":[%s]}`, messages)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, baseURL+"/v1/chat/completions", bytes.NewReader(body))
	if err != nil {
		return Answer{}, err
	}
	request.Header.Set(terminalHeader, terminal)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	events, err := io.ReadAll(response.Body)
	if err != nil {
		return Answer{}, err
	}
	if response.StatusCode != http.StatusOK {
		return Answer{}, errors.New(response.Status)
	}

	var answer Answer
	for line := range bytes.Lines(events) {
		var chunk struct {
			Choices [1]struct {
				Delta struct {
					Content   string
					ToolCalls []struct {
						Function struct{ Name, Arguments string }
					} `json:"tool_calls"`
				}
			}
		}
		if json.Unmarshal(bytes.TrimPrefix(line, []byte("data: ")), &chunk) != nil {
			continue // a blank line, or [DONE]
		}
		answer.Text += chunk.Choices[0].Delta.Content
		for _, call := range chunk.Choices[0].Delta.ToolCalls {
			answer.Tool, answer.Args = call.Function.Name, json.RawMessage(call.Function.Arguments)
		}
	}
	return answer, nil
}
