package opencode

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"quay/agents/status"
)

type storedMessage struct {
	Info struct {
		Role, Finish string
		Error        json.RawMessage
	}
	Parts []storedPart
}

type storedPart struct {
	Type, Text string
	Synthetic  bool
}

// lastTurn reads further back until it has the turn's prompt: a turn has a
// message for each request to the model.
func lastTurn(ctx context.Context, server protocol, session string) *status.Answer {
	for _, limit := range []int{20, 2000} {
		messages, err := server.Messages(ctx, session, limit)
		if err != nil || len(messages) == 0 {
			return nil
		}
		if answer := lastAnswer(messages); len(answer.Prompts) > 0 {
			return &answer
		}
	}
	return nil
}

func lastAnswer(messages []storedMessage) status.Answer {
	last := messages[len(messages)-1]
	answer := status.Answer{Text: last.text(), Provisional: last.Info.Role != "assistant" || last.Info.Error != nil || last.Info.Finish == "tool-calls"}
	for _, message := range slices.Backward(messages) {
		if message.Info.Role == "user" {
			answer.Prompts = []string{message.text()}
			break
		}
	}
	return answer
}

func (m storedMessage) text() string {
	var parts []string
	for _, part := range m.Parts {
		if part.Type == "text" && !part.Synthetic {
			parts = append(parts, part.Text)
		}
	}
	return strings.Join(parts, "\n")
}
