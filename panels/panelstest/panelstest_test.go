package panelstest_test

import (
	"slices"
	"strings"
	"testing"

	"quay/agents/status"
	"quay/panels/api"
	. "quay/panels/panelstest"
)

func TestAnAgentIsLedThroughItsStates(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := w.AgentWith(api.Spec{Name: "a", Prompt: "tidy up"})
	if prompt := a.Prompt(); prompt != "tidy up" || a.Dir != w.Project {
		t.Fatalf("it was asked %q in %s", prompt, a.Dir)
	}
	a.Answer("tidied")
	Must(w.User.Messages.Send(t.Context(), "a", "one\ntwo", false))(t)
	if prompt := a.Prompt(); !strings.HasSuffix(prompt, "one\ntwo") {
		t.Fatalf("it was asked %q", prompt)
	}
	a.Block("Which?")
	a.Fail("no credit")
	a.Exit(3)
	if reason := a.Panel().Reason; reason != "exited with status 3" {
		t.Errorf("it %s", reason)
	}
}

func TestAnAgentOutlivesAHandOverAndResumesAfterAQuit(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := w.Agent("a")
	a.Begin("count")
	w.HandOver()
	a.Print("said while away")
	w.Reopen()
	w.WaitText("a", "said while away")
	if p := a.Panel(); p.PID != a.PID || p.Status != status.Working || p.Task != "count" {
		t.Fatalf("after a handover it is %+v", p)
	}
	a.Answer("counted")
	session := a.Panel().SessionID

	w.Reopen()
	if !a.Panel().Dormant {
		t.Fatalf("after a quit it is %+v", a.Panel())
	}
	Must(w.User.Messages.Send(t.Context(), "a", "again", false))(t)
	resumed := w.AgentIn("a")
	if prompt := resumed.Prompt(); !strings.HasSuffix(prompt, "again") || !slices.Contains(resumed.Args, session) {
		t.Errorf("it was started with %q and asked %q", resumed.Args, prompt)
	}
}
