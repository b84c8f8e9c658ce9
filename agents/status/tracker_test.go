package status_test

import (
	"testing"

	"quay/agents"
	"quay/agents/agentstest"
	"quay/agents/status"
)

func newPanel() *agentstest.Panel {
	return agentstest.NewPanel(agents.CLI{Driver: func(agents.Program) agents.Driver { return agents.DefaultDriver{} }})
}

func TestStatusAfterSignals(t *testing.T) {
	agentstest.CheckStatus(t, newPanel, []agentstest.Case{
		{Name: "nothing yet", Signals: nil, Want: status.Starting},
		{Name: "silence at start is a dialog", Signals: []string{"silent dialog"}, Want: status.Waiting},
		{Name: "silence with no dialog is unknown", Signals: []string{"silent dialog", "silent"}, Want: status.Unknown},
		{Name: "a refused sign-in ends the turn", Signals: []string{"osc idle", "osc working", "osc blocked:auth:401"}, Want: status.Error},
		{Name: "a monitor is no work", Signals: []string{"osc working", "osc working::1 monitor still running"}, Want: agentstest.Done},
		{Name: "nor are shells and monitors", Signals: []string{"osc working", "osc working::2 shells, 1 monitor still running"}, Want: agentstest.Done},
		{Name: "a subagent is work", Signals: []string{"osc working", "osc working::1 shell, 1 background agent still running"}, Want: status.Working},
		{Name: "ready with a launch prompt", Signals: []string{"prompt", "osc idle", "silent"}, Want: status.Starting},
		{Name: "a pause before the launch prompt", Signals: []string{"prompt", "osc idle", "osc working", "osc idle"}, Want: status.Working},
		{Name: "the launch prompt has run", Signals: []string{"prompt", "osc idle", "osc working", "osc done", "osc working", "osc idle"}, Want: status.Idle},
		{Name: "the dialog passes", Signals: []string{"silent", "osc idle"}, Want: status.Idle},
		{Name: "silence later is nothing", Signals: []string{"osc idle", "silent"}, Want: status.Idle},
		{Name: "a passing sign-in check", Signals: []string{"osc blocked:auth"}, Want: status.Starting},
		{Name: "a key after done", Signals: []string{"osc working", "osc done", "osc idle"}, Want: agentstest.Done},
	})
}
