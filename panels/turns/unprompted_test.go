package turns_test

import (
	"testing"

	"quay/agents/status"
)

func TestWorkBeforeAnyPromptIsNoTurn(t *testing.T) {
	s := open(t)
	a := s.Agent("a")
	a.Report("working", "")
	s.WaitStatus("a", status.Working)
	s.write("mine", "0")
	a.Report("idle", "")
	s.WaitStatus("a", status.Idle)

	a.Begin("typed")
	s.write("one", "agent")
	a.Answer("done")
	if got := s.turns("a"); got != "typed: one" {
		t.Errorf("the turns are %q", got)
	}
}
