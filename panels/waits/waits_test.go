package waits_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	. "quay/panels/panelstest"
	"quay/panels/settings"
)

// waiting is a wait under way.
type waiting struct {
	outcomes chan []api.Outcome
	held     chan string
}

func begin(t *testing.T, w *Workspace, wait api.Wait) waiting {
	begun, waits := waiting{make(chan []api.Outcome, 1), make(chan string, 100)}, w.Script.Waits
	go func() {
		outcomes, _ := waits.For(t.Context(), wait, func(why string) { begun.held <- why })
		begun.outcomes <- outcomes
	}()
	return begun
}

func (w waiting) want(t *testing.T, results ...api.Result) []api.Outcome {
	t.Helper()
	outcomes := Receive(t, w.outcomes)
	if len(outcomes) != len(results) {
		t.Fatalf("the outcomes are %+v, not %v", outcomes, results)
	}
	for i, o := range outcomes {
		if o.Result != results[i] {
			t.Fatalf("the outcomes are %+v, not %v", outcomes, results)
		}
	}
	return outcomes
}

func one(t *testing.T, w *Workspace, id string) waiting {
	return begin(t, w, api.Wait{Panels: []string{id}})
}

func TestAWaitCountsEveryKindOfWorkAndEndsWithItsAnswer(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := w.AgentWith(api.Spec{Prompt: "the launch prompt"})
	finishes := func(wait waiting, answer string) {
		t.Helper()
		a.Answer(answer)
		wait.want(t, api.ResultDone)
		if got := Must(w.Script.Waits.Answer(a.ID))(t); got != answer {
			t.Errorf("after the wait the answer is %q, not %q", got, answer)
		}
	}
	finishes(one(t, w, a.ID), "first")
	one(t, w, a.ID).want(t, api.ResultDone)

	for _, text := range []string{"one", "two"} {
		Must(w.Script.Messages.Send(t.Context(), a.ID, text, false))(t)
	}
	wait := one(t, w, a.ID)
	for !strings.HasSuffix(strings.TrimSpace(a.Prompt()), "one") {
	}
	a.Answer("second")
	a.Prompt()
	select {
	case early := <-wait.outcomes:
		t.Fatalf("the wait ended between two messages, with %+v", early)
	default:
	}
	finishes(wait, "third")
}

func TestEachWayToStopHasItsResult(t *testing.T) {
	t.Parallel()
	w := Open(t)
	asks, fails, dies, works := w.Agent("asks"), w.Agent("fails"), w.Agent("dies"), w.Agent("works")
	for _, a := range []*Agent{asks, fails, dies, works} {
		a.Begin("work")
	}
	all := begin(t, w, api.Wait{Panels: []string{asks.ID, fails.ID, dies.ID, w.Command("true"), w.Command("sh", "-c", "exit 7")}})
	first := begin(t, w, api.Wait{Panels: []string{works.ID, fails.ID}, Any: true})
	patient := begin(t, w, api.Wait{Panels: []string{asks.ID}, Patient: true})
	fails.Fail("overloaded")
	if o := first.want(t, api.ResultFailed)[0]; o.Name != "fails" || !strings.Contains(o.Text, "overloaded") {
		t.Errorf("the first outcome is %+v", o)
	}
	approval, _ := asks.Ask("make clean")
	dies.Exit(1)
	all.want(t, api.ResultNeedsYou, api.ResultFailed, api.ResultFailed, api.ResultExited, api.ResultFailed)
	if why := Receive(t, patient.held); !strings.Contains(why, "asks needs you") {
		t.Errorf("a held wait says %q", why)
	}
	Check(t, w.User.Approvals.Decide(approval.ID, status.Allow))
	asks.Answer("clean")
	patient.want(t, api.ResultDone)

	closed := one(t, w, works.ID)
	Check(t, w.Script.Panels.Close(works.ID))
	closed.want(t, api.ResultFailed)
}

func TestAWaitSaysWhyAMessageIsHeld(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := w.Agent("builder")
	Must(w.Script.Terminals.Type(a.ID, []byte("my draft")))(t)
	Must(w.Script.Messages.Send(t.Context(), a.ID, "hello", false))(t)
	if why := Receive(t, one(t, w, a.ID).held); !strings.Contains(why, "draft") {
		t.Errorf("the wait says %q", why)
	}
}

func TestAQuestionThatIsAnsweredWhileOthersWorkDoesNotEndTheWait(t *testing.T) {
	t.Parallel()
	w := Open(t)
	asks, works := w.Agent("asks"), w.Agent("works")
	asks.Begin("work")
	works.Begin("work")
	wait := begin(t, w, api.Wait{Panels: []string{asks.ID, works.ID}})
	approval, _ := asks.Ask("make clean")
	if why := Receive(t, wait.held); !strings.Contains(why, "asks needs you") {
		t.Errorf("the wait says %q", why)
	}
	Check(t, w.User.Approvals.Decide(approval.ID, status.Allow))
	w.WaitStatus(asks.ID, status.Working)
	works.Answer("worked")
	asks.Answer("clean")
	wait.want(t, api.ResultDone, api.ResultDone)
}

