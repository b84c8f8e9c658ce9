package claude

import (
	"testing"
	"time"

	"quay/agents/agentstest"
	"quay/agents/status"
)

// withFiles also takes "process STATUS" and "line JSON", and looks at the files a while after each.
func withFiles() *agentstest.Panel {
	panel, r := agentstest.NewPanel(CLI()), newRecord()
	panel.Signal = func(source, payload string) error {
		var process sign
		switch source {
		case "hook":
			return panel.Post(`{"hook_event_name":"` + payload + `","session_id":"s"}`)
		case "process":
			process = sign{status: status.Status(payload), at: time.Now()}
		case "line":
			r.Add([]byte(payload))
		}
		panel.Driver.(*driver).takeFiles(panel.Tracker, r, process, time.Now().Add(time.Minute))
		return nil
	}
	return panel
}

func TestStatusWithoutReports(t *testing.T) {
	const ready, prompt, asks = "hook SessionStart", "hook UserPromptSubmit", "hook PermissionRequest"
	const interrupt = `line {"type":"user","timestamp":"2100-01-01T00:00:00Z","message":{"content":"[Request interrupted by user]"}}`
	agentstest.CheckStatus(t, withFiles, []agentstest.Case{
		{Name: "Esc, by the process's file", Signals: []string{ready, prompt, "process idle"}, Want: status.Idle},
		{Name: "Esc, by the title", Signals: []string{ready, prompt, "title ⠂ Claude", "title ✳ Claude", "look"}, Want: status.Idle},
		{Name: "the title is the same at a dialog", Signals: []string{ready, prompt, asks, "title ✳ Claude", "look"}, Want: status.Waiting},
		{Name: "Esc at that dialog", Signals: []string{ready, prompt, asks, "title ✳ Claude", interrupt}, Want: status.Idle},
		{Name: "an answer in the terminal", Signals: []string{ready, prompt, asks, "process working"}, Want: status.Working},
		{Name: "no hooks either", Signals: []string{"silent", "process working", `line {"type":"assistant","message":{"stop_reason":"end_turn"}}`, "process idle"}, Want: agentstest.Done},
		{Name: "a report has the last word", Signals: []string{"osc working", "process idle"}, Want: status.Working},
	})
}

func TestAMessageOfSeveralLinesCountsOnce(t *testing.T) {
	panel := withFiles()
	panel.Play(t,
		`line {"type":"assistant","message":{"id":"a","usage":{"input_tokens":10,"cache_read_input_tokens":5,"output_tokens":1}}}`,
		`line {"type":"assistant","message":{"id":"a","usage":{"input_tokens":10,"cache_read_input_tokens":5,"output_tokens":7}}}`,
		`line {"type":"assistant","message":{"id":"b","usage":{"input_tokens":20,"output_tokens":2}}}`)
	if got := panel.Tracker.Usage(); !got.Equal(status.Usage{InputTokens: 35, CachedTokens: 5, OutputTokens: 9}) {
		t.Errorf("the usage is %+v", got)
	}
}

func TestABusyServiceIsNoUsageLimit(t *testing.T) {
	for text, want := range map[string]bool{"API Error: Request rejected (429)": false, "You've hit your session limit": true} {
		panel := withFiles()
		panel.Play(t, "osc error", `line {"type":"assistant","error":"rate_limit","isApiErrorMessage":true,"message":{"content":"`+text+`"}}`)
		if got := panel.Tracker.Usage().LimitReached; got != want {
			t.Errorf("%s: a limit is %v", text, got)
		}
	}
}

func FuzzFiles(f *testing.F) {
	agentstest.FuzzSignals(f, withFiles, "silent", "title ⠂", `line {"type":"assistant","isApiErrorMessage":true,"message":{"content":"a"}}`, "title ✳", "look")
}
