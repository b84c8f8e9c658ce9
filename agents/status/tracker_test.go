package status

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// play gives the tracker signals, each written as its source and its payload.
func play(t testing.TB, tracker *Tracker, signals ...string) {
	t.Helper()
	for _, signal := range signals {
		var err error
		switch source, payload, _ := strings.Cut(signal, " "); source {
		case "osc":
			state, kind, _ := strings.Cut(payload, ":")
			kind, message, _ := strings.Cut(kind, ":")
			tracker.Report(Report{State: state, Kind: kind, Message: message})
		case "title":
			tracker.GeminiTitle(payload)
		case "silent":
			tracker.Silent()
		case "exit":
			tracker.Exit("exited")
		case "notify":
			var notice CodexNotice
			err = json.Unmarshal([]byte(payload), &notice)
			tracker.CodexNotice(notice)
		case "event":
			var event OpenCodeEvent
			err = json.Unmarshal([]byte(payload), &event)
			tracker.OpenCodeEvent(event)
		default:
			hook := ClaudeHook{Event: source, SessionID: "s1"}
			err = json.Unmarshal([]byte("{"+payload+"}"), &hook)
			tracker.ClaudeHook(hook)
		}
		if _, fuzzing := t.(lenient); err != nil && !fuzzing {
			t.Fatalf("%s: %v", signal, err)
		}
	}
}

type lenient struct{ testing.TB }

const (
	connected = `event {"type":"server.connected"}`
	busy      = `event {"type":"session.status","properties":{"sessionID":"s","status":{"type":"busy"}}}`
	idle      = `event {"type":"session.status","properties":{"sessionID":"s","status":{"type":"idle"}}}`
	asked     = `event {"type":"permission.asked","properties":{"id":"p1","permission":"bash"}}`
	replied   = `event {"type":"permission.replied","properties":{"requestID":"p1"}}`
	aborted   = `event {"type":"session.error","properties":{"error":{"name":"MessageAbortedError"}}}`
	apiError  = `event {"type":"session.error","properties":{"error":{"name":"APIError","data":{"message":"400"}}}}`
)

