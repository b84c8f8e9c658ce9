package finish

import (
	"strings"
	"testing"

	"gioui.org/io/key"

	"quay/panels/api"
	"quay/panels/git/gittest"
	"quay/panels/panelstest"
	"quay/panels/settings"
	"quay/ui/shell"
	"quay/ui/uitest"
)

// opened shows Finish for an agent that has written a file.
func opened(t *testing.T, w *panelstest.Workspace, file string) (*uitest.Window, *panelstest.Agent, func() *dialog) {
	agent := w.AgentWith(api.Spec{Name: "task", Worktree: true, Focus: true})
	gittest.Write(t, agent.Dir, "a.txt", "edited\n")
	gittest.Write(t, agent.Dir, file, "x\n")
	o := uitest.On(t, w, func(h shell.Host) shell.Feature { return New(h).Feature() })
	return o, agent, func() (d *dialog) {
		o.RunCommand("finish")
		o.DrawUntil(func() bool {
			d, _ = o.Dialog().(*dialog)
			return d != nil
		})
		o.Draw()
		return d
	}
}

func TestAFailedCheckGoesToTheAgentWithOneKeyAndTheMessageIsKept(t *testing.T) {
	w := panelstest.Open(t)
	w.Configure(func(s *settings.Settings) {
		s.Projects[w.Project] = settings.Project{Checks: []string{"echo 2 tests failed; exit 1"}}
	})
	o, agent, open := opened(t, w, "b.txt")
	open()
	o.TypeText("My words")
	o.Press(key.NameEscape, 0)
	d := open()
	o.Press(key.NameReturn, key.ModShortcut)
	o.DrawUntil(func() bool { return d.modal.Err != nil && o.Focused(&d.handOver) })
	if got := gittest.Git(t, agent.Dir, "log", "-1", "--format=%s"); got != "My words" || len(d.plan.Pending) > 0 {
		t.Errorf("the commit is %q, and %d files are still to commit", got, len(d.plan.Pending))
	}
	o.Press(key.NameReturn, 0)
	o.DrawUntil(func() bool { return o.Dialog() == nil })
	if job := agent.Prompt(); !strings.Contains(job, "\n2 tests failed") {
		t.Errorf("the agent was told %q", job)
	}
}

func TestRemovalIsNotTickedWhileItWouldLoseAFile(t *testing.T) {
	w := panelstest.Open(t)
	gittest.Commit(t, w.Project, ".gitignore", "*.db\n")
	_, _, open := opened(t, w, "local.db")
	if d := open(); d.remove.Checked || d.chosen() != api.LandMerge {
		t.Errorf("it offers to %s and remove", d.chosen())
	}
}

func TestTheTasksCommandsWorkWhileItsChangesHaveTheKeyboard(t *testing.T) {
	for _, besideAgent := range []bool{true, false} {
		w := panelstest.Open(t)
		o, agent, open := opened(t, w, "b.txt")
		opener := ""
		if besideAgent {
			opener = agent.ID
		}
		id := panelstest.Must(w.User.Reviews.Show(agent.Dir, opener))(t)
		o.DrawUntil(func() bool { return o.Project().Focused == id && o.Project().Worktree(agent.Dir) != nil })
		for _, command := range []string{"finish", "update_task", "refresh_pull_request"} {
			if !o.Commands().Get(command).Available() {
				t.Fatalf("beside %q, %s is not available", opener, command)
			}
		}
		if d := open(); len(d.plan.Pending) != 2 {
			t.Errorf("it would commit %v", d.plan.Pending)
		}
	}
}
