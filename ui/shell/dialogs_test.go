package shell_test

import (
	"errors"
	"testing"
	"time"

	"gioui.org/io/key"
	"gioui.org/layout"

	"quay/ui/kit"
	"quay/ui/shell"
	"quay/ui/uitest"
)

// slowDialog's work ends with what is sent on answer.
type slowDialog struct {
	w      *shell.Window
	modal  kit.Modal
	answer chan error
}

func (d *slowDialog) Layout(gtx layout.Context) {
	if d.w.Form(gtx, d, &d.modal, kit.Nothing) {
		d.w.Submit(d, &d.modal, func() error { return <-d.answer })
	}
}

func TestAStuckDialogIsLeftByEscAndItsWorkGoesOnInTheStatusBar(t *testing.T) {
	o := uitest.New(t)
	cat, answer := o.OpenCat(t), make(chan error)
	push := &slowDialog{w: o.Window, modal: kit.Modal{Title: "Push main?", Confirm: "Push"}, answer: answer}
	o.OpenDialog(push)
	o.Press(key.NameReturn, 0)
	o.Ahead = -time.Hour
	if o.Press(key.NameEscape, 0); o.Dialog() != push {
		t.Fatal("an Esc that was typed ahead closed the dialog")
	}
	o.Ahead = time.Minute
	if o.Press(key.NameEscape, 0); o.Dialog() != nil || !shell.ShowsProgress(o.Window, time.Now().Add(o.Ahead)) {
		t.Fatalf("after Esc the dialog is a %T, or nothing shows the wait", o.Dialog())
	}
	o.TypeText("free\n")
	o.WaitForText(cat, "free")
	answer <- errors.New("No answer.")
	o.DrawUntil(func() bool { return !shell.ShowsProgress(o.Window, time.Now().Add(o.Ahead)) })
}

func TestWorkThatEndsAtOnceShowsNoProgress(t *testing.T) {
	o := uitest.New(t)
	before := time.Now()
	o.Do("Nothing", func() error { return nil })
	if shell.ShowsProgress(o.Window, before) || !shell.ShowsProgress(o.Window, time.Now().Add(shell.UnnoticedWait)) {
		t.Errorf("progress should show from %v on", shell.UnnoticedWait)
	}
}

func TestADialogThatWasGivenUpOnDoesNotOpenUnderTheUsersFingers(t *testing.T) {
	o := uitest.New(t)
	cat, answer, removed := o.OpenCat(t), make(chan error), false
	o.Draw()
	shell.FetchThen(o.Window, "Looking", func() (int, error) { return 0, <-answer }, func(int) {
		shell.Confirm(o, "Remove it?", "It is lost.", "Remove", func() { removed = true })
	})
	o.LeaveWork()
	o.TypeText("meant for")
	answer <- nil
	o.DrawUntil(func() bool { return true })
	if o.TypeText(" cat\n"); removed {
		t.Fatal("an Enter for the terminal confirmed the dialog")
	}
	o.WaitForText(cat, "meant for cat")
}
