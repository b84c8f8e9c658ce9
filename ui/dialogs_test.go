package ui

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/panels"
	"quay/ui/kit"
)

func TestASwarmKeepsItsEditsUntilItIsReallyDeleted(t *testing.T) {
	o := newOffscreen(t)
	mine := newSwarm().Swarm
	mine.Name, mine.Agents[0].Role = "mine", "Work."
	if err := o.workspace.SaveSwarm(mine, ""); err != nil {
		t.Fatal(err)
	}
	swarms := &swarmDialog{w: o.Window}
	swarms.open("mine")
	o.drawUntil(func() bool { return o.dialog == swarms })
	o.typeText("A goal")
	o.activate(&swarms.change)
	editor := o.dialog.(*swarmEditor)
	o.typeText("\tEdited")
	o.activate(&editor.delete)
	o.press(key.NameEscape, 0)
	if o.typeText("x"); o.dialog != editor || editor.description.Text() != "Edited" || editor.name.Text() != "xmine" {
		t.Fatalf("after Cancel the dialog is a %T, with %q and %q", o.dialog, editor.name.Text(), editor.description.Text())
	}
	o.activate(&editor.delete)
	o.confirmUntil(func() bool { return o.dialog == swarms })
	if slices.ContainsFunc(swarms.swarms, func(s panels.SavedSwarm) bool { return s.Name == "mine" }) || swarms.goal.Text() != "A goal" || len(o.covered) > 0 {
		t.Errorf("after Delete the goal is %q, %d dialogs are covered and the swarms are %+v", swarms.goal.Text(), len(o.covered), swarms.swarms)
	}
}

func TestAStuckDialogIsLeftByEscAndItsWorkGoesOnInTheStatusBar(t *testing.T) {
	o := newOffscreen(t)
	cat, answer := o.openCat(t), make(chan error)
	push := &task{w: o.Window, modal: kit.Modal{Title: "Push main?", Confirm: "Push"}, body: func() layout.Widget { return kit.Nothing }}
	push.work = func() func() error { return func() error { return <-answer } }
	o.openDialog(push)
	o.press(key.NameReturn, 0)
	o.waits[0].since = time.Now().Add(time.Hour)
	if o.press(key.NameEscape, 0); o.dialog != push {
		t.Fatal("an Esc that was typed ahead closed the dialog")
	}
	o.waits[0].since = time.Now().Add(-stuckWait)
	if o.press(key.NameEscape, 0); o.dialog != nil || o.progress(layout.Context{Now: time.Now()}) == nil {
		t.Fatalf("after Esc the dialog is a %T, or nothing shows the wait", o.dialog)
	}
	o.typeText("free\n")
	o.waitForText(cat, "free")
	answer <- errors.New("No answer.")
	o.drawUntil(func() bool { return o.progress(layout.Context{Now: time.Now()}) == nil })
}

func TestWorkThatEndsAtOnceShowsNoProgress(t *testing.T) {
	o := newOffscreen(t)
	o.do("Nothing", func() error { return nil })
	began := o.waits[0].since
	if o.progress(layout.Context{Now: began}) != nil || o.progress(layout.Context{Now: began.Add(unnoticedWait)}) == nil {
		t.Errorf("progress should show from %v on", unnoticedWait)
	}
}

func TestTabReachesEveryControlOfADialogTallerThanTheWindow(t *testing.T) {
	o := newOffscreen(t)
	o.size = image.Pt(560, 360)
	o.openWorkspaceSettings()
	d := o.dialog.(*workspaceDialog)
	o.tabTo(d.setup.Tag())
	o.draw()
	if caret := o.router.EditorState().Selection; caret.Transform.Transform(caret.Pos).Y > 300 {
		t.Errorf("the last field has the keyboard out of view, at %v", caret.Transform.Transform(caret.Pos))
	}
}

func TestThePathDialogGoesUp(t *testing.T) {
	o := newOffscreen(t)
	inner, opened := filepath.Join(o.project.ID, "outer", "inner"), make(chan string, 1)
	if err := os.MkdirAll(inner, 0o700); err != nil {
		t.Fatal(err)
	}
	o.openPathDialog(&pathDialog{base: inner, open: func(path string) error { opened <- path; return nil }}, "Open", "Open", "")
	o.press(key.NameUpArrow, key.ModAlt)
	o.confirmUntil(func() bool { return o.dialog == nil })
	if got := filepath.Clean(<-opened); got != filepath.Dir(inner) {
		t.Errorf("opened %s", got)
	}
}

func TestThePathDialogsButtonTakesWhatTheArrowsChose(t *testing.T) {
	o := newOffscreen(t)
	base, opened := t.TempDir(), make(chan string, 1)
	if err := errors.Join(os.Mkdir(filepath.Join(base, "a"), 0o700), os.Mkdir(filepath.Join(base, "b"), 0o700)); err != nil {
		t.Fatal(err)
	}
	d := &pathDialog{base: base, open: func(path string) error { opened <- path; return nil }}
	o.openPathDialog(d, "Open", "Open", "")
	o.drawUntil(func() bool { return len(d.entries) == 2 })
	o.press(key.NameDownArrow, 0)
	o.confirmUntil(func() bool { return o.dialog == nil })
	if got := filepath.Base(<-opened); got != "b" {
		t.Errorf("opened %s", got)
	}

	d = &pathDialog{base: filepath.Join(base, "gone")}
	o.openPathDialog(d, "Open", "Open", "")
	if o.drawUntil(func() bool { return d.listed != "" }); d.nothingListed() != "This folder cannot be listed: no such file or directory." {
		t.Errorf("of a missing folder it says %q", d.nothingListed())
	}
}

func TestADialogStaysWithItsProjectWhenASecondQuayOpensAnother(t *testing.T) {
	o := newOffscreen(t)
	first := o.project.ID
	o.openChecks(first)
	o.typeText("make test")
	if _, err := o.workspace.OpenProject(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	o.confirmUntil(func() bool { return o.dialog == nil })
	if saved := o.settings.Projects; len(saved) != 1 || len(saved[first].Checks) != 1 {
		t.Errorf("the checks of %s were saved as %+v", first, saved)
	}
}
