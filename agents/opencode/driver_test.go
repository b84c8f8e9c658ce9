package opencode

import (
	"context"
	"encoding/json"
	"testing"

	"quay/agents/agentstest"
	"quay/agents/status"
)

const (
	connected = `event {"type":"server.connected"}`
	busy      = `event {"type":"session.status","properties":{"sessionID":"s","status":{"type":"busy"}}}`
	idle      = `event {"type":"session.status","properties":{"sessionID":"s","status":{"type":"idle"}}}`
	asked     = `event {"type":"permission.asked","properties":{"id":"p1","permission":"bash"}}`
	replied   = `event {"type":"permission.replied","properties":{"requestID":"p1"}}`
	aborted   = `event {"type":"session.error","properties":{"error":{"name":"MessageAbortedError"}}}`
	apiError  = `event {"type":"session.error","properties":{"error":{"name":"APIError","data":{"message":"400"}}}}`
)

func newPanel() *agentstest.Panel {
	panel := agentstest.NewPanel(CLI())
	panel.Signal = func(_, payload string) error {
		var event streamEvent
		err := json.Unmarshal([]byte(payload), &event)
		panel.Driver.(*driver).handle(context.Background(), event)
		return err
	}
	return panel
}

func TestStatusAfterSignals(t *testing.T) {
	agentstest.CheckStatus(t, newPanel, []agentstest.Case{
		{Name: "OpenCode finishes", Signals: []string{connected, busy, busy, idle, idle}, Want: agentstest.Done},
		{Name: "OpenCode stays busy at a dialog", Signals: []string{connected, busy, asked, busy}, Want: status.Waiting},
		{Name: "OpenCode goes on", Signals: []string{connected, busy, asked, replied}, Want: status.Working},
		{Name: "OpenCode is interrupted", Signals: []string{connected, busy, aborted, idle, idle}, Want: status.Idle},
		{Name: "OpenCode fails", Signals: []string{connected, busy, apiError, idle, idle}, Want: status.Error},
	})
}

func TestARequestAnsweredInTheTerminalIsWithdrawn(t *testing.T) {
	panel := newPanel()
	if panel.Play(t, connected, busy, asked); panel.Asked["p1"].Verb != "Use bash" {
		t.Fatalf("the user is asked %+v", panel.Asked)
	}
	if panel.Play(t, replied); len(panel.Asked) != 0 {
		t.Errorf("the user is still asked %+v", panel.Asked)
	}
}

func FuzzSignals(f *testing.F) { agentstest.FuzzSignals(f, newPanel, connected, busy, asked) }
