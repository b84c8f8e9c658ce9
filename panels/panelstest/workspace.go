// Package panelstest runs a whole workspace inside a test: the core, a keeper with real
// terminals, the bridge, the control socket and a git repository. Only the agent is a fake.
//
//	w := panelstest.Open(t)
//	writer, reviewer := w.Agent("writer"), w.Agent("reviewer")
//	writer.Call("quay_send_message", panelstest.Args{"target_terminal_id": "reviewer", "message": "Is it right?", "wait_for_reply": false})
//	reviewer.Prompt()
//	reviewer.Answer("Yes.")
//
// A helper that cannot do its work fails the test, so call them from the test's goroutine.
// Workspaces share nothing, and their tests may be parallel.
package panelstest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"quay/agents"
	"quay/bridge"
	"quay/bridge/control"
	"quay/panels"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/git/gittest"
	"quay/panels/settings"
	"quay/term/keeper"
)

// Options change how a workspace is built. They apply again at each Reopen.
type Options struct {
	// PlainFolder makes the project a folder that is no repository.
	PlainFolder bool
	// Config may change what the core is built from, such as its Kinds.
	Config func(*panels.Config)
	// Control may add verbs to the control socket.
	Control func(*control.Server, api.Script)
}

// Workspace is a running Quay without a window. It quits when its test ends.
type Workspace struct {
	// Core, User and Script are replaced by Reopen.
	Core   *panels.Workspace
	User   api.User
	Script api.Script
	// Project is the id, and so the folder, of the project that is open at first.
	Project string
	// Home is the HOME of every panel.
	Home string
	// Folders is what a control verb takes, as in control.List.Call(w.Folders, control.None{}).
	Folders settings.Dirs

	t       testing.TB
	options Options
	fakes   *fakes
	keeper  *keeper.Client
	bridge  *bridge.Bridge
	control *control.Server
	state   state
	// handedOver are the cores that HandOver has left behind.
	handedOver []*panels.Workspace

	mu            sync.Mutex
	notifications []string
}

type state int

const (
	stopped state = iota
	running
	handedOver
)

// Open starts a workspace whose one project is a new repository, as gittest.Init makes it.
func Open(t testing.TB) *Workspace {
	t.Helper()
	return OpenWith(t, Options{})
}

// OpenWith is Open with options.
func OpenWith(t testing.TB, options Options) *Workspace {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the panels of this fixture run Unix programs")
	}
	w := &Workspace{t: t, options: options, Home: gittest.Folder(t)}
	w.Folders = settings.FoldersUnder(w.Home)
	w.fakes = listenForFakes(t)
	// The login shell decides the PATH, which must lead to the fake before any real CLI.
	gittest.Write(t, w.Home, ".profile", "PATH=$HOME/bin:/usr/bin:/bin\n")
	w.Install("claude", fmt.Sprintf(`GORACE=atexit_sleep_ms=0 exec %s %s %s "$@"`, quoted(Must(os.Executable())(t)), fakeVerb, w.fakes.address()))
	t.Cleanup(func() {
		if w.state == handedOver {
			w.Reopen() // Only a Quay ends the programs that a keeper holds.
		}
		w.Quit()
		// A real one would have been replaced. These still write, and the folder is about to be removed.
		for _, core := range w.handedOver {
			core.Quit()
		}
	})
	w.Reopen()
	w.Project = w.OpenProject()
	return w
}

func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Install puts a shell script on the PATH of every panel.
func (w *Workspace) Install(name, script string) {
	w.t.Helper()
	gittest.Write(w.t, w.Home, "bin/"+name, "#!/bin/sh\n"+script+"\n")
	Check(w.t, os.Chmod(filepath.Join(w.Home, "bin", name), 0o700))
}

// OpenProject opens and shows a further new project, and returns its id.
func (w *Workspace) OpenProject() string {
	w.t.Helper()
	dir := gittest.Folder(w.t)
	if !w.options.PlainFolder {
		gittest.Init(w.t, dir)
		// Quay commits as the user, who has a name.
		config := filepath.Join(dir, ".git", "config")
		Check(w.t, os.WriteFile(config, append(Must(os.ReadFile(config))(w.t), "[user]\nname = Test\nemail = test@example.com\n"...), 0o644))
	}
	return Must(w.User.Projects.Open(dir))(w.t)
}