func TestAPromptThatHasNotReachedItsAgentIsWork(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.Configure(func(s *settings.Settings) { s.Projects[w.Project] = settings.Project{WorktreeSetup: "cat"} })
	id := w.Start(api.Spec{Kind: "claude", Prompt: "first task", Worktree: true})
	if why := Receive(t, one(t, w, id).held); !strings.Contains(why, "set-up") {
		t.Errorf("during the set-up the wait says %q", why)
	}
	w.Reopen()
	wait := one(t, w, id)
	select {
	case early := <-wait.outcomes:
		t.Fatalf("the wait ended before the agent had its prompt, with %+v", early)
	case why := <-wait.held:
		if !strings.Contains(why, "has not started") {
			t.Errorf("after a quit the wait says %q", why)
		}
	}
	Must(w.Script.Terminals.Type(id, nil))(t)
	w.AgentIn(id).Answer("done at last")
	wait.want(t, api.ResultDone)
}

func TestAnAgentThatCannotStartAfterItsSetUpIsAnEvent(t *testing.T) {
	t.Parallel()
	w := Open(t)
	w.Configure(func(s *settings.Settings) {
		s.Projects[w.Project] = settings.Project{WorktreeSetup: `until [ -e "$HOME/go" ]; do sleep 0.02; done`}
	})
	id := w.Start(api.Spec{Kind: "claude", Prompt: "first task", Worktree: true})
	events, cancel := w.Script.Events()
	defer cancel()
	Check(t, os.RemoveAll(w.Panel(id).Dir))
	Check(t, os.WriteFile(filepath.Join(w.Home, "go"), nil, 0o600))
	event := Receive(t, events)
	for event.ID != id {
		event = Receive(t, events)
	}
	if event.Type != api.EventExited || !strings.Contains(event.Text, "could not be started") {
		t.Errorf("the event is %+v", event)
	}
	one(t, w, id).want(t, api.ResultFailed)
}

func TestAMessageThatIsHeldForTheUserIsAnEvent(t *testing.T) {
	t.Parallel()
	w := Open(t)
	from, to := w.Agent("careful"), w.AgentWith(api.Spec{Name: "bold", SkipPermissions: true})
	events, cancel := w.Script.Events()
	defer cancel()
	from.Call("quay_send_message", Args{"target_terminal_id": to.ID, "message": "hello", "wait_for_reply": false})
	if e := Receive(t, events); e.Type != api.EventNeedsYou || e.ID != to.ID || e.Name != "bold" || e.Project != w.Project || !strings.Contains(e.Text, "from careful is held") {
		t.Errorf("the event is %+v", e)
	}
}

func TestAShellIsWaitedForUntilItsCommandEndsOrItShowsTheText(t *testing.T) {
	t.Parallel()
	w := Open(t)
	id := w.Start(api.Spec{Kind: agents.Shell})
	send := func(keys string) { Must(w.Script.Terminals.Type(id, []byte(keys)))(t) }
	matched := begin(t, w, api.Wait{Panels: []string{id}, Match: `^port \d+$`})
	// Keys that come before the shell is up are echoed before its prompt, which then begins the output's first line.
	send("sh -c 'echo; echo port $((40+2)); seq 500; head -n 1; echo all$((1))done'\r")
	if o := matched.want(t, api.ResultMatched)[0]; o.Text != "port 42" {
		t.Errorf("what matched is %q", o.Text)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if outcomes, err := w.Script.Waits.For(ctx, api.Wait{Panels: []string{id}}, func(string) {}); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a shell whose command still reads gave %+v, %v", outcomes, err)
	}
	wait := one(t, w, id)
	send("\r")
	if wait.want(t, api.ResultDone); !strings.Contains(w.Screen(id), "all1done") {
		t.Errorf("the wait ended at:\n%s", w.Screen(id))
	}
	begin(t, w, api.Wait{Panels: []string{w.Command("true")}, Match: "never"}).want(t, api.ResultFailed)
	_, err := w.Script.Waits.For(t.Context(), api.Wait{Panels: []string{id}, Match: "("}, nil)
	Refused(t, err, "regular expression")
}

func TestEventsBeginAtATimeAndAReaderThatStallsIsDropped(t *testing.T) {
	t.Parallel()
	w := Open(t)
	since := time.Now()
	a := w.Agent("builder")
	a.Begin("use DB_PASSWORD=hunter2x9Zq")
	events, ended := make(chan api.Event), make(chan error, 1)
	go func() {
		ended <- w.Script.Waits.Events(t.Context(), since, func(event api.Event) error { events <- event; return nil })
	}()
	if opened, working := Receive(t, events), Receive(t, events); opened.Type != api.EventOpened || working.Type != api.EventWorking || working.Text != "" {
		t.Fatalf("the events are %+v and %+v", opened, working)
	}
	a.Answer("used")
	if done := Receive(t, events); done.Type != api.EventDone || !strings.HasPrefix(done.Text, "use DB_PASSWORD") || strings.Contains(done.Text, "hunter2") {
		t.Fatalf("the event is %+v", done)
	}
	a.Print(strings.Repeat("\x1b]7501;state=done\a\x1b]7501;state=working\a", api.MaxUnreadEvents) + "caught up")
	w.WaitText(a.ID, "caught up")
	for {
		select {
		case <-events:
		case err := <-ended:
			Refused(t, err, "was dropped")
			return
		}
	}
}
