package codex

import (
	"context"
	"encoding/json"

	"quay/agents"
	"quay/agents/status"
)

// notice is what Codex hands its notify program after a turn.
type notice struct {
	Type     string `json:"type"`
	ThreadID string `json:"thread-id"`
	// Client is empty when the turn was a subagent's, and "codex_exec" when it was that of a `codex exec`.
	Client string `json:"client"`
	// Prompts holds every prompt of the thread so far.
	Prompts     []string `json:"input-messages"`
	LastMessage string   `json:"last-assistant-message"`
}

type driver struct {
	agents.DefaultDriver
	panel agents.Panel
}

func newDriver(program agents.Program) agents.Driver { return driver{panel: program.Panel} }

// Post takes a call of the notify program.
func (d driver) Post(_ context.Context, post agents.Post) (agents.Reply, error) {
	var n notice
	if err := json.Unmarshal(post.Payload, &n); err != nil {
		return agents.Reply{}, err
	}
	d.panel.Update(func(t *status.Tracker) {
		n.track(t)
		if t.State().SessionID == n.ThreadID {
			d.panel.ConfirmSession()
		}
	})
	return agents.Reply{}, nil
}

func (n notice) track(t *status.Tracker) {
	if n.Type != "agent-turn-complete" || n.Client == "" || n.Client == "codex_exec" {
		return
	}
	if len(n.Prompts) > 0 {
		t.CorrectSession(n.ThreadID, n.Prompts[0])
	}
	t.EnterSession(n.ThreadID)
	if last := len(n.Prompts) - 1; last >= 0 {
		t.Prompted(n.Prompts[0])
		t.Prompted(n.Prompts[last])
	}
	t.Answered(status.Answer{Prompts: n.Prompts, Text: n.LastMessage})
}
