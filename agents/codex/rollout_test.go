package codex

import (
	"strings"
	"testing"
	"time"
)

func TestRolloutGivesOnlyTheMarkedTurnsAnswer(t *testing.T) {
	const (
		old      = `{"timestamp":"2020-01-01T00:00:00Z","payload":{"role":"user","content":[{"text":"[from a #1] last year"}]}}`
		asked    = `{"timestamp":"2030-01-01T00:00:00Z","payload":{"role":"user","content":[{"text":"[from a #1] now"}]}}`
		first    = `{"payload":{"type":"task_complete","last_agent_message":"first"}}`
		second   = `{"payload":{"type":"task_complete","last_agent_message":"second"}}`
		aborted  = `{"payload":{"type":"turn_aborted"}}`
		subagent = `{"payload":{"source":{"subagent":{}}}}`
	)
	for want, rollouts := range map[string][][]string{
		"first":  {{asked, first, second}, {`cut short"}`, asked, first}},
		"second": {{old, first, asked, second}},
		"":       {{asked}, {asked, aborted, second}, {subagent, asked, first}},
	} {
		for _, lines := range rollouts {
			got, found := storedAnswer([]byte(strings.Join(lines, "\n")), "[from a #1]", time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC))
			if got != want || found != (want != "") {
				t.Errorf("got %q, want %q, from\n%s", got, want, strings.Join(lines, "\n"))
			}
		}
	}
}

func FuzzStoredAnswer(f *testing.F) {
	f.Add(`{"timestamp":"2030-01-01T00:00:00Z","payload":{"role":"user","content":[{"text":"[from a #1]"}]}}` + "\n" + `{"payload":{"type":"task_complete"}}`)
	f.Fuzz(func(t *testing.T, file string) {
		if answer, found := storedAnswer([]byte(file), "[from a #1]", time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).AddDate(1, 0, 0)); found {
			t.Errorf("%q answers a prompt that is yet to come", answer)
		}
	})
}
