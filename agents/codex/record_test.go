package codex

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"quay/agents/agentstest"
	"quay/agents/status"
)

// withRecord also takes "line PAYLOAD", which is an event of the conversation's file, and "later".
func withRecord() *agentstest.Panel {
	panel, r := newPanel(), new(record)
	panel.Tracker.Prompted("a task")
	lines := 0
	panel.Signal = func(source, payload string) error {
		now := time.Now()
		switch source {
		case "notify":
			return panel.Post(payload)
		case "later":
			now = now.Add(time.Minute)
		default:
			lines++
			r.Add(fmt.Appendf(nil, `{"timestamp":%q,"type":"event_msg","payload":%s}`, now.Add(time.Duration(lines)).Format(time.RFC3339Nano), payload))
		}
		panel.Driver.(*driver).takeRecord(panel.Tracker, r, now)
		return nil
	}
	return panel
}

const (
	started  = `line {"type":"task_started"}`
	complete = `line {"type":"task_complete","last_agent_message":"ACK"}`
	noAnswer = `line {"type":"task_complete","last_agent_message":null}`
	notified = `notify {"type":"agent-turn-complete","thread-id":"t","client":"codex-tui","input-messages":["a"]}`
	spent    = `line {"type":"token_count","info":{"total_token_usage":{"input_tokens":90,"output_tokens":10,"total_tokens":100},"last_token_usage":{"total_tokens":50},"model_context_window":200},` +
		`"rate_limits":{"primary":{"used_percent":100.0,"window_minutes":300,"resets_at":4102444800},"secondary":null}}`
)

func TestStatusWithoutReports(t *testing.T) {
	const rest, spin = "title demo", "title ⠋ demo"
	agentstest.CheckStatus(t, withRecord, []agentstest.Case{
		{Name: "a title says that it is ready", Signals: []string{"silent dialog", rest}, Want: status.Idle},
		{Name: "a dialog", Signals: []string{rest, spin, "title [ ! ] Action Required | demo"}, Want: status.Waiting},
		{Name: "the notice comes first", Signals: []string{rest, spin, notified, rest}, Want: agentstest.Done},
		{Name: "the title comes first", Signals: []string{rest, spin, rest, notified}, Want: agentstest.Done},
		{Name: "an interrupt", Signals: []string{rest, spin, started, rest, `line {"type":"turn_aborted"}`}, Want: status.Idle},
		{Name: "a failure", Signals: []string{rest, spin, started, rest, noAnswer}, Want: status.Error},
		{Name: "no file", Signals: []string{rest, spin, rest, "later"}, Want: status.Idle},
		{Name: "only the file", Signals: []string{"silent", started}, Want: status.Working},
		{Name: "only the file, to the end", Signals: []string{"silent", started, complete}, Want: agentstest.Done},
		{Name: "a report has the last word", Signals: []string{"osc working", rest, complete}, Want: status.Working},
	})
}

func TestALimitStopsTheAgentUntilItWorksAgain(t *testing.T) {
	panel := withRecord()
	panel.Play(t, "osc working", started, spent, "osc error", noAnswer, "osc error")
	usage := panel.Tracker.Usage()
	if reason := panel.Tracker.State().Reason; !usage.LimitReached || usage.ResetsAt.Unix() != 4102444800 || usage.Summary() != "context 25% · 100 tokens" || !strings.HasPrefix(reason, "Usage limit reached; resets on") {
		t.Errorf("%s, with %+v", reason, usage)
	}
	if panel.Play(t, "osc working"); panel.Tracker.Usage().LimitReached {
		t.Error("it is working and at its limit")
	}
}

func TestTheThreadThatNamesAConversationIsNotThatConversation(t *testing.T) {
	panel := withRecord()
	panel.Play(t, notified, `notify {"type":"agent-turn-complete","thread-id":"other","client":"codex-tui","input-messages":["Give a title.\n\nUser prompt:\na"]}`)
	if id := panel.Tracker.State().SessionID; id != "t" {
		t.Errorf("it would resume %q", id)
	}
}

func FuzzRecord(f *testing.F) { agentstest.FuzzSignals(f, withRecord, started, spent, noAnswer) }
