package ui

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gioui.org/io/key"

	"quay/agents"
	"quay/panels"
	"quay/panels/git/gittest"
)

// leaveWork presses Esc once the work under way counts as stuck.
func (o *offscreen) leaveWork() {
	o.waits[0].since = time.Now().Add(-stuckWait)
	o.press(key.NameEscape, 0)
}

func TestADialogThatWasGivenUpOnDoesNotOpenUnderTheUsersFingers(t *testing.T) {
	o := newOffscreen(t)
	cat, answer, removed := o.openCat(t), make(chan error), false
	o.draw()
	fetchThen(o.Window, "Looking", func() (int, error) { return 0, <-answer }, func(int) {
		o.confirm("Remove it?", "It is lost.", "Remove", func() { removed = true })
	})
	o.leaveWork()
	o.typeText("meant for")
	answer <- nil
	o.drawUntil(func() bool { return true })
	if o.typeText(" cat\n"); removed {
		t.Fatal("an Enter for the terminal confirmed the dialog")
	}
	o.waitForText(cat, "meant for cat")
}

// reviewing shows the Changes view of a repository whose branch conflicts with main, and has uncommitted work.
func reviewing(t *testing.T) (*offscreen, *changesView) {
	o := newOffscreen(t)
	dir := o.project.ID
	gittest.Init(t, dir)
	gittest.Commit(t, dir, ".gitignore", "*/\n")
	gittest.Git(t, dir, "config", "user.name", "User")
	gittest.Git(t, dir, "config", "user.email", "user@example.com")
	gittest.Git(t, dir, "branch", "topic")
	gittest.Commit(t, dir, "a.txt", "main's\n")
	gittest.Git(t, dir, "switch", "topic")
	gittest.Commit(t, dir, "a.txt", "topic's\n")
	gittest.Write(t, dir, "b.txt", "new\n")
	c := newChangesView(o.Window)
	c.show(changesSubject{dir, dir, "main"})
	o.view = c.view
	o.drawUntil(func() bool { return c.review.Uncommitted > 0 })
	return o, c
}

func TestAHiddenCommitThatFailsKeepsItsMessage(t *testing.T) {
	o, c := reviewing(t)
	hook := filepath.Join(o.project.ID, ".git", "hooks", "pre-commit")
	if err := errors.Join(os.MkdirAll(filepath.Dir(hook), 0o700), os.WriteFile(hook, []byte("#!/bin/sh\nuntil [ -e .git/go ]; do sleep 0.02; done\nexit 1\n"), 0o700)); err != nil {
		t.Fatal(err)
	}
	c.openCommit()
	o.typeText("A long story")
	o.press(key.NameReturn, key.ModShortcut)
	o.leaveWork()
	gittest.Write(t, o.project.ID, ".git/go", "")
	if o.drawUntil(func() bool { return true }); o.dialog != nil {
		t.Fatal("the failure took the keyboard")
	}
	if err := os.Remove(hook); err != nil {
		t.Fatal(err)
	}
	if o.press("J", key.ModCtrl|key.ModAlt|key.ModShift); o.dialog == nil {
		t.Fatal("the dialog, and the message in it, are gone")
	}
	o.typeText(", mended")
	// It outlasts a Cancel as well, to mend what the hook found, but not its commit.
	o.press(key.NameEscape, 0)
	c.openCommit()
	o.confirmUntil(func() bool { return o.dialog == nil || o.dialog.(*task).modal.Err != nil })
	if got := gittest.Git(t, o.project.ID, "log", "-1", "--format=%s"); !strings.Contains(got, "A long story, mended") || len(c.unsent) > 0 {
		t.Errorf("the last commit is %q, and %d drafts are kept", got, len(c.unsent))
	}
}

func TestAPanelThatWasGivenUpOnDoesNotTakeTheKeyboard(t *testing.T) {
	o := newOffscreen(t)
	dir := o.project.ID
	gittest.Init(t, dir)
	gittest.Commit(t, dir, ".gitignore", "*/\n")
	hook, gate := filepath.Join(dir, ".git", "hooks", "post-checkout"), filepath.Join(dir, ".git", "gate")
	script := fmt.Sprintf("#!/bin/sh\n: >%q\nwhile [ -e %[1]q ]; do sleep 0.02; done\n", gate)
	if err := errors.Join(os.MkdirAll(filepath.Dir(hook), 0o700), os.WriteFile(hook, []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	cat := o.openCat(t)
	o.start(panels.Spec{Kind: agents.CustomCommand, Dir: dir, Argv: []string{"cat"}, Worktree: true})
	for _, err := os.Stat(gate); err != nil && len(o.waits) > 0; _, err = os.Stat(gate) {
		o.draw()
	}
	o.leaveWork()
	os.Remove(gate)
	if o.drawUntil(func() bool { return len(o.project.Panels) == 2 }); o.project.Focused != cat {
		t.Error("the new panel took the keyboard")
	}
}

func TestAHiddenMergeThatConflictsWaitsForTheUser(t *testing.T) {
	o, c := reviewing(t)
	c.openMerge()
	merge, gate := o.dialog.(*task), make(chan struct{})
	work := merge.work()
	merge.work = func() func() error { return func() error { <-gate; return work() } }
	o.press(key.NameReturn, 0)
	o.leaveWork()
	close(gate)
	if o.drawUntil(func() bool { return true }); o.dialog != nil {
		t.Fatal("the hand-over took the keyboard")
	}
	o.press("J", key.ModCtrl|key.ModAlt|key.ModShift)
	if handOver, ok := o.dialog.(*task); !ok || handOver.modal.Title != "Hand it to an agent?" {
		t.Errorf("the banner leads to %+v", o.dialog)
	}
}
