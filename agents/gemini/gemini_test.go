package gemini

import (
	"testing"

	"quay/agents/agentstest"
	"quay/agents/status"
)

func newPanel() *agentstest.Panel { return agentstest.NewPanel(CLI()) }

func TestStatusAfterSignals(t *testing.T) {
	agentstest.CheckStatus(t, newPanel, []agentstest.Case{
		{Name: "Gemini finishes", Signals: []string{"title ◇  Ready (x)", "title ✦  Working… (x)", "title ◇  Ready (x)"}, Want: agentstest.Done},
		{Name: "Gemini asks", Signals: []string{"title ✋  Action Required (x)"}, Want: status.Waiting},
	})
}