func TestStatusAfterSignals(t *testing.T) {
	const done = Status("done")
	for _, test := range []struct {
		name    string
		signals []string
		want    Status
	}{
		{"nothing yet", nil, Starting},
		{"silence at start is a dialog", []string{"silent"}, Waiting},
		{"the dialog passes", []string{"silent", "osc idle"}, Idle},
		{"silence later is nothing", []string{"osc idle", "silent"}, Idle},
		{"a passing sign-in check", []string{"osc blocked:auth"}, Starting},
		{"Esc sends no Stop", []string{"osc idle", "UserPromptSubmit", "osc working", "osc idle"}, Idle},
		{"Esc before the report of work", []string{"osc idle", "UserPromptSubmit", "osc idle"}, Idle},
		{"a prompt's hook trails its whole turn", []string{"osc working", "osc done", "UserPromptSubmit"}, done},
		{"so does an approval's", []string{"osc working", "osc blocked:permission", "osc idle", "PermissionRequest"}, Idle},
		{"an API error", []string{"UserPromptSubmit", "osc working", "StopFailure", "osc error"}, Error},
		{"a key after done", []string{"osc working", "osc done", "osc idle"}, done},
		{"the idle reminder", []string{"UserPromptSubmit", "Stop", `Notification "notification_type":"idle_prompt"`}, done},
		{"a late tool event", []string{"UserPromptSubmit", "Stop", "PreToolUse", "PostToolUse", "SubagentStop"}, done},
		{"a subagent's stop", []string{"UserPromptSubmit", `Stop "agent_id":"a"`}, Working},
		{"background tasks", []string{"UserPromptSubmit", `Stop "background_tasks":[{}]`}, Working},
		{"a server is left running", []string{"UserPromptSubmit", `Stop "background_tasks":[{}]`, "osc working::1 shell still running"}, done},
		{"a queued prompt follows", []string{"UserPromptSubmit", "osc working", "UserPromptSubmit", "Stop"}, Working},
		{"an approval by hook alone", []string{"UserPromptSubmit", "PermissionRequest"}, Waiting},
		{"its tool has run", []string{"UserPromptSubmit", "PermissionRequest", "PostToolUse"}, Working},
		{"another tool ends during a dialog", []string{"osc working", "osc blocked:permission", "PostToolUse"}, Waiting},
		{"/clear", []string{"osc idle", "SessionStart", "SessionEnd", `SessionStart "session_id":"s2"`}, Idle},
		{"nothing revives an exit", []string{"exit", "osc working", "UserPromptSubmit", busy}, Exited},
		{"Gemini finishes", []string{"title ◇  Ready (x)", "title ✦  Working… (x)", "title ◇  Ready (x)"}, done},
		{"Gemini asks", []string{"title ✋  Action Required (x)"}, Waiting},
		{"OpenCode finishes", []string{connected, busy, busy, idle, idle}, done},
		{"OpenCode stays busy at a dialog", []string{connected, busy, asked, busy}, Waiting},
		{"OpenCode goes on", []string{connected, busy, asked, replied}, Working},
		{"OpenCode is interrupted", []string{connected, busy, aborted, idle, idle}, Idle},
		{"OpenCode fails", []string{connected, busy, apiError, idle, idle}, Error},
	} {
		tracker := NewTracker(true)
		play(t, tracker, test.signals...)
		got := tracker.State().Status
		if tracker.State().Finished {
			got = done
		}
		if got != test.want {
			t.Errorf("%s: %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAnswersNameTheirPrompts(t *testing.T) {
	var answers []Answer
	tracker := NewTracker(true)
	tracker.OnAnswer = func(answer Answer) { answers = append(answers, answer) }
	play(t, tracker,
		`UserPromptSubmit "prompt":"interrupted"`, "osc working", "osc idle",
		`UserPromptSubmit "prompt":"one"`, "osc working", `UserPromptSubmit "prompt":"two"`,
		`Stop "last_assistant_message":"1"`,
		`Stop "last_assistant_message":"started","background_tasks":[{}]`, "osc done",
		`UserPromptSubmit "prompt":"<task-notification>"`, `Stop "last_assistant_message":"2"`,
		`notify {"type":"agent-turn-complete","thread-id":"sub","last-assistant-message":"a subagent's"}`,
		`notify {"type":"agent-turn-complete","thread-id":"t","client":"codex-tui","input-messages":["three"],"last-assistant-message":"3"}`,
	)
	want := []Answer{
		{Prompts: []string{"one"}, Text: "1"},
		{Prompts: []string{"two"}, Text: "started", Provisional: true},
		{Prompts: []string{"two"}, Text: "2"},
		{Prompts: []string{"three"}, Text: "3"},
	}
	if diff := cmp.Diff(want, answers); diff != "" {
		t.Error(diff)
	}
}

func TestSessionsEndAtClearAndExit(t *testing.T) {
	var ended []Session
	tracker := NewTracker(true)
	tracker.OnSessionEnd = func(session Session) { ended = append(ended, session) }
	edit := `PostToolUse "tool_name":"Edit","tool_input":{"file_path":"a.go"}`
	play(t, tracker, "SessionStart", `UserPromptSubmit "prompt":"fix it\nplease"`, `PreToolUse "tool_name":"mcp__quay__quay_broadcast"`)
	if state := tracker.State(); state.Task != "fix it" || state.Tool != "quay_broadcast" {
		t.Errorf("the rail would show %+v", state)
	}
	play(t, tracker, edit, edit, `Stop "last_assistant_message":"fixed"`, `SessionStart "session_id":"s2"`, "SessionEnd",
		`UserPromptSubmit "session_id":"s2","prompt":"more"`, "exit")
	want := []Session{{ID: "s1", Task: "fix it\nplease", LastAnswer: "fixed", Files: []string{"a.go"}}, {ID: "s2", Task: "more"}}
	if diff := cmp.Diff(want, ended); diff != "" || tracker.State().SessionID != "s2" {
		t.Errorf("would resume %q\n%s", tracker.State().SessionID, diff)
	}
}

func FuzzSignals(f *testing.F) {
	f.Add(strings.Join([]string{connected, busy, asked, `UserPromptSubmit "prompt":"a\u001bb"`, "exit", "osc working"}, "\n"))
	f.Fuzz(func(t *testing.T, script string) {
		tracker, exited := NewTracker(true), false
		for signal := range strings.SplitSeq(script, "\n") {
			play(lenient{t}, tracker, signal)
			state := tracker.State()
			if exited && state.Status != Exited || strings.ContainsAny(state.Task+state.Tool+state.Reason, "\x1b\n\r") {
				t.Fatalf("after %q: %+v", signal, state)
			}
			exited = state.Status == Exited
		}
	})
}
