package checkout_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/claude"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/git"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
	"quay/panels/settings"
)

// gatedSetup gives the project a set-up command that ends with script once open has been called.
func gatedSetup(t *testing.T, w *Workspace, script string) (open func()) {
	w.Configure(func(s *settings.Settings) {
		s.Projects[w.Project] = settings.Project{WorktreeSetup: `until [ -e "$HOME/go" ]; do sleep 0.02; done; ` + script}
	})
	return func() { gittest.Write(t, w.Home, "go", "") }
}

func TestWorkStartsAfterTheSetUpWhosePanelCloses(t *testing.T) {
	t.Parallel()
	w := Open(t)
	open := gatedSetup(t, w, "echo installed > tool")
	command := w.Start(api.Spec{Kind: agents.CustomCommand, Command: "cat tool", Worktree: true})
	agent := w.Start(api.Spec{Kind: claude.Kind, Prompt: "use the tool", Worktree: true})
	if w.Panel(agent).PID != 0 || w.Panel(command).Status != status.Starting {
		t.Fatal("work began during the set-up")
	}
	open()
	w.WaitText(command, "installed")
	if a := w.AgentIn(agent); !slices.Contains(a.Args, "use the tool") || len(w.Snapshot().AllPanels()) != 2 {
		t.Errorf("the agent has %q, among %d panels", a.Args, len(w.Snapshot().AllPanels()))
	}
}

func TestAFailedSetUpStaysInViewAndAQuitKeepsThePrompt(t *testing.T) {
	t.Parallel()
	w := Open(t)
	open := gatedSetup(t, w, "exit 3")
	cutOff := w.Start(api.Spec{Kind: claude.Kind, Prompt: "first task", Worktree: true})
	w.Reopen()
	Must(w.Script.Terminals.Type(cutOff, nil))(t)
	if a := w.AgentIn(cutOff); !slices.Contains(a.Args, "first task") {
		t.Errorf("the prompt is lost: %q", a.Args)
	}
	open()
	w.AgentWith(api.Spec{Name: "second", Worktree: true})
	if p := w.Panel("set-up-second"); p.Reason != "exited with status 3" {
		t.Errorf("the set-up panel %s", p.Reason)
	}
}

func TestAKeptWorktreeIsListedAndItsBranchIsNotInherited(t *testing.T) {
	t.Parallel()
	w := Open(t)
	old := w.AgentWith(api.Spec{Worktree: true})
	gittest.Commit(t, old.Dir, "old.txt", "x\n")
	Check(t, w.User.Panels.Close(old.ID))
	w.Reopen()
	gittest.Commit(t, w.Project, "new.txt", "x\n")
	listed := func() *api.Worktree { return w.Snapshot().Project(w.Project).Worktree(old.Dir) }
	w.Wait("the kept worktree", func() bool { return listed() != nil && listed().Git.Added == 1 && listed().Behind == 1 })
	Check(t, w.User.Worktrees.Remove(Must(w.User.Worktrees.PlanRemoval(old.Dir))(t)))
	w.Wait("it to leave the list", func() bool { return listed() == nil })
	if _, err := os.Stat(filepath.Join(w.AgentWith(api.Spec{Worktree: true}).Dir, "old.txt")); err == nil {
		t.Error("an unnamed agent carries on the old branch")
	}
}

func TestOnlyTheFiltersThatMadeAWorktreeRunUnasked(t *testing.T) {
	t.Parallel()
	w := Open(t)
	ran := filepath.Join(t.TempDir(), "ran")
	filter := "touch '" + ran + "'; tr a-z n-za-m"
	gittest.Git(t, w.Project, "config", "filter.turn.clean", filter)
	gittest.Git(t, w.Project, "config", "filter.turn.smudge", filter)
	gittest.Commit(t, w.Project, ".gitattributes", "secret.txt filter=turn\n")
	gittest.Commit(t, w.Project, "secret.txt", "plain\n")
	// look has git compare the file's contents.
	look := func(dir string) (changed int, filtered bool) {
		Check(t, os.RemoveAll(ran))
		Check(t, os.Chtimes(filepath.Join(dir, "secret.txt"), time.Time{}, time.Now().Add(time.Hour)))
		changes := Must(git.ReadChanges(t.Context(), dir, ""))(t)
		_, err := os.Stat(ran)
		return len(changes.Files) + changes.Uncommitted, err == nil
	}
	if _, filtered := look(w.Project); filtered {
		t.Fatal("opening the repository ran its filter")
	}
	tree := w.AgentWith(api.Spec{Worktree: true}).Dir
	git.SetTrust(w.Project, git.Trust{}) // A new process would have only what is stored.
	w.Reopen()
	if changed, _ := look(tree); changed != 0 {
		t.Error("a clean worktree shows changes")
	}
	if removal := Must(w.User.Worktrees.PlanRemoval(tree))(t); removal.HoldsWork() || w.User.Worktrees.Remove(removal) != nil {
		t.Errorf("it was not removed: %+v", removal)
	}
	gittest.Git(t, w.Project, "config", "filter.turn.clean", filter+" # changed")
	if _, filtered := look(w.Project); filtered {
		t.Error("a filter that was changed later ran")
	}
}
