package changes

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/panels/git/gittest"
	"quay/ui/parts/agentmessage"
	"quay/ui/shell"
	"quay/ui/uitest"
)

// reviewing shows the Changes view of a repository whose branch conflicts with main, and has uncommitted work.
func reviewing(t *testing.T) (*uitest.Window, *View) {
	o, feature := newWindow(t)
	dir := o.Project().ID
	gittest.Init(t, dir)
	gittest.Commit(t, dir, ".gitignore", "*/\n")
	gittest.Git(t, dir, "config", "user.name", "User")
	gittest.Git(t, dir, "config", "user.email", "user@example.com")
	gittest.Git(t, dir, "branch", "topic")
	gittest.Commit(t, dir, "a.txt", "main's\n")
	gittest.Git(t, dir, "switch", "topic")
	gittest.Commit(t, dir, "a.txt", "topic's\n")
	gittest.Write(t, dir, "b.txt", "new\n")
	c := openChanges(o, feature)
	c.show(api.Scope{Project: dir, Dir: dir, Base: "main"})
	o.DrawUntil(func() bool { return c.review.Base == "main" })
	return o, c
}

func newWindow(t *testing.T) (o *uitest.Window, feature *Changes) {
	o = uitest.New(t, func(w shell.Host) shell.Feature { feature = New(w); return feature.Feature() })
	return o, feature
}

func openChanges(o *uitest.Window, feature *Changes) *View {
	o.Press("G", key.ModCtrl|key.ModShift)
	o.DrawUntil(func() bool { return feature.focused() != nil && feature.focused().review.Checkout != "" })
	return feature.focused()
}

func TestAHiddenCommitThatFailsKeepsItsMessage(t *testing.T) {
	o, c := reviewing(t)
	hook := filepath.Join(o.Project().ID, ".git", "hooks", "pre-commit")
	if err := errors.Join(os.MkdirAll(filepath.Dir(hook), 0o700), os.WriteFile(hook, []byte("#!/bin/sh\nuntil [ -e .git/go ]; do sleep 0.02; done\nexit 1\n"), 0o700)); err != nil {
		t.Fatal(err)
	}
	c.openCommit()
	o.TypeText("A long story")
	o.Press(key.NameReturn, key.ModShortcut)
	o.LeaveWork()
	gittest.Write(t, o.Project().ID, ".git/go", "")
	if o.DrawUntil(func() bool { return true }); o.Dialog() != nil {
		t.Fatal("the failure took the keyboard")
	}
	if err := os.Remove(hook); err != nil {
		t.Fatal(err)
	}
	if o.Press("J", key.ModCtrl|key.ModAlt|key.ModShift); o.Dialog() == nil {
		t.Fatal("the dialog, and the message in it, are gone")
	}
	o.TypeText(", mended")
	// It outlasts a Cancel as well, to mend what the hook found, but not its commit.
	o.Press(key.NameEscape, 0)
	c.openCommit()
	o.ConfirmUntil(func() bool { return o.Dialog() == nil || o.Dialog().(*workDialog).modal.Err != nil })
	if got := gittest.Git(t, o.Project().ID, "log", "-1", "--format=%s"); !strings.Contains(got, "A long story, mended") || c.draft("commit", 5).Len() > 0 {
		t.Errorf("the last commit is %q, and the next begins as %q", got, c.draft("commit", 5).Text())
	}
}

func TestACommitMessageOutlastsItsWindow(t *testing.T) {
	o, c := reviewing(t)
	stored := func() []api.Draft {
		drafts, _ := o.User().Changes.Drafts(c.review.Checkout)
		return drafts
	}
	c.openCommit()
	o.TypeText("Round half up")
	o.Press(key.NameEscape, 0)
	c.keepComments(c.review.Checkout, nil)
	o.DrawUntil(func() bool { drafts := stored(); return len(drafts) == 1 && drafts[0].Text == "Round half up" })
	o.Press(key.NameEscape, 0)
	clear(c.feature.views)
	next := openChanges(o, c.feature)
	next.openCommit()
	o.TypeText(", always")
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if got := gittest.Git(t, o.Project().ID, "log", "-1", "--format=%s"); !strings.Contains(got, "Round half up, always") || stored() != nil {
		t.Errorf("the last commit is %q, and %v is still kept", got, stored())
	}
}

func TestAHiddenMergeThatConflictsWaitsForTheUser(t *testing.T) {
	o, c := reviewing(t)
	c.openMerge()
	merge, gate := o.Dialog().(*workDialog), make(chan struct{})
	work := merge.work()
	merge.work = func() func() error { return func() error { <-gate; return work() } }
	o.Press(key.NameReturn, 0)
	o.LeaveWork()
	close(gate)
	if o.DrawUntil(func() bool { return true }); o.Dialog() != nil {
		t.Fatal("the hand-over took the keyboard")
	}
	o.Press("J", key.ModCtrl|key.ModAlt|key.ModShift)
	if handOver, ok := o.Dialog().(*agentmessage.Dialog); !ok || handOver.Modal.Title != "Hand it to an agent?" {
		t.Errorf("the banner leads to %+v", o.Dialog())
	}
}

func TestSendingCommentsLeavesAnotherProjectsAlone(t *testing.T) {
	o, c := reviewing(t)
	first := o.Project().ID
	o.OpenListener(first, "ours")
	c.diff.SetComments([]diff.Comment{{Path: "a.txt", Text: "ours"}})
	o.Draw()
	c.openSend()
	o.Draw()
	second := o.OpenOtherProject()
	gittest.Init(t, second)
	gittest.Commit(t, second, "a.txt", "one\n")
	if err := o.User().Changes.KeepComments(second, []diff.Comment{{Path: "a.txt", Text: "theirs"}}); err != nil {
		t.Fatal(err)
	}
	o.DrawUntil(func() bool { return o.Project().ID == second })
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if kept, err := o.User().Changes.Comments(second); len(kept) != 1 || len(o.User().Messages.Trail(first)) != 1 {
		t.Errorf("the other project's comments are %+v (%v), and the messages %+v", kept, err, o.User().Messages.Trail(first))
	}
}

func TestAHandOverIsOfferedToTheAgentsOfTheMergesProject(t *testing.T) {
	o, c := reviewing(t)
	first := o.Project().ID
	o.OpenListener(first, "ours")
	c.openMerge()
	o.Draw()
	o.OpenListener(o.OpenOtherProject(), "theirs")
	o.ConfirmUntil(func() bool { _, offered := o.Dialog().(*agentmessage.Dialog); return offered })
	o.ConfirmUntil(func() bool { return o.Dialog() == nil })
	if trail := o.User().Messages.Trail(first); len(trail) != 1 {
		t.Errorf("the merge's project got %+v", trail)
	}
}
