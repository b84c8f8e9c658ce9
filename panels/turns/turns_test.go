package turns_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/panels/api"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
)

type stage struct {
	*Workspace
	t *testing.T
}

func open(t *testing.T) stage {
	t.Parallel()
	return stage{Open(t), t}
}

func (s stage) write(name, text string) { gittest.Write(s.t, s.Project, name, text) }

func (s stage) want(name, text string) {
	s.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(s.Project, name)); string(got) != text {
		s.t.Fatalf("%s holds %q, want %q", name, got, text)
	}
}

// turns sums up an agent's turns as "TASK: FILE FILE; TASK: FILE".
func (s stage) turns(agent string) string {
	var all []string
	for _, turn := range Must(s.Script.Turns.List(s.t.Context(), agent))(s.t) {
		text := turn.Task + ":"
		for _, file := range turn.Files {
			text += " " + file.Path
		}
		if turn.Undone {
			text += " (undone)"
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func (s stage) undo(request api.UndoRequest, paths ...string) error {
	plan, err := s.Script.Turns.Plan(s.t.Context(), request)
	if err == nil {
		_, err = s.Script.Turns.Undo(plan, paths)
	}
	return err
}

func TestEachKindOfPromptBeginsATurnWithoutTheUsersEarlierEdits(t *testing.T) {
	s := open(t)
	s.write("mine", "0")
	a := s.AgentWith(api.Spec{Name: "a", Prompt: "launched"})
	s.write("one", "agent")
	a.Prompt()
	a.Answer("done")
	s.turns("a")

	s.write("mine", "1")
	a.Begin("typed")
	s.write("two", "agent")
	Refused(t, s.undo(api.UndoRequest{Panel: "a"}), "still in turn 2")
	a.Answer("done")
	s.turns("a")

	s.write("mine", "2")
	Must(s.User.Messages.Send(t.Context(), "a", "sent", false))(t)
	a.Prompt()
	s.write("three", "agent")
	a.Fail("no credit")
	if got := s.turns("a"); !strings.HasPrefix(got, "launched: one; typed: two; ") || !strings.HasSuffix(got, "sent: three") {
		t.Errorf("the turns are %s", got)
	}
}

func TestUndoOutlastsAQuitTellsTheAgentAndCanBeRedone(t *testing.T) {
	s := open(t)
	a := s.Agent("a")
	a.Begin("first")
	s.write("a.txt", "first\n")
	a.Answer("done")
	a.Begin("second")
	s.write("a.txt", "second\n")
	s.Reopen() // in the middle of the turn
	gittest.Git(t, s.Project, "gc", "--quiet", "--prune=now")

	Check(t, s.undo(api.UndoRequest{Panel: "a"}))
	s.want("a.txt", "first\n")
	if told := s.AgentIn("a").Prompt(); !strings.Contains(told, "undid your turn 2") || !strings.Contains(told, "a.txt") {
		t.Errorf("the agent was told %q", told)
	}
	// It is at work on that message, which has changed nothing.
	Check(t, s.undo(api.UndoRequest{Panel: "a"}))
	s.want("a.txt", "1\n2\n3\n")
	if got := s.turns("a"); !strings.HasPrefix(got, "first: a.txt (undone); second: a.txt (undone); ") || !strings.HasSuffix(got, ":") {
		t.Errorf("the turns are %s", got)
	}
	Refused(t, s.undo(api.UndoRequest{Panel: "a"}), "nothing to undo")
	for _, text := range []string{"first\n", "second\n"} {
		Check(t, s.undo(api.UndoRequest{Panel: "a", Redo: true}))
		s.want("a.txt", text)
	}
	Refused(t, s.undo(api.UndoRequest{Panel: "a", Redo: true}), "nothing to redo")
}

func TestATurnGoesOnThroughARestart(t *testing.T) {
	s := open(t)
	a := s.Agent("a")
	a.Begin("long")
	s.write("one", "agent")
	s.HandOver()
	s.write("two", "agent")
	s.Reopen()
	a.Answer("done")
	if got := s.turns("a"); got != "long: one two" {
		t.Errorf("the turns are %s", got)
	}
	Check(t, s.undo(api.UndoRequest{Panel: "a"}))
	s.want("two", "")
}

func TestWhatAnotherAgentMayHaveWrittenIsUndoneOnlyByName(t *testing.T) {
	s := open(t)
	a, b := s.Agent("a"), s.Agent("b")
	a.Begin("early")
	s.write("alone", "a")
	b.Begin("late")
	s.write("by-a", "a")
	s.write("by-b", "b")
	a.Answer("done")
	s.turns("a")
	s.write("after", "b")
	b.Answer("done")

	err := s.undo(api.UndoRequest{Panel: "a"})
	if Refused(t, err, "by-b may be the work of b"); strings.Contains(err.Error(), "alone") || strings.Contains(err.Error(), "after") {
		t.Error(err)
	}
	s.want("alone", "a")
	Check(t, s.undo(api.UndoRequest{Panel: "a"}, "alone", "by-a"))
	for name, text := range map[string]string{"alone": "", "by-a": "", "by-b": "b", "after": "b"} {
		s.want(name, text)
	}
}

func TestAnAgentInANestedRepositoryIsNotTakenForTheOneAroundIt(t *testing.T) {
	s := open(t)
	s.write("nested/b", "")
	gittest.Init(t, filepath.Join(s.Project, "nested"))
	outer, inner := s.Agent("outer"), s.AgentWith(api.Spec{Name: "inner", Dir: filepath.Join(s.Project, "nested")})
	outer.Begin("out")
	inner.Begin("in")
	s.write("nested/b", "inner")
	inner.Answer("done")
	s.turns("inner")
	s.write("c", "outer")
	outer.Answer("done")
	if err := s.undo(api.UndoRequest{Panel: "outer"}); err == nil || err.Error() != "Nothing was changed.\nnested/b may be the work of inner, who worked there at the same time." {
		t.Error(err)
	}
}

func TestAFileThatChangesAfterThePlanStopsTheUndo(t *testing.T) {
	s := open(t)
	s.write("long", strings.Repeat("line\n", 20))
	a := s.Agent("a")
	a.Begin("edit")
	s.write("long", "top\n"+strings.Repeat("line\n", 20))
	a.Answer("done")
	plan := Must(s.User.Turns.Plan(t.Context(), api.UndoRequest{Panel: "a", WithDiff: true}))(t)
	if len(plan.Diff) != 1 || plan.Diff[0].Removed != 1 {
		t.Errorf("the plan shows %+v", plan.Diff)
	}
	s.write("long", "top\n"+strings.Repeat("line\n", 20)+"mine\n")
	_, err := s.User.Turns.Undo(plan, nil)
	Refused(t, err, "long changed after you were shown it")
	Check(t, s.undo(api.UndoRequest{Panel: "a"}))
	s.want("long", strings.Repeat("line\n", 20)+"mine\n")
	Refused(t, s.undo(api.UndoRequest{Panel: "a", Turn: 9}), "no record of a turn 9")
	Refused(t, s.undo(api.UndoRequest{Panel: s.Command("cat")}), "not an agent")
}

func TestTurnsFollowAProjectThatMoves(t *testing.T) {
	s := open(t)
	a := s.Agent("a")
	a.Begin("edit")
	s.write("a.txt", "spoilt")
	a.Answer("done")
	s.turns("a")
	moved := s.Project + " moved"
	Check(t, os.Rename(s.Project, moved))
	s.Project = Must(s.User.Projects.Open(moved))(t)
	Check(t, s.undo(api.UndoRequest{Panel: "a"}))
	s.want("a.txt", "1\n2\n3\n")
}

func TestAFloodOfTurnsIsJoinedAndTheNextIsUndone(t *testing.T) {
	s := open(t)
	a := s.Agent("a")
	a.Begin("flood")
	a.Print(strings.Repeat("\x1b]7501;state=done\a\x1b]7501;state=working\a", 1000) + "caught up")
	s.WaitText(a.ID, "caught up")
	a.Answer("done")
	if turns := strings.Count(s.turns("a"), ";") + 1; turns >= 1000 {
		t.Errorf("%d turns were recorded one by one", turns)
	}
	a.Begin("after")
	s.write("a.txt", "after\n")
	a.Answer("done")
	Check(t, s.undo(api.UndoRequest{Panel: "a"}))
	s.want("a.txt", "1\n2\n3\n")
}

func TestThePlanSaysWhichFileWasMovedInFromOutside(t *testing.T) {
	s := open(t)
	outside, earlier := t.TempDir(), time.Now().Add(-time.Hour)
	gittest.Write(t, outside, "thesis", "the only copy")
	Check(t, os.Chtimes(filepath.Join(outside, "thesis"), earlier, earlier))
	Check(t, os.Chtimes(filepath.Join(s.Project, "a.txt"), earlier, earlier))
	a := s.Agent("a")
	a.Begin("tidy up")
	Check(t, os.Rename(filepath.Join(outside, "thesis"), filepath.Join(s.Project, "thesis")))
	Check(t, os.Rename(filepath.Join(s.Project, "a.txt"), filepath.Join(s.Project, "renamed")))
	s.write("new", "made in the turn")
	a.Answer("Done.")
	var cautioned []string
	for _, file := range Must(s.Script.Turns.Plan(t.Context(), api.UndoRequest{Panel: "a"}))(t).Files {
		if strings.Contains(file.Caution, "moved in") {
			cautioned = append(cautioned, file.Path)
		}
	}
	if strings.Join(cautioned, " ") != "thesis" {
		t.Errorf("the plan cautions of %q", cautioned)
	}

	// Quay's message about the undo is not what the agent was asked to do.
	Check(t, s.undo(api.UndoRequest{Panel: "a"}))
	if told := a.Prompt(); !strings.Contains(told, "undid your turn") {
		t.Fatalf("the agent was told %q", told)
	}
	if a.Answer("Noted."); a.Panel().OwnTask() != "tidy up" || a.Panel().LatestAnswer() != "Done." {
		t.Errorf("the task is %q", a.Panel().OwnTask())
	}
}
