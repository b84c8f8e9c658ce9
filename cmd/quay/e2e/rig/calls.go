package rig

import (
	"testing"

	"quay/cmd/quay/e2e/rig/model"
)

// Post sends a message in an agent's name without waiting for the reply, and returns what it was told.
func Post(from *Agent, target, text string) string {
	return from.Call("quay_send_message", model.Message{Target: target, Message: text}).Text
}

// AskLater sends a message in an agent's name and returns at once. The channel gives what the
// call came to.
func AskLater(t testing.TB, from *Agent, target, text string) <-chan string {
	outcome := make(chan string, 1)
	go func() {
		result, err := from.Peer.Call(t.Context(), "quay_send_message", model.Message{Target: target, Message: text, Wait: true})
		if err != nil {
			result.Text = err.Error()
		}
		outcome <- result.Text
	}()
	return outcome
}

type MemorySearch struct {
	Query    string   `json:"query"`
	Limit    int      `json:"limit,omitempty"`
	Repo     string   `json:"repo,omitempty"`
	Wordings []string `json:"other_wordings,omitempty"`
}

// ToolArgs are the arguments of a quay-panels tool.
type ToolArgs map[string]string

func MustCall(t *testing.T, agent *Agent, tool string, args ToolArgs) string {
	t.Helper()
	result := agent.Call(tool, args)
	if result.IsError {
		t.Fatalf("%s was refused: %s", tool, result.Text)
	}
	return result.Text
}
