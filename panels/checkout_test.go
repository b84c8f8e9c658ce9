package panels_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
)

func TestAWorktreeHasOnePortAndIsRemovedOnlyAsTheUserSawIt(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a, b := w.AgentWith(api.Spec{Name: "Fix it", Worktree: true}), w.AgentWith(api.Spec{Name: "Other", Worktree: true})
	port := a.Panel().Port
	if p := a.Panel(); p.Project != w.Project || p.Worktree != a.Dir || a.Getenv("QUAY_PORT") != strconv.Itoa(port) || port == b.Panel().Port {
		t.Fatalf("the panel is %+v, with QUAY_PORT=%s", p, a.Getenv("QUAY_PORT"))
	}
	w.WaitPanel(a.ID, "its branch", func(p *api.Panel) bool { return p.Git.Branch == "fix-it" })

	seen := Must(w.User.Worktrees.PlanRemoval(a.Dir))(t)
	late := w.Start(api.Spec{Kind: agents.Shell, Dir: a.Dir})
	if got := w.Panel(late).Port; got != port {
		t.Errorf("a second panel has the port %d, and the first %d", got, port)
	}
	Refused(t, w.User.Worktrees.Remove(seen), "has opened in it since")
	seen = Must(w.User.Worktrees.PlanRemoval(a.Dir))(t)
	gittest.Write(t, a.Dir, "work.txt", "new\n")
	Refused(t, w.User.Worktrees.Remove(seen), "some of it is new")
	Check(t, w.User.Worktrees.Remove(Must(w.User.Worktrees.PlanRemoval(a.Dir))(t)))
	if _, err := os.Stat(a.Dir); err == nil || len(w.Snapshot().AllPanels()) != 1 {
		t.Error("the worktree or one of its panels is still there")
	}

	Check(t, w.User.Panels.Close(b.ID))
	Must(os.Stat(b.Dir))(t)
	if notices := w.Snapshot().Notices; len(notices) != 1 || !strings.Contains(notices[0].Text, "is kept") {
		t.Errorf("the user was told %v", notices)
	}
}
