package control_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"quay/bridge/control"
	"quay/panels/api"
	. "quay/panels/panelstest"
	"quay/panels/settings"
)

// With "list HOME", the test program is a caller in a process of its own.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "list" {
		list, err := control.List.Call(settings.FoldersUnder(os.Args[2]), control.None{})
		fmt.Println(len(list), "panels:", err)
		return
	}
	m.Run()
}

func TestTheVerbsReachTheWorkspace(t *testing.T) {
	t.Parallel()
	w := Open(t)
	id := Must(control.New.Call(w.Folders, api.Spec{Kind: "claude", Dir: w.Project, Name: "caf\xe9"}))(t)
	a := w.AgentIn(id)
	a.AnswerAll(func(prompt string) string { return "re: " + prompt })
	sent := Must(control.Send.Call(w.Folders, control.SendArguments{Panel: id, Text: "hello"}))(t)
	message := Must(control.Reply.Call(t.Context(), w.Folders, func() int { return sent.Number }, func(string) error { return nil }))(t)
	if message.Reply != "re: [from the user #1] hello" {
		t.Errorf("the reply is %q", message.Reply)
	}
	w.WaitStatus(id, "idle")
	want := control.Entry{ID: id, Kind: "claude", Name: "caf\uFFFD", Project: w.Project, Status: "idle", Level: "full peer", PID: a.PID, Dir: w.Project, Branch: "main",
		Task: "[from the user #1] hello", Answer: "re: [from the user #1] hello", Unread: true, Ports: []int{}}
	want.Since = w.WaitPanel(id, "its branch and its result", func(p *api.Panel) bool { return p.Git.Branch != "" && p.Finished }).Since.UTC().Format(time.RFC3339)
	if list := Must(control.List.Call(w.Folders, control.None{}))(t); !reflect.DeepEqual(list, []control.Entry{want}) {
		t.Errorf("the list is %+v", list)
	}
	Must(control.Close.Call(w.Folders, id))(t)
	_, err := control.Read.Call(w.Folders, control.ReadArguments{Panel: id})
	Refused(t, err, "No panel has")
	_, err = control.Verb[int, control.None]("approve").Call(w.Folders, 1)
	Refused(t, err, "another version")
	_, err = control.Verb[int, control.None](control.New).Call(w.Folders, 1)
	Refused(t, err, "malformed")
}

func TestTheSocketRefusesAnAgentAndNotTheUsersOwnPanel(t *testing.T) {
	t.Parallel()
	w := Open(t)
	caller := []string{Must(os.Executable())(t), "list", w.Home}
	a := w.Agent("a")
	a.Run(caller...)
	w.WaitText(a.ID, "0 panels: The quay command is the user's")
	w.WaitText(w.Command(caller...), "panels: <nil>")
}

func TestOneQuayOwnsTheFolderAndACallEndsWithIt(t *testing.T) {
	t.Parallel()
	const wait = control.Verb[control.None, control.None]("linger")
	begun, ended := make(chan bool), make(chan error)
	w := OpenWith(t, Options{Control: func(server *control.Server, script api.Script) {
		wait.Handle(server, func(context.Context, control.None) (control.None, error) {
			close(begun)
			<-script.Process.Done()
			return control.None{}, errors.New("It has quit.")
		})
	}})
	if _, err := control.Listen(w.Folders.Data); !errors.Is(err, control.ErrRunning) {
		t.Errorf("a second Quay got %v", err)
	}
	go func() {
		_, err := wait.Call(w.Folders, control.None{})
		ended <- err
	}()
	Receive(t, begun)
	w.Quit()
	Refused(t, Receive(t, ended), "It has quit.")
	if _, err := control.List.Call(w.Folders, control.None{}); !errors.Is(err, control.ErrNotRunning) {
		t.Errorf("after the quit a call got %v", err)
	}
}
