package status

import (
	"os"
	"os/exec"
	"testing"
)

func TestOnlyTheOwnersHooksCount(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	crashed, own, child := ended.Process.Pid, os.Getpid(), os.Getppid()
	tracker := NewTracker(true)
	for i, step := range []struct {
		pid           int
		event, reason string
		counts        bool
	}{
		{crashed, HookSessionStart, "", true},
		{child, HookPrompt, "", false},
		{own, HookSessionStart, "", true},
		{child, HookSessionStart, "", false},
		{child, HookSessionEnd, "other", false},
		{own, HookSessionEnd, "clear", true},
		{child, HookSessionStart, "", false},
		{own, HookSessionEnd, "resume", true},
		{child, HookSessionStart, "", false},
		{own, HookSessionEnd, "other", true},
		{child, HookStop, "", false},
		{child, HookSessionStart, "", true},
	} {
		tracker = tracker.Save().Tracker()
		if got := tracker.OwnsClaudeHook(ClaudeHook{Event: step.event, Reason: step.reason, PID: step.pid}); got != step.counts {
			t.Errorf("step %d, %+v: got %v", i, step, got)
		}
	}
}
