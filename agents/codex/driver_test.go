package codex

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/agents/agentstest"
	"quay/agents/status"
)

func newPanel() *agentstest.Panel { return agentstest.NewPanel(CLI()) }

func TestOnlyTheTerminalsOwnThreadAnswers(t *testing.T) {
	var answers []status.Answer
	panel := newPanel()
	panel.Tracker.OnAnswer = func(answer status.Answer) { answers = append(answers, answer) }
	panel.Play(t,
		`notify {"type":"agent-turn-complete","thread-id":"sub","last-assistant-message":"a subagent's"}`,
		`notify {"type":"agent-turn-complete","thread-id":"t","client":"codex-tui","input-messages":["three"],"last-assistant-message":"3"}`,
	)
	if diff := cmp.Diff([]status.Answer{{Prompts: []string{"three"}, Text: "3"}}, answers); diff != "" || panel.Tracker.State().SessionID != "t" {
		t.Errorf("would resume %q\n%s", panel.Tracker.State().SessionID, diff)
	}
}

func FuzzSignals(f *testing.F) {
	agentstest.FuzzSignals(f, newPanel, `notify {"type":"agent-turn-complete","client":"c","input-messages":["a\u001bb"]}`)
}
