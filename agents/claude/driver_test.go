package claude

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/agents/agentstest"
	"quay/agents/status"
)

// newPanel takes a hook as its event, and then the fields of its payload.
func newPanel() *agentstest.Panel {
	panel := agentstest.NewPanel(CLI())
	panel.Signal = func(event, fields string) error {
		return panel.Post(strings.TrimSuffix(`{"session_id":"s1","hook_event_name":"`+event+`",`+fields, ",") + "}")
	}
	return panel
}

func TestStatusAfterSignals(t *testing.T) {
	agentstest.CheckStatus(t, newPanel, []agentstest.Case{
		{Name: "Esc sends no Stop", Signals: []string{"osc idle", "UserPromptSubmit", "osc working", "osc idle"}, Want: status.Idle},
		{Name: "Esc before the report of work", Signals: []string{"osc idle", "UserPromptSubmit", "osc idle"}, Want: status.Idle},
		{Name: "a prompt's hook trails its whole turn", Signals: []string{"osc working", "osc done", "UserPromptSubmit"}, Want: agentstest.Done},
		{Name: "so does an approval's", Signals: []string{"osc working", "osc blocked:permission", "osc idle", "PermissionRequest"}, Want: status.Idle},
		{Name: "an API error", Signals: []string{"UserPromptSubmit", "osc working", "StopFailure", "osc error"}, Want: status.Error},
		{Name: "the idle reminder", Signals: []string{"UserPromptSubmit", "Stop", `Notification "notification_type":"idle_prompt"`}, Want: agentstest.Done},
		{Name: "a late tool event", Signals: []string{"UserPromptSubmit", "Stop", "PreToolUse", "PostToolUse", "SubagentStop"}, Want: agentstest.Done},
		{Name: "a subagent's stop", Signals: []string{"UserPromptSubmit", `Stop "agent_id":"a"`}, Want: status.Working},
		{Name: "background tasks", Signals: []string{"UserPromptSubmit", `Stop "background_tasks":[{}]`}, Want: status.Working},
		{Name: "a server is left running", Signals: []string{"UserPromptSubmit", `Stop "background_tasks":[{}]`, "osc working::1 shell still running"}, Want: agentstest.Done},
		{Name: "a queued prompt follows", Signals: []string{"UserPromptSubmit", "osc working", "UserPromptSubmit", "Stop"}, Want: status.Working},
		{Name: "an approval by hook alone", Signals: []string{"UserPromptSubmit", "PermissionRequest"}, Want: status.Waiting},
		{Name: "its tool has run", Signals: []string{"UserPromptSubmit", "PermissionRequest", "PostToolUse"}, Want: status.Working},
		{Name: "another tool ends during a dialog", Signals: []string{"osc working", "osc blocked:permission", "PostToolUse"}, Want: status.Waiting},
		{Name: "/clear", Signals: []string{"osc idle", "SessionStart", "SessionEnd", `SessionStart "session_id":"s2"`}, Want: status.Idle},
		{Name: "nothing revives an exit", Signals: []string{"exit", "osc working", "UserPromptSubmit"}, Want: status.Exited},
	})
}

func TestAnswersNameTheirPrompts(t *testing.T) {
	var answers []status.Answer
	panel := newPanel()
	tracker := panel.Tracker
	tracker.OnAnswer = func(answer status.Answer) { answers = append(answers, answer) }
	panel.Play(t,
		`UserPromptSubmit "prompt":"interrupted"`, "osc working", "osc idle",
		`UserPromptSubmit "prompt":"one"`, "osc working", `UserPromptSubmit "prompt":"two"`,
		`Stop "last_assistant_message":"1"`,
		`Stop "last_assistant_message":"started","background_tasks":[{}]`, "osc done",
		`UserPromptSubmit "prompt":"<task-notification>"`, `Stop "last_assistant_message":"2"`,
	)
	want := []status.Answer{
		{Prompts: []string{"one"}, Text: "1"},
		{Prompts: []string{"two"}, Text: "started", Provisional: true},
		{Prompts: []string{"two"}, Text: "2"},
	}
	if diff := cmp.Diff(want, answers); diff != "" {
		t.Error(diff)
	}
}

func TestSessionsEndAtClearAndExit(t *testing.T) {
	var ended []status.Session
	panel := newPanel()
	tracker := panel.Tracker
	tracker.OnSessionEnd = func(session status.Session) { ended = append(ended, session) }
	edit := `PostToolUse "tool_name":"Edit","tool_input":{"file_path":"a.go"}`
	panel.Play(t, "SessionStart", `UserPromptSubmit "prompt":"fix it\nplease"`, `PreToolUse "tool_name":"mcp__quay__quay_broadcast"`)
	if state := tracker.State(); state.Task != "fix it" || state.Tool != "quay_broadcast" {
		t.Errorf("the rail would show %+v", state)
	}
	panel.Play(t, edit, edit, `Stop "last_assistant_message":"fixed"`, `SessionStart "session_id":"s2"`, "SessionEnd",
		`UserPromptSubmit "session_id":"s2","prompt":"more"`, "exit")
	want := []status.Session{{ID: "s1", Task: "fix it\nplease", LastAnswer: "fixed", Files: []string{"a.go"}}, {ID: "s2", Task: "more"}}
	if diff := cmp.Diff(want, ended); diff != "" || tracker.State().SessionID != "s2" {
		t.Errorf("would resume %q\n%s", tracker.State().SessionID, diff)
	}
}

func TestOnlyTheOwnersHooksCount(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	crashed, own, child := ended.Process.Pid, os.Getpid(), os.Getppid()
	tracker := status.NewTracker(true)
	for i, step := range []struct {
		pid           int
		event, reason string
		counts        bool
	}{
		{crashed, hookSessionStart, "", true},
		{child, hookPrompt, "", false},
		{own, hookSessionStart, "", true},
		{child, hookSessionStart, "", false},
		{child, hookSessionEnd, "other", false},
		{own, hookSessionEnd, "clear", true},
		{child, hookSessionStart, "", false},
		{own, hookSessionEnd, "resume", true},
		{child, hookSessionStart, "", false},
		{own, hookSessionEnd, "other", true},
		{child, hookStop, "", false},
		{child, hookSessionStart, "", true},
	} {
		tracker = tracker.Save().Tracker()
		if got := isOwn(tracker, hook{Event: step.event, Reason: step.reason}, step.pid); got != step.counts {
			t.Errorf("step %d, %+v: got %v", i, step, got)
		}
	}
}

func FuzzSignals(f *testing.F) {
	agentstest.FuzzSignals(f, newPanel, `UserPromptSubmit "prompt":"a\u001bb"`)
}