// Reopen starts Quay on the same data, after a Quit or a HandOver. If Quay is running, it quits first.
func (w *Workspace) Reopen() {
	w.t.Helper()
	w.Quit()
	executable := Must(os.Executable())(w.t)
	w.control = Must(control.Listen(w.Folders.Data))(w.t)
	w.keeper = Must(keeper.Connect(w.Folders.Data, "", executable))(w.t)
	w.bridge = bridge.Listen("", "test", w.keeper)
	config := panels.Config{
		Folders: w.Folders, Settings: settings.Open(w.Folders.Config), Bridge: w.bridge, Keeper: w.keeper,
		Environment: []string{"HOME=" + w.Home, "SHELL=/bin/sh", "PATH=" + filepath.Join(w.Home, "bin") + ":/usr/bin:/bin"},
		Executable:  executable, Version: "test", Notify: w.notify, Mark: control.MarkAgent,
	}
	if w.options.Config != nil {
		w.options.Config(&config)
	}
	w.Core, w.state = panels.Open(config), running
	w.Core.Restore()
	w.User, w.Script = w.Core.User(), w.Core.Script()
	control.HandlePanels(w.control, w.Script)
	control.HandleNext(w.control, w.Script)
	control.HandleTurns(w.control, w.Script.Turns)
	control.HandleProjects(w.control, w.Script)
	control.HandleSwarms(w.control, w.Script)
	control.HandleMemory(w.control, w.Script.Memory)
	if w.options.Control != nil {
		w.options.Control(w.control, w.Script)
	}
	w.bridge.Serve(w.Core.Agent)
	w.control.Serve(w.Core.IsAgentProcess)
}

// Quit ends Quay and every program, as `quay quit` does. Their panels come back dormant at Reopen.
func (w *Workspace) Quit() {
	w.t.Helper()
	if w.state != running {
		return
	}
	w.state = stopped
	w.Core.Quit()
	Check(w.t, w.bridge.Close())
	w.keeper.Close()
	Check(w.t, w.control.Close())
}

// HandOver leaves the programs with the keeper, as `quay restart` does, for Reopen to take up.
// The old core loses its terminals and sockets but not its goroutines, so what happens to a
// message that is being typed at this moment is for an end-to-end test.
func (w *Workspace) HandOver() {
	w.t.Helper()
	w.state, w.handedOver = handedOver, append(w.handedOver, w.Core)
	Check(w.t, w.bridge.Close())
	w.Core.HandOver()
	w.keeper.ExpectRestart()
	w.keeper.Leave()
	Check(w.t, w.control.Close())
}

// Configure changes the settings, as the user does.
func (w *Workspace) Configure(change func(*settings.Settings)) {
	w.t.Helper()
	Check(w.t, w.User.Settings.Update(change))
	w.Core.SettingsChanged()
}

// Start opens a panel and returns its id. A spec with no Dir starts in the first project.
func (w *Workspace) Start(spec api.Spec) string {
	w.t.Helper()
	if spec.Dir == "" {
		spec.Dir = w.Project
	}
	return Must(w.User.Panels.New(spec))(w.t)
}

// Command opens a panel that runs a program, and returns its id.
func (w *Workspace) Command(argv ...string) string {
	w.t.Helper()
	return w.Start(api.Spec{Kind: agents.CustomCommand, Argv: argv})
}

// Snapshot is how the workspace stands.
func (w *Workspace) Snapshot() *api.Snapshot { return w.Core.Snapshot() }

// Panel is how an open panel stands.
func (w *Workspace) Panel(reference string) *api.Panel {
	w.t.Helper()
	return Must(w.Snapshot().Find(reference))(w.t)
}

// Screen is a terminal's text, with its history.
func (w *Workspace) Screen(reference string) string {
	w.t.Helper()
	return strings.Join(Must(w.Script.Terminals.Read(reference, true))(w.t), "\n")
}

func (w *Workspace) notify(n attention.Notification) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notifications = append(w.notifications, n.Title+": "+n.Body)
}

// Notifications are the desktop notifications so far, each as "title: body".
func (w *Workspace) Notifications() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.notifications)
}
