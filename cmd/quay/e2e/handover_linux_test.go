package e2e

import (
	"encoding/json"
	"strings"
	"syscall"
	"testing"
	"time"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

func TestAConsentLastsAsLongAsBothAgentsProcesses(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Window()
	sender, target := q.Agent("claude", "sender"), q.Agent("claude", "target", "--skip-permissions")
	const held = "the user must allow it"
	rig.WantText(t, rig.Post(sender, "target", "first"), held)
	w.Key("ctrl+shift+j")
	rig.WaitFocused(q, w, "target")
	rig.WaitColour(w, "the bar", rig.DarkUI.WarningFill, true)
	w.Key("ctrl+shift+y")
	target.WaitSubmitted(1)
	for i, interrupt := range []func(){func() { q.Run("restart") }, q.Crash} {
		interrupt()
		rig.Post(sender, "target", "again")
		target.WaitSubmitted(2 + i)
	}
	restartAfterQuit(q)
	q.Run("send", "sender", "wake up", "--wait")
	rig.WantText(t, rig.Post(sender.Agent(), "target", "after a quit"), held)
}

func TestAReplyThatArrivedIsNotSentAgain(t *testing.T) {
	q, sender, _ := twoAgents(t)
	rig.WantText(t, <-rig.AskLater(t, sender, "target", "hello"), model.Ack)
	q.Run("restart")
	q.Run("send", "sender", "last", "--wait")
	if got := sender.Journal().Submitted; len(got) != 1 {
		t.Errorf("the sender was given %q", got)
	}
}

func TestARestartKeepsNothingToHandOverAndTheCardOfAClosedAgent(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	q.Model.On("just looking", model.Call("memory_capture", json.RawMessage(`{"nothing":true}`)), model.Say("Looked."))
	q.Run("send", q.Agent("claude", "idler").ID, "just looking", "--wait")
	q.Run("send", q.Agent("claude", "worker").ID, "real work", "--wait")
	q.Run("close", "worker")
	q.Run("restart")
	q.Run("quit")
	if cards := exportedCards(t, q); len(cards) != 1 || cards[0].Title != "real work" {
		t.Errorf("the cards are %+v, want the worker's alone", cards)
	}
}

func TestAQueuedVerdictIsTypedOnceAcrossACrashAndAQuit(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	gittest.Init(t, q.Project)
	rig.SetChecks(q, "true")
	q.Model.On("You are the author", model.Stall())
	w := q.Window()
	lead := q.Agent("claude", "lead")
	lead.Call("machina_submit_work_order", rig.OrderArgs{"title": "First", "objective": "O", "allowed_output_paths": []string{"src"}})
	rig.Admit(w)
	q.WriteFile(rig.WaitOrder(q, lead, "WO-1", "working").Worktree+"/src/new", "text")
	author := q.Find("wo-1").WaitStatus("working").Agent()
	author.Call("machina_submit_deliverable", rig.OrderArgs{"work_order_id": "WO-1"})
	lead.WaitText("has passed")
	q.Crash()
	restartAfterQuit(q)
	rig.WantText(t, author.WaitSubmitted(2)[1], "Delivery 1", "passed")
	restartAfterQuit(q)
	for _, a := range []*rig.Agent{author, lead} {
		q.Run("send", a.ID, "last", "--wait")
		if got := a.Journal().Submitted; strings.Count(strings.Join(got, ""), "[from Quay") != 1 {
			t.Errorf("%s was given %q", a.Info().Name, got)
		}
	}
}

// A CLI that is short of processor time stops drawing in the middle of a turn.
func TestAStillScreenIsNotTheEndOfAListenersTurn(t *testing.T) {
	eachKind(t, []string{"pi", "copilot"}, func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		answer, release := model.Say("the first is done").Held()
		q.Model.On("first task", answer)
		p := q.Open(kind, "p")
		q.Run("send", "p", "first task")
		q.WaitPrompt(kind, "first task")
		pid := p.WaitText("Working").Info().PID
		q.Run("send", "p", "second task")
		for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGCONT} {
			syscall.Kill(pid, signal)
			time.Sleep(2 * time.Second) // The passing of time is the input here.
		}
		if p.Shows("second task") {
			t.Errorf("it was typed into the running turn:\n%s", p.Screen())
		}
		release()
		rig.WantText(t, q.WaitPrompt(kind, "second task").Body, "the first is done")
	})
}
