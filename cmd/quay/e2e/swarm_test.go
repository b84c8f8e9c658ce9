package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
)

func swarmPath(q *rig.Quay, name string) string {
	return filepath.Join(q.QuayHome, "config", "swarms", name+".toml")
}

func TestASwarmStartsWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	rig.WantText(t, q.Refused("swarm", "attempts", "Speed it up"), "Nothing was started", "sturdiest:", "codex", "not a git repository")
	rig.WantText(t, q.Refused("swarm", "nobody", "Speed it up"), "attempts, review, tests-first")
	rig.WantText(t, q.Refused("swarm", "review", " "), "needs a goal")
	q.WriteFile(swarmPath(q, "sh"), "[[agent]]\nname = 'a'\ncli = 'shell'\nrole = 'rm -r .'")
	rig.WantText(t, q.Refused("swarm", "sh", "Speed it up"), "not a kind of agent")
	if panels := q.Panels(); len(panels) != 0 {
		t.Fatalf("it started %v", panels)
	}

	gittest.Init(t, q.Project)
	q.StandIns("codex").Agent("claude", "judge")
	ids := strings.Fields(q.Run("swarm", "attempts", "--", "--Speed it up"))
	trees := worktreesOf(t, q.Project)
	if len(ids) != 4 || len(trees) != 3 {
		t.Fatalf("it started %v in %v", ids, trees)
	}
	rig.WantText(t, q.WaitPrompt("claude", "You are judge").Prompt, append(trees, "Goal: --Speed it up")...)
	rig.WantText(t, q.WaitPrompt("codex", "You are sturdiest").Prompt, "address it as judge-2")
	for i, id := range ids {
		if dir := q.Find(id).Agent().Launch().Dir; slices.Contains(trees, dir) != (i > 0) {
			t.Errorf("agent %d works in %s", i, dir)
		}
	}
}

func TestAUsersSwarmFileReachesACLIThatTakesNoPrompt(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("aider").Serve()
	q.WriteFile(swarmPath(q, "review"), "\ufeff[[agent]]\r\n\r\nname = 'solo'\r\ncli = 'aider'\r\nflags = '--no-git'\r\nrole = '''\r\nBe brief.\r\nBe right.'''\r\n")
	solo := q.Find(q.Run("swarm", "review", "!tidy up")).Agent()
	rig.WantText(t, solo.WaitSubmitted(1)[0], "Goal: !tidy up", "Be brief.\nBe right.")
	if args := solo.Launch().Args; !slices.Equal(args, []string{"--no-git"}) {
		t.Errorf("its arguments were %q", args)
	}
	rig.WantText(t, q.Run("swarm"), "solo (aider)", "tests-first")
	q.WriteFile(swarmPath(q, "broken"), "\nlayot = 'grid'")
	rig.WantText(t, q.Refused("swarm"), "broken.toml: line 2", "layot")
}

func TestASwarmIsMadeAndStartedInTheWindow(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	gittest.Init(t, q.Project)
	w := q.Window()
	w.Key("ctrl+shift+p")
	w.Type("new swarm\npair\tTwo of them\t\t\t\t")
	w.Key("ctrl+a")
	w.Type("writer\t\tWrite it.")
	w.Key("shift+Tab", "shift+Tab", "shift+Tab", "Return")
	w.Type("critic\t--search\tFault it.\tcod\t ")
	w.Key("ctrl+Return")
	w.Type("Add a flag")
	w.Key("ctrl+Return")
	rig.WantText(t, q.WaitPrompt("codex", "You are critic").Prompt, "Goal: Add a flag", "Fault it.", "You work in the git worktree", "writer (Claude Code)")
	saved, _ := os.ReadFile(swarmPath(q, "pair"))
	rig.WantText(t, string(saved), "version = 1", "Two of them", "--search", "Write it.")
	q.Wait("the first agent to have the keyboard", func() bool { return strings.HasPrefix(w.Title(), "writer") })
}

func TestASwarmThatFailsHalfWayIsUndoneAndNeverTakesUpAnOldBranch(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex").Serve()
	gittest.Init(t, q.Project)
	gittest.Git(t, q.Project, "switch", "--quiet", "--create", "a-tidy-up")
	gittest.Commit(t, q.Project, "abandoned.txt", "an earlier attempt\n")
	gittest.Git(t, q.Project, "switch", "--quiet", "main")
	branches := gittest.Git(t, q.Project, "show-ref")
	const team = "[[agent]]\nname = 'a'\ncli = 'claude'\nplacement = 'worktree'\nrole = 'R'\n[[agent]]\nname = 'b'\ncli = 'codex'\nplacement = 'worktree'\nrole = 'R'\n"

	// No system starts a program with a NUL in an argument, and by then the first agent runs.
	q.WriteFile(swarmPath(q, "pair"), team+`flags = "\u0000"`)
	rig.WantText(t, q.Refused("swarm", "pair", "Tidy up"), "The swarm did not start. b:")
	if panels, trees, now := q.Panels(), worktreesOf(t, q.Project), gittest.Git(t, q.Project, "show-ref"); len(panels)+len(trees) > 0 || now != branches {
		t.Fatalf("it left %v, %v and the branches\n%s", panels, trees, now)
	}

	q.WriteFile(swarmPath(q, "pair"), team)
	q.Run("swarm", "pair", "Tidy up")
	if dir := q.Find("a").Agent().Launch().Dir; q.Exists(filepath.Join(dir, "abandoned.txt")) {
		t.Errorf("%s carries on an old branch", dir)
	}
}

func TestDeletingTheUsersSwarmBringsTheShippedOneBack(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	q.WriteFile(swarmPath(q, "review"), "[[agent]]\nname = 'solo'\ncli = 'claude'\nrole = 'R'")
	w := q.Window()
	w.Key("ctrl+shift+s")
	w.Type("Add a flag")
	w.Key("Tab", "Tab", "Return")                          // Edit…
	w.Key("shift+Tab", "shift+Tab", "shift+Tab", "Return") // Delete…
	w.Key("Return")
	q.Wait("the file to go", func() bool { return !q.Exists(swarmPath(q, "review")) })
	w.Key("ctrl+Return")
	rig.WantText(t, q.WaitPrompt("codex", "You are reviewer").Prompt, "Goal: Add a flag")
}
