package newtask

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/panels/git/gittest"
	"quay/panels/github/githubtest"
	"quay/panels/orders"
	. "quay/panels/panelstest"
	"quay/ui/parts/taskform"
	"quay/ui/shell"
	"quay/ui/uitest"
)

func window(t *testing.T, w *Workspace) *uitest.Window {
	o := uitest.On(t, w, func(host shell.Host) shell.Feature { return Feature(host, func(orders.Order) {}) })
	o.DrawUntil(func() bool { return o.Snapshot().CLIs != nil })
	return o
}

func openForm(o *uitest.Window) *taskform.Form {
	o.Press(key.NameReturn, key.ModCtrl|key.ModShift)
	o.DrawUntil(func() bool { return o.Dialog() != nil })
	return o.Dialog().(*taskform.Form)
}

// settle waits for what a key has asked for.
func settle(o *uitest.Window) { o.DrawUntil(func() bool { return true }) }

func waitDraft(t *testing.T, o *uitest.Window, want string) {
	t.Helper()
	o.DrawUntil(func() bool { return Must(o.User().Tasks.Form(o.Project().ID))(t).Draft == want })
}

func TestASlowWorktreeHoldsNeitherTheFormNorTheKeyboard(t *testing.T) {
	w := Open(t)
	o, gate := window(t, w), filepath.Join(w.Home, "gate")
	gittest.Write(t, w.Project, ".git/hooks/post-checkout", "#!/bin/sh\nuntil [ -e '"+gate+"' ]; do sleep 0.02; done\n")
	Check(t, os.Chmod(filepath.Join(w.Project, ".git/hooks/post-checkout"), 0o700))
	cat := o.OpenCat(t)
	openForm(o)
	o.TypeText("Fix it")
	if o.Press(key.NameReturn, key.ModShortcut); o.Dialog() != nil {
		t.Fatal("the form waits for the worktree")
	}
	o.TypeText("meanwhile\n")
	o.WaitForText(cat, "meanwhile")
	gittest.Write(t, w.Home, "gate", "")
	if o.DrawUntil(func() bool { return len(o.Project().Panels) == 2 }); o.Project().Focused != cat {
		t.Error("the task took the keyboard from a user who was typing")
	}

	if form := openForm(o); form.Text() != "" {
		t.Errorf("the next form has %q", form.Text())
	}
	o.Press(key.NameUpArrow, 0)
	o.TypeText("\n again")
	o.ConfirmUntil(func() bool { return o.Snapshot().Focused().Name == "fix-it-again" })
	waitDraft(t, o, "")
}

func TestADraftOutlivesTheWindowAndAFailedStart(t *testing.T) {
	w := Open(t)
	gittest.Commit(t, w.Project, "my notes/plan.md", "x")
	o := window(t, w)
	openForm(o)
	o.TypeText("Follow @plan\t")
	const text = `Follow @"my notes/plan.md" `
	waitDraft(t, o, text)

	o = window(t, w)
	if form := openForm(o); form.Text() != text {
		t.Fatalf("a new window's form has %q", form.Text())
	}
	gittest.Write(t, w.Folders.Data, "worktrees", "a file in the folder's place")
	o.ConfirmUntil(func() bool { return o.Commands().Get("open_outcome").Available() })
	if form := openForm(o); form.Text() != text {
		t.Fatalf("after a failed start the form has %q", form.Text())
	}
	o.Press("N", key.ModShortcut)
	o.DrawUntil(func() bool { return len(o.Project().Next.Items) == 1 && o.Dialog() == nil })
	waitDraft(t, o, "")
}

func TestAnIssueFillsTheBoxAndAPullRequestOrABranchIsTheBase(t *testing.T) {
	w := Open(t)
	hub := githubtest.New(t, w.Home, w.Project)
	hub.AddIssue(githubtest.Issue{Number: 7, Title: "Totals are off"})
	hub.SetPullRequest(githubtest.PullRequest{Number: 8, Title: "Round them", Head: "round", State: "MERGED"}) // so it is not listed
	o := window(t, w)
	form := openForm(o)
	choose := func(queries ...string) api.Task {
		o.Press("B", key.ModShortcut)
		for _, query := range queries {
			settle(o)
			o.TypeText(query + "\n")
		}
		settle(o)
		o.Draw()
		return form.Task()
	}
	o.TypeText("Mine")
	if text := choose("issue", "totals").Spec.Prompt; !strings.HasPrefix(text, "Mine\n\nIssue 7: Totals are off") {
		t.Errorf("the box has %q", text)
	}
	if task := choose("pull", "#8"); task.PullRequest != 8 {
		t.Errorf("the task is %+v", task)
	}
	if task := choose("origin/main"); task.PullRequest != 0 || task.Spec.Base != "origin/main" {
		t.Errorf("the task is %+v", task)
	}
	if task := choose("this checkout"); task.Spec.Worktree || task.Spec.Base != "" || o.Dialog() != form {
		t.Errorf("the task is %+v", task)
	}
}
