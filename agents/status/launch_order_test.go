package status

import "testing"

func TestALaunchPromptIsOneTurnEvenIfItsHookOvertakesTheFirstReport(t *testing.T) {
	tracker := NewTracker(true)
	tracker.ExpectPrompt()
	tracker.Rest(false)
	tracker.PromptBegan()
	for _, state := range []string{"idle", "working"} {
		if tracker.Report(Report{State: state}); tracker.State().Status != Working || tracker.State().Turns != 1 {
			t.Fatalf("after %s: %+v", state, tracker.State())
		}
	}
	if tracker.Report(Report{State: "idle"}); tracker.State().Status != Idle {
		t.Error("an interrupt did not end the turn")
	}
}
