package panels_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"syscall"
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/feature"
	. "quay/panels/panelstest"
)

func TestEventsTellOfEveryTurnInOrder(t *testing.T) {
	t.Parallel()
	w := Open(t)
	events, cancel := w.Script.Events()
	defer cancel()
	a := w.Agent("a")
	a.Begin("count")
	a.Block("How far?")
	a.Answer("ten")
	a.Begin("again")
	a.Fail("no credit")
	a.Exit(2)
	Check(t, w.User.Panels.Close(a.ID))
	var got []api.EventType
	for !slices.Contains(got, api.EventClosed) {
		event := Receive(t, events)
		if got = append(got, event.Type); event.ID != a.ID || event.Name != "a" || event.Project != w.Project {
			t.Errorf("an event is %+v", event)
		}
	}
	if want := "[opened working needs_you done working failed exited closed]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAQuitAmidStartsAndClosesLeavesNoProgram(t *testing.T) {
	t.Parallel()
	w := Open(t)
	var workers sync.WaitGroup
	var pids sync.Map
	begun := make(chan struct{}, 4)
	for range cap(begun) {
		workers.Go(func() {
			for round := 0; ; round++ {
				if round == 6 {
					begun <- struct{}{}
				}
				id, err := w.User.Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: w.Project, Argv: []string{"cat"}, Focus: true})
				if err != nil {
					return
				}
				if p := w.Snapshot().Panel(id); p != nil && p.PID != 0 {
					pids.Store(p.PID, true)
				}
				// Another worker may have closed it with its project.
				_ = w.User.Panels.Rename(id, "renamed")
				switch round % 3 {
				case 0:
					_ = w.User.Panels.Close(id)
				case 1:
					w.User.Projects.Close(w.Project)
				}
				for _, project := range w.Snapshot().Projects {
					for _, pane := range project.Layout.Panels() {
						if !slices.ContainsFunc(project.Panels, func(p *api.Panel) bool { return p.ID == pane }) {
							t.Errorf("the pane %s has no panel", pane)
						}
					}
				}
			}
		})
	}
	for range cap(begun) {
		Receive(t, begun)
	}
	w.Quit()
	workers.Wait()
	for pid := range pids.Range {
		w.Wait(fmt.Sprint("the end of process ", pid), func() bool { return Must(os.FindProcess(pid.(int)))(t).Signal(syscall.Signal(0)) != nil })
	}
	if _, err := w.User.Panels.New(api.Spec{Kind: agents.Shell, Dir: w.Project}); !errors.Is(err, feature.ErrQuitting) {
		t.Errorf("a start after the quit gave %v", err)
	}
}

func TestOpenPanelsFollowAProjectThatMoves(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a, b := w.Agent("a"), w.Agent("b")
	a.Call("next_add", Args{"title": "Proposed"})
	Must(w.User.Next.Add(w.Project, "Listed", ""))(t)
	moved := w.Project + " moved"
	Check(t, os.Rename(w.Project, moved))
	Must(w.User.Projects.Open(moved))(t)
	post(a, "b", "still here")
	b.Prompt()
	w.Reopen()
	s := w.Snapshot()
	if p := s.Project(moved); len(s.Projects) != 1 || p == nil || len(p.Panels) != 2 || p.Panels[0].Dir != moved || len(p.Proposals) != 1 || p.Messages != 1 {
		t.Fatalf("the first of %d projects is %+v", len(s.Projects), s.Projects[0])
	}
	if list := Must(w.User.Next.Read(moved))(t); len(list.Items) != 1 {
		t.Errorf("the Next list is %+v", list)
	}
}
