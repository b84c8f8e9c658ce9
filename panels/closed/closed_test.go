package closed_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	. "quay/panels/panelstest"
)

func TestPanelsComeBackAfterAQuitWithTheirTextFolderAndConversation(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := w.Agent("builder")
	a.Begin("Build it")
	a.Answer("Built.")
	session, inner := a.Panel().SessionID, filepath.Join(w.Project, "inner")
	Check(t, os.Mkdir(inner, 0o700))
	shell := w.Start(api.Spec{Kind: agents.Shell, Name: "work"})
	Must(w.Script.Terminals.Type(shell, []byte("cd inner; echo moved$((1+1))\r")))(t)
	w.WaitText(shell, "moved2")
	command := w.Start(api.Spec{Kind: agents.CustomCommand, Name: "deploy", Command: "echo deployed; cat"})
	w.WaitText(command, "deployed")
	for _, name := range []string{"builder", "deploy", "work"} {
		Check(t, w.Script.Panels.Close(name))
	}
	w.Reopen()
	_, err := w.User.Closed.Reopen(w.OpenProject())
	Refused(t, err, "No panel of this project")

	for _, name := range []string{"work", "deploy", "builder"} {
		if id := Must(w.User.Closed.Reopen(w.Project))(t); w.Panel(id).Name != name || w.Snapshot().Focused().ID != id {
			t.Fatalf("%s came back, want %s with the keyboard", w.Panel(id).Name, name)
		}
	}
	if line := strings.Join(w.AgentIn("builder").Args, " "); !strings.Contains(line, "--resume "+session) {
		t.Errorf("the agent was started with %s", line)
	}
	w.WaitText("work", "moved2")
	Must(w.Script.Terminals.Type("work", []byte("echo in ${PWD##*/}\r")))(t)
	w.WaitText("work", "in inner")
	if w.WaitText("deploy", "deployed"); w.Panel("deploy").Status != status.Exited {
		t.Error("a command was run again unasked")
	}
	if panels := w.Snapshot().Project(w.Project).Panels; panels[0].Name != "builder" || panels[1].Name != "work" {
		t.Errorf("the rail is %s", api.NamesAndIDs(panels))
	}
}

func TestAPanelWhoseFolderIsGoneMakesWayForTheOneBefore(t *testing.T) {
	t.Parallel()
	w := Open(t)
	inner := filepath.Join(w.Project, "inner")
	Check(t, os.Mkdir(inner, 0o700))
	Check(t, w.User.Panels.Close(w.Start(api.Spec{Kind: agents.Shell, Name: "first"})))
	Check(t, w.User.Panels.Close(w.Start(api.Spec{Kind: agents.Shell, Dir: inner})))
	Check(t, os.Remove(inner))
	_, err := w.User.Closed.Reopen(w.Project)
	if Refused(t, err, "is gone"); w.Panel(Must(w.User.Closed.Reopen(w.Project))(t)).Name != "first" {
		t.Error("the one before did not come back")
	}
}

func TestOnlyTheTextOfTheLastTenIsKeptAndOnlyForAWeek(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for range 11 {
		Check(t, w.User.Panels.Close(w.Start(api.Spec{Kind: agents.CustomCommand, Command: "cat"})))
	}
	w.Reopen()
	list := filepath.Join(w.Folders.Data, "closed", "panels.json")
	texts := func() []os.DirEntry { return Must(os.ReadDir(filepath.Join(filepath.Dir(list), "terminals")))(t) }
	if len(texts()) != 10 {
		t.Fatalf("%d texts are kept", len(texts()))
	}
	aged := regexp.MustCompile(`("closed": ?")\d{4}`).ReplaceAll(Must(os.ReadFile(list))(t), []byte("${1}2001"))
	Check(t, os.WriteFile(list, aged, 0o600))
	_, err := w.User.Closed.Reopen(w.Project)
	if Refused(t, err, "No panel of this project"); len(texts()) != 0 {
		t.Errorf("%d texts are left", len(texts()))
	}
}

func TestASecretVariableComesBackOnlyUntilAQuit(t *testing.T) {
	t.Parallel()
	w := Open(t)
	closeShell := func() { Check(t, w.User.Panels.Close("work")) }
	reopenedHas := func(want string) {
		t.Helper()
		Must(w.User.Closed.Reopen(w.Project))(t)
		Must(w.Script.Terminals.Type("work", []byte("echo has:${#MAIL_TOKEN}:$STAGE\r")))(t)
		w.WaitText("work", want)
	}
	w.Start(api.Spec{Kind: agents.Shell, Name: "work", Variables: map[string]string{"MAIL_TOKEN": "plumtree41", "STAGE": "test"}})
	closeShell()
	reopenedHas("has:10:test")
	closeShell()
	w.Reopen()
	w.User.View.SetWindowOpen(true)
	reopenedHas("has:0:test")
	if notices := w.Snapshot().Notices; len(notices) != 1 || !strings.Contains(notices[0].Text, "without MAIL_TOKEN") {
		t.Errorf("the notices are %v", notices)
	}
}
