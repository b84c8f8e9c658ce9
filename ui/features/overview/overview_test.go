package overview_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"
	"golang.org/x/exp/shiny/materialdesign/icons"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/panelstest"
	"quay/ui/features/overview"
	"quay/ui/features/questions"
	"quay/ui/kit"
	"quay/ui/shell"
	"quay/ui/uitest"
)

const chord = key.ModCtrl | key.ModShift

func open(t *testing.T, w *panelstest.Workspace, more ...func(shell.Host) shell.Feature) *uitest.Window {
	o := uitest.On(t, w, append(more, overview.Feature, questions.Feature)...)
	w.User.View.SetInFront(true)
	o.RunCommand("overview")
	o.Draw()
	return o
}

func wantChosen(t *testing.T, o *uitest.Window, name string) {
	t.Helper()
	if o.Draw(); o.View() == nil || o.FocusedPanel() == nil || o.FocusedPanel().Name != name {
		t.Fatalf("the view is %v and its agent %+v, want %s", o.View(), o.FocusedPanel(), name)
	}
}

func TestTenWaitingAgentsAreClearedByKeyWithoutLeaving(t *testing.T) {
	w := panelstest.Open(t)
	projects := []string{w.Project, w.OpenProject()}
	var decisions []<-chan string
	for i := range 10 {
		a := w.AgentWith(api.Spec{Name: fmt.Sprint("agent", i), Dir: projects[i%2]})
		a.Begin("work")
		_, decided := a.Ask(fmt.Sprint("make part", i))
		w.WaitStatus(a.ID, status.Waiting)
		decisions = append(decisions, decided)
	}
	before := w.Snapshot()
	o := open(t, w)
	for i, decided := range decisions {
		wantChosen(t, o, fmt.Sprint("agent", i))
		o.Press("Y", 0) // A bare letter answers nothing.
		o.Press(key.Name([]string{"Y", "X"}[i%2]), chord)
		if got := panelstest.Receive(t, decided); got != []string{"allow", "deny"}[i%2] {
			t.Fatalf("agent%d was told %q", i, got)
		}
		w.WaitStatus(fmt.Sprint("agent", i), status.Working)
		wantChosen(t, o, fmt.Sprint("agent", i))
		o.Press(key.NameDownArrow, 0)
	}
	o.Press(key.NameEscape, 0)
	if now := w.Snapshot(); o.View() != nil || now.ShownProject != before.ShownProject || now.Shown().Layout != before.Shown().Layout || now.Shown().Focused != before.Shown().Focused {
		t.Errorf("the Overview is still open, or has changed the panes")
	}
}

func TestAResultIsUnreadUntilItIsChosen(t *testing.T) {
	w := panelstest.Open(t)
	covered, asking := w.Agent("covered"), w.Agent("asking")
	covered.Begin("round the totals")
	asking.Begin("pick a port")
	asking.Block("Which port?")
	o := open(t, w)
	wantChosen(t, o, "asking")
	covered.Answer("Rounded.")
	if p := w.WaitStatus(covered.ID, status.Idle); !p.Unread || w.Snapshot().Focused().ID != covered.ID {
		t.Fatal("an answer in the focused pane counts as read under a view")
	}
	wantChosen(t, o, "asking")
	o.Press(key.NameDownArrow, 0)
	if wantChosen(t, o, "covered"); covered.Panel().Unread {
		t.Error("a result that is on screen is unread")
	}
}

func TestAReplyStaysWithItsAgentAndRestartsAFailedOne(t *testing.T) {
	w := panelstest.Open(t)
	failed, other := w.Agent("failed"), w.Agent("other")
	failed.Begin("migrate")
	failed.Fail("Overloaded")
	o := open(t, w)
	reply := func(text string) {
		o.Press("R", 0)
		o.TypeText(text)
	}
	reply("try again")
	o.Press(key.NameEscape, 0)
	o.Press(key.NameDownArrow, 0)
	reply("hello")
	o.Press(key.NameReturn, key.ModShortcut)
	if got := other.Prompt(); !strings.HasSuffix(got, "hello") || strings.Contains(got, "again") {
		t.Errorf("the other agent got %q", got)
	}
	o.Press(key.NameHome, 0)
	reply("")
	o.Press(key.NameReturn, key.ModShortcut)
	if got := failed.Prompt(); !strings.HasSuffix(got, "try again") {
		t.Errorf("the failed agent got %q", got)
	}
}

func TestTheFilterAndOtherFeaturesCommands(t *testing.T) {
	w := panelstest.Open(t)
	w.Agent("first")
	elsewhere := w.OpenProject()
	w.AgentWith(api.Spec{Name: "second", Dir: elsewhere}).Begin("Round the Invoices")
	w.User.View.ShowProject(w.Project)
	var about []string
	o := open(t, w, func(w shell.Host) shell.Feature {
		view := &shell.View{Title: "Changes", Icon: icons.ActionList, Focus: func(layout.Context) {}, Content: kit.Nothing}
		note := func() { about = append(about, w.Snapshot().Focused().Name) }
		return shell.Feature{Commands: []shell.Command{
			{ID: "undo_turn", Run: shell.Act(note)}, {ID: "changes", Run: shell.Act(func() { note(); w.ShowView(view) })},
		}}
	})
	wantChosen(t, o, "first")
	o.Press("/", 0)
	o.TypeText("invoices round\n")
	wantChosen(t, o, "second")
	o.Press("F", 0) // There is no such command here.
	o.Press("U", 0)
	o.Press("C", 0)
	if o.Draw(); fmt.Sprint(about) != "[second second]" || o.View().Title != "Changes" || o.Project().ID != elsewhere {
		t.Fatalf("the commands were about %v, and the project is %s", about, o.Project().ID)
	}
	o.Press(key.NameEscape, 0)
	wantChosen(t, o, "second")
}

func TestKeysForAnAgentThatClosesReachNoOther(t *testing.T) {
	w := panelstest.Open(t)
	first, second := w.Agent("first"), w.Agent("second")
	o := open(t, w)
	o.Press(key.NameTab, 0)
	o.TypeText("one\n")
	if got := first.Prompt(); got != "one" {
		t.Fatalf("the terminal got %q", got)
	}
	panelstest.Check(t, w.User.Panels.Close(first.ID))
	wantChosen(t, o, "second")
	o.TypeText("zzz")
	o.Press(key.NameTab, 0)
	o.TypeText("two\n")
	if got := second.Prompt(); got != "two" {
		t.Errorf("the next agent got %q", got)
	}
}

func TestAgesAskForOneFrameAMinute(t *testing.T) {
	w := panelstest.Open(t)
	w.Agent("first")
	o := open(t, w)
	w.Wait("a still window", func() bool {
		o.Router.WakeupTime()
		o.Draw()
		at, wanted := o.Router.WakeupTime()
		return wanted && !at.IsZero() && at.Equal(at.Truncate(time.Minute))
	})
}

func TestWhatTheUserOpensIsNotHiddenBehindIt(t *testing.T) {
	w := panelstest.Open(t)
	w.Agent("first")
	o := open(t, w)
	w.Command("cat")
	wantChosen(t, o, "first")
	editor := w.Start(api.Spec{Kind: "command", Argv: []string{"cat"}, Focus: true})
	if o.Draw(); o.View() != nil || o.FocusedPanel().ID != editor {
		t.Error("the Overview covers a panel that was opened with the keyboard")
	}
}
