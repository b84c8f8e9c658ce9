package ui

import (
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/agents"
	"quay/panels"
	"quay/panels/git/diff"
	"quay/panels/git/gittest"
	"quay/panels/orders"
	"quay/panels/settings"
)

// openOtherProject opens and shows a new project, as a second `quay` does whatever the window is doing.
func (o *offscreen) openOtherProject() string {
	if _, err := o.workspace.OpenProject(o.t.TempDir()); err != nil {
		o.t.Fatal(err)
	}
	return o.workspace.Snapshot().Active.ID
}

// openListener starts an agent that takes messages.
func (o *offscreen) openListener(project, name string) {
	err := o.workspace.Settings().Update(func(s *settings.Settings) { s.CLIs = []agents.Custom{{Kind: "cat", Command: []string{"cat"}}} })
	if err == nil {
		_, err = o.workspace.NewPanel(panels.Spec{Kind: "cat", Name: name, Dir: project, Focus: true})
	}
	if err != nil {
		o.t.Fatal(err)
	}
}

func TestAMessagesDraftAndRecipientStayWithTheirProject(t *testing.T) {
	o := newOffscreen(t)
	first := o.project.ID
	o.openListener(first, "ours")
	o.press("I", key.ModCtrl|key.ModShift)
	o.typeText("secret")
	o.press(key.NameEscape, 0)
	second := o.openOtherProject()
	o.openListener(second, "theirs")
	o.press("I", key.ModCtrl|key.ModShift)
	o.typeText("hello")
	o.confirmUntil(func() bool { return true })
	// The view stays open across this switch.
	o.workspace.SwitchProject(first)
	o.typeText(" plan")
	o.confirmUntil(func() bool { return true })
	for project, want := range map[string][2]string{first: {"ours", "secret plan"}, second: {"theirs", "hello"}} {
		if trail := o.workspace.Trail(project); len(trail) != 1 || [2]string{trail[0].To.Name, trail[0].Text} != want {
			t.Errorf("want %q, got %+v", want, trail)
		}
	}
}

func TestSendingCommentsLeavesAnotherProjectsAlone(t *testing.T) {
	o, c := reviewing(t)
	first := o.project.ID
	o.openListener(first, "ours")
	c.diff.SetComments([]diff.Comment{{Path: "a.txt", Text: "ours"}})
	o.draw()
	c.openSend()
	o.draw()
	second := o.openOtherProject()
	gittest.Init(t, second)
	gittest.Commit(t, second, "a.txt", "one\n")
	if err := o.workspace.KeepComments(second, []diff.Comment{{Path: "a.txt", Text: "theirs"}}); err != nil {
		t.Fatal(err)
	}
	o.drawUntil(func() bool { return c.review.Checkout == second })
	o.confirmUntil(func() bool { return o.dialog == nil })
	if kept, err := o.workspace.Comments(second); len(kept) != 1 || len(o.workspace.Trail(first)) != 1 {
		t.Errorf("the other project's comments are %+v (%v), and the messages %+v", kept, err, o.workspace.Trail(first))
	}
}

func TestAHandOverIsOfferedToTheAgentsOfTheMergesProject(t *testing.T) {
	o, c := reviewing(t)
	first := o.project.ID
	o.openListener(first, "ours")
	c.openMerge()
	o.draw()
	o.openListener(o.openOtherProject(), "theirs")
	o.confirmUntil(func() bool { return strings.HasPrefix(o.dialog.(*task).modal.Title, "Hand it") })
	o.confirmUntil(func() bool { return o.dialog == nil })
	if trail := o.workspace.Trail(first); len(trail) != 1 {
		t.Errorf("the merge's project got %+v", trail)
	}
}

func TestAnAdmissionEditsTheChecksOfItsOwnProject(t *testing.T) {
	o := newOffscreen(t)
	first := o.project.ID
	(&workOrders{w: o.Window, drafts: map[[2]string]*admissionDialog{}}).openAdmission(orders.Order{Project: first, ID: "WO-1"})
	o.openOtherProject()
	o.activate(&o.dialog.(*admissionDialog).editChecks)
	o.typeText("make test")
	o.confirmUntil(func() bool { return len(o.settings.Projects) == 1 })
	if saved := o.settings.Projects; len(saved[first].Checks) != 1 {
		t.Errorf("the checks of %s were saved as %+v", first, saved)
	}
}

func TestASearchOfMemoryStaysWithItsProject(t *testing.T) {
	o := newOffscreen(t)
	first, v := o.project.ID, o.openMemory(t, 1)
	o.typeText("walrus")
	o.openOtherProject()
	if o.draw(); v.query.Text() != "" {
		t.Errorf("the other project's search is %q", v.query.Text())
	}
	o.workspace.SwitchProject(first)
	if o.draw(); v.query.Text() != "walrus" {
		t.Errorf("the search came back as %q", v.query.Text())
	}
}
