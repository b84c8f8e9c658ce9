package terminal_test

import (
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/panelstest"
)

func TestAResultIsMaskedAndOutlastsARestartAndAQuit(t *testing.T) {
	w := panelstest.Open(t)
	a, failed := w.Agent("builder"), w.Command("sh", "-c", "exit 3")
	a.Begin("fix the login")
	a.Answer("Fixed.\nIt was DB_PASSWORD=hunter2x9Zq")
	first := w.WaitPanel(a.ID, "its answer", func(p *api.Panel) bool { return p.Answer != "" && p.Unread })
	if !strings.HasPrefix(first.Answer, "Fixed.\n") || strings.Contains(first.Answer, "hunter2") {
		t.Fatalf("the answer is %q", first.Answer)
	}
	w.WaitStatus(failed, status.Exited)
	check := func(when string) {
		t.Helper()
		if p := w.Panel(a.ID); p.LatestAnswer() != first.Answer || !p.Unread || !p.Completed || !p.Since.Equal(first.Since) {
			t.Errorf("%s the agent has %+v, unread %v, since %v", when, p.Activity, p.Unread, p.Since)
		}
		if p := w.Panel(failed); p.ExitCode == nil || *p.ExitCode != 3 || !p.Unread {
			t.Errorf("%s the command has %+v, unread %v", when, p.Activity, p.Unread)
		}
	}
	w.HandOver()
	w.Reopen()
	check("after a restart")
	w.Reopen()
	check("after a quit")
	w.User.View.SetWindowOpen(true)
	a = w.AgentIn(a.ID)
	check("once it has been woken")
	a.Begin("and the logout")
	if p := a.Panel(); p.Answer != first.Answer || p.LatestAnswer() != "" || p.Completed || p.Unread {
		t.Errorf("in the next turn it has %+v, unread %v", p.Activity, p.Unread)
	}
}

func TestAShellShowsItsCommandAndItsFailure(t *testing.T) {
	w := panelstest.Open(t)
	id := w.Start(api.Spec{Kind: agents.Shell})
	send := func(keys string) { panelstest.Must(w.Script.Terminals.Type(id, []byte(keys)))(t) }
	send("head -n 1; printf '\\033]133;D;2\\a'\r")
	w.WaitPanel(id, "its command", func(p *api.Panel) bool { return p.Running == "head -n 1" })
	send("\r")
	w.WaitPanel(id, "its failure", func(p *api.Panel) bool {
		return p.Running == "" && p.Unread && p.Failure == api.CommandFailure{Command: "head -n 1", Code: 2}
	})
	send("cat\r")
	w.WaitPanel(id, "the next command", func(p *api.Panel) bool { return p.Running == "cat" && p.Failure.Code == 0 })
}

func TestAnAnswerThatOvertakesItsTurnIsThatTurns(t *testing.T) {
	w := panelstest.Open(t)
	a := w.Agent("builder")
	for turn, answer := range []string{"First.", "Second."} {
		a.PostTurn("go on", answer)
		a.Report("working", "")
		a.Report("done", "")
		w.WaitPanel(a.ID, "the turn's end", func(p *api.Panel) bool { return p.Turns == turn+1 && p.Finished })
		if got := a.Panel().LatestAnswer(); got != answer {
			t.Errorf("the latest answer is %q, want %q", got, answer)
		}
	}
	if a.Begin("a third"); a.Panel().LatestAnswer() != "" {
		t.Error("a new turn has an answer")
	}
}
