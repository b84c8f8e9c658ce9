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
		{Name: "silence at start is a dialog", Signals: []string{"silent"}, Want: status.Waiting},
		{Name: "the dialog passes", Signals: []string{"silent", "osc idle"}, Want: status.Idle},
		{Name: "silence later is nothing", Signals: []string{"osc idle", "silent"}, Want: status.Idle},
		{Name: "a passing sign-in check", Signals: []string{"osc blocked:auth"}, Want: status.Starting},
		{Name: "a key after done", Signals: []string{"osc working", "osc done", "osc idle"}, Want: agentstest.Done},
	})
}
