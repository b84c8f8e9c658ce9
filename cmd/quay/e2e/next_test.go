package e2e

import (
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
)

func TestTheNextListFromTheCommandLine(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex").Serve()
	want := func(list string) {
		t.Helper()
		if got := q.Run("next"); got != list {
			t.Fatalf("the list is\n%s\nwant\n%s", got, list)
		}
	}
	for _, title := range []string{"one", "twö", "three", "four"} {
		q.Run("next", "add", title)
	}
	q.Run("next", "move", "3", "1")
	q.Run("next", "done", "2")
	q.Run("next", "delete", "2")
	want("1. three\n2. four")
	q.Run("next", "undo")
	q.Run("next", "edit", "2", "--content=Line one\r\nline two")
	for args, says := range map[string]string{"done 4": "no item 4", "run x": "not an item's number", "undo": "No Next item", "run 1 --agent shell": "not a kind of agent"} {
		if got := q.Refused(append([]string{"next"}, strings.Fields(args)...)...); !strings.Contains(got, says) {
			t.Errorf("next %s: %s", args, got)
		}
	}
	if other := q.Run("next", "--json", "--project", q.Dir); other != "[]" {
		t.Errorf("another project's list is %s", other)
	}

	q.Run("quit")
	q.Serve()
	want("1. three\n2. twö\n3. four")
	agent := q.Find(q.Run("next", "run", "2")).Agent()
	if args := agent.Launch().Args; args[len(args)-1] != "twö\n\nLine one\nline two" || agent.Info().Name != "two" {
		t.Errorf("%s was started with %q", agent.Info().Name, args)
	}
}

func TestWorktreesFromTheCommandLine(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	repo := gittest.Repository(t)
	gittest.Commit(t, repo, "web/.gitignore", ".env\n")
	gittest.Commit(t, repo, ".worktreeinclude", ".env\n")
	gittest.Write(t, repo, "web/.env", "SECRET=1\n")
	q.WriteFile(filepath.Join(q.QuayHome, "config", "projects.toml"), "[projects.'"+repo+"']\nworktree_setup = 'echo \"set up on $QUAY_PORT\" > set-up.log'\n")
	q.Serve()

	inMain := q.Agent("claude", "main", "--project", repo)
	first := q.Agent("claude", "Fix the café", "--worktree", "--project", filepath.Join(repo, "web"))
	q.Run("next", "add", "Fix the café", "--project", repo)
	second := q.Find(q.Run("next", "run", "1", "--worktree", "--project", repo)).Agent()
	one, two := first.Launch(), second.Launch()
	if got := []string{gittest.Git(t, one.Dir, "branch", "--show-current"), gittest.Git(t, two.Dir, "branch", "--show-current")}; !slices.Equal(got, []string{"fix-the-cafe", "fix-the-cafe-2"}) {
		t.Errorf("the branches are %v", got)
	}
	if !strings.HasPrefix(one.Dir, filepath.Join(q.QuayHome, "data")) || !q.Exists(filepath.Join(one.Dir, ".env")) {
		t.Errorf("the agent started in %s", one.Dir)
	}
	if first.Info().Project != repo || !strings.Contains(rig.MustCall(t, inMain, "panel_list", rig.ToolArgs{}), second.ID) {
		t.Error("a worktree is not in its repository's project")
	}

	// One port for all the terminals of a worktree, and another for the next.
	port := one.Env["QUAY_PORT"]
	if port == "" || port == two.Env["QUAY_PORT"] || inMain.Launch().Env["QUAY_PORT"] != "" {
		t.Errorf("the ports are %q and %q", port, two.Env["QUAY_PORT"])
	}
	rig.WantText(t, q.Exec("cat", filepath.Join(one.Dir, "..", "set-up.log")), "set up on "+port)

	// The worktree's own server holds the port through a restart.
	server, err := net.Listen("tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	q.Run("restart")
	if got := q.Agent("claude", "later", "--project", one.Dir).Launch().Env["QUAY_PORT"]; got != port {
		t.Errorf("after a restart the port is %q and not %q", got, port)
	}
	server.Close()

	gittest.Write(t, one.Dir, "work.txt", "uncommitted\n")
	q.Run("close", first.ID)
	q.Run("quit")
	again := q.Serve().Agent("claude", "again", "--project", one.Dir)
	if !q.Exists(filepath.Join(one.Dir, "work.txt")) || again.Launch().Env["QUAY_PORT"] != port {
		t.Errorf("after a restart the work is gone, or the port is %q and not %q", again.Launch().Env["QUAY_PORT"], port)
	}
}

func TestAWorktreeIsNotMadeInVain(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude").Serve()
	output, err := q.Command(q.Binary, "new", "claude", "--worktree", "--name", "plain").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "not a git repository") || q.Find("plain").Agent().Launch().Dir != q.Project {
		t.Errorf("outside a repository: %s, %v", output, err)
	}
	repo := gittest.Repository(t)
	q.Refused("new", "codex", "--worktree", "--project", repo)
	q.Refused("new", "command", "--worktree", "--project", repo)
	if got := gittest.Git(t, repo, "branch", "--format=%(refname:short)"); got != "main" || strings.Contains(gittest.Git(t, repo, "worktree", "list"), "\n") {
		t.Errorf("failed launches left the branches %q", got)
	}
}
