package followup

import (
	"slices"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/panelstest"
	"quay/ui/uitest"
)

func TestAFollowUpWaitsAndCanBeEditedOrTakenBack(t *testing.T) {
	w := panelstest.Open(t)
	o, a := uitest.On(t, w, Feature), w.Agent("builder")
	a.Begin("Build it")
	waitQueue := func(want ...string) {
		t.Helper()
		o.DrawUntil(func() bool {
			var texts []string
			for _, m := range o.Snapshot().Focused().Queue {
				texts = append(texts, m.Text)
			}
			return slices.Equal(texts, want)
		})
	}
	o.RunCommand("follow_up")
	o.TypeText("Add tests")
	o.Press(key.NameReturn, key.ModShortcut)
	waitQueue("Add tests")

	o.RunCommand("edit_follow_up")
	waitQueue()
	o.TypeText(" never")
	o.Press(key.NameEscape, 0)
	waitQueue("Add tests")

	// Giving up an edit loses neither a second follow-up that was opened, nor the draft.
	o.RunCommand("follow_up")
	o.TypeText("Then lint")
	o.Press(key.NameReturn, key.ModShortcut)
	waitQueue("Add tests", "Then lint")
	o.RunCommand("follow_up")
	o.TypeText("A draft")
	o.RunCommand("edit_follow_up")
	waitQueue("Add tests")
	o.RunCommand("edit_follow_up")
	waitQueue()
	o.Press(key.NameEscape, 0)
	waitQueue("Add tests", "Then lint")
	o.RunCommand("follow_up")
	o.Press(key.NameReturn, key.ModShortcut)
	waitQueue("Add tests", "Then lint", "A draft")
	for _, m := range a.Panel().Queue[1:] {
		panelstest.Check(t, w.User.Messages.Drop(m.Number))
	}
	waitQueue("Add tests")

	o.RunCommand("take_back_follow_up")
	waitQueue()
	o.RunCommand("follow_up")
	o.TypeText(" and docs")
	o.Press(key.NameReturn, key.ModShortcut)
	waitQueue("Add tests and docs")

	a.Answer("Built.")
	if a.Prompt(); len(a.Prompts()) != 2 || !strings.HasSuffix(a.Prompts()[1], "Add tests and docs") {
		t.Errorf("the agent was given %q", a.Prompts())
	}
	waitQueue()
	o.TypeText("back in the terminal")
	w.WaitText(a.ID, "back in the terminal")
}

func TestAMessageForAnAgentWhoseTurnFailedIsQueuedAndSaysWhy(t *testing.T) {
	w := panelstest.Open(t)
	a := w.Agent("builder")
	a.Begin("Build it")
	a.Fail("overloaded")
	result := panelstest.Must(w.User.Messages.Send(t.Context(), a.ID, "Resolve the conflict", false))(t)
	if said := result.Sentence(); !strings.Contains(said, "is queued: ") || !strings.Contains(said, "failed") {
		t.Errorf("the user is told %q", said)
	}
}

func TestAFollowUpThatIsBeingEditedOutlastsItsWindow(t *testing.T) {
	w := panelstest.Open(t)
	o, a := uitest.On(t, w, Feature), w.Agent("builder")
	a.Begin("Build it")
	panelstest.Must(w.User.Messages.Send(t.Context(), a.ID, "Add tests", false))(t)
	stored := func(want string) func() bool {
		return func() bool { return panelstest.Must(w.User.Tasks.FollowUp(a.ID))(t) == want }
	}
	o.DrawUntil(func() bool { return len(o.Snapshot().Focused().Queue) == 1 })
	o.RunCommand("edit_follow_up")
	o.DrawUntil(func() bool { return len(o.Snapshot().Focused().Queue) == 0 })
	o.TypeText(" and docs")
	o.DrawUntil(stored("Add tests and docs"))

	o = uitest.On(t, w, Feature)
	o.RunCommand("follow_up")
	o.TypeText(" too")
	o.DrawUntil(stored("Add tests and docs too"))
	o.Press(key.NameReturn, key.ModShortcut)
	o.DrawUntil(stored(""))
	if queue := a.Panel().Queue; len(queue) != 1 || queue[0].Text != "Add tests and docs too" {
		t.Errorf("the queue is %+v", queue)
	}
}
