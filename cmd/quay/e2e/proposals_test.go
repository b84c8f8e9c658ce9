package e2e

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

// tickWorktree goes from the first control of a terminal's dialog, back past its buttons, to the last.
func tickWorktree(w *rig.Window) { w.Key("shift+Tab", "shift+Tab", "shift+Tab", "space") }

func worktreesOf(t *testing.T, repo string) (dirs []string) {
	for line := range strings.Lines(gittest.Git(t, repo, "worktree", "list", "--porcelain")) {
		if dir, ok := strings.CutPrefix(strings.TrimSpace(line), "worktree "); ok && dir != repo {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func TestRealClaudeCodeProposesAndTheUserEditsAndRuns(t *testing.T) {
	t.Parallel()
	q := rig.New(t).Real("claude")
	gittest.Init(t, q.Project)
	w := q.Window()
	q.Model.On("look around", model.Call("panel_open_agent", rig.ToolArgs{"brief": "Fix the flaky tests\nThey fail at midnight.", "placement": "worktree"}))
	q.Model.On("and later", model.Call("next_add", rig.ToolArgs{"title": "Drop the tax table", "content": "Nothing reads it."}))
	builder := q.Open("claude", "builder", "--prompt=look around")
	q.WaitResult("look around")
	builder.WaitStatus("idle")

	// The user is still typing, and the proposal takes none of it.
	w.Type("and later")
	builder.WaitText("and later")
	w.Key("Return")
	q.WaitResult("and later")
	if len(q.Panels()) != 1 || len(worktreesOf(t, q.Project)) != 0 || q.Run("next") != "" {
		t.Fatal("something exists before the user confirmed it")
	}
	w.Screenshot("proposal-banner")

	// startedWith waits for a new Claude Code whose whole prompt is brief, in a worktree on that branch.
	startedWith := func(brief, branch string) {
		t.Helper()
		request := q.WaitPrompt("claude", brief)
		trees := worktreesOf(t, q.Project)
		at := slices.IndexFunc(trees, func(dir string) bool { return filepath.Base(dir) == branch })
		if request.Prompt != brief || at < 0 || !strings.Contains(request.Body, trees[at]) {
			t.Errorf("the prompt was %q, and the worktrees are %v", request.Prompt, trees)
		}
		q.Find(branch).WaitStatus("idle")
	}
	const tangent = "- Repair the clock tests\nKeep \"$TZ\" & `date` as they are."
	w.Key("ctrl+shift+k")
	w.Key("ctrl+a")
	w.Type(tangent)
	w.Screenshot("proposal-agent")
	w.Key("ctrl+Return")
	startedWith(tangent, "repair-the-clock-tests")

	w.Key("ctrl+shift+k")
	w.Type(" for good")
	w.Screenshot("proposal-next")
	w.Key("Return")
	q.Wait("the item", func() bool { return q.Run("next") == "1. Drop the tax table for good" })
	w.Key("ctrl+alt+shift+n", "Return", "ctrl+End")
	w.Type(" Check first.")
	w.Key("ctrl+Return")
	startedWith("Drop the tax table for good\n\nNothing reads it. Check first.", "drop-the-tax-table-for-good")
	w.Screenshot("proposal-started")
}

func TestProposalsWaitForTheWindowAndTheAgentLearnsNothing(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude", "codex")
	q.Display(1)
	agent := q.Serve().Agent("claude", "builder", "--skip-permissions", "--flags=--dangerously-skip-permissions")
	second := rig.ToolArgs{"brief": "Review the diff", "placement": "checkout", "agent": "codex"}
	answers := []string{
		rig.MustCall(t, agent, "next_add", rig.ToolArgs{"title": "unwanted"}),
		rig.MustCall(t, agent, "next_add", rig.ToolArgs{"title": "wanted"}),
		rig.MustCall(t, agent, "next_add", rig.ToolArgs{"title": "wanted"}),
		rig.MustCall(t, agent, "panel_open_agent", second),
	}
	w := q.Window()
	w.Key("ctrl+shift+p")
	w.Type("dismiss the waiting")
	// Putting a proposal off keeps it, and the edit.
	w.Key("Return", "ctrl+shift+k")
	w.Type(" too")
	w.Key("Escape", "ctrl+shift+k", "Return", "ctrl+shift+k", "ctrl+Return")

	launch := q.Find("review-the-diff").Agent().Launch()
	if line := strings.Join(launch.Args, " "); launch.Dir != q.Project || !strings.HasSuffix(line, " Review the diff") || strings.Contains(line, "dangerously") {
		t.Errorf("Codex was started as %+v", launch)
	}
	if got := q.Run("next"); got != "1. wanted too" {
		t.Errorf("the list is %q", got)
	}
	answers = append(answers, rig.MustCall(t, agent, "next_add", rig.ToolArgs{"title": "unwanted"}), rig.MustCall(t, agent, "panel_open_agent", second))
	if len(slices.Compact(answers)) != 1 || len(agent.Journal().Submitted) > 0 {
		t.Errorf("the agent was told %q, and got the input %q", answers, agent.Journal().Input)
	}
}

func TestAClosedProjectsProposalsAreThereWhenItIsOpenedAgain(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Window()
	rig.MustCall(t, q.Agent("claude", "builder"), "next_add", rig.ToolArgs{"title": "Drop the tax table"})
	rig.WaitFocused(q, w, "builder")
	rig.FromPalette(w, "close this project")
	w.Key("Return")
	q.Wait("the project to close", func() bool { return len(q.Panels()) == 0 })
	q.Run("restart")
	q.Run(q.Project)
	q.Open("shell", "later")
	rig.WaitFocused(q, w, "later")
	w.Key("ctrl+shift+k", "Return")
	q.Wait("the item", func() bool { return q.Run("next") == "1. Drop the tax table" })
}

func TestAnAgentsShellDoesNotTakeTheKeyboard(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	withShell(t, q, "bash", "true")
	w := q.Window()
	agent := q.Agent("claude", "builder")
	openShell(t, q, agent, "touch ran").WaitText("touch ran")
	w.Type("hello")
	w.Key("Return")
	if agent.WaitSubmitted(1)[0] != "hello" || q.Exists("ran") {
		t.Fatal("the user's keys went to the shell")
	}
	w.Screenshot("typed-shell")
	w.Key("alt+2", "Return")
	q.Wait("the user's Return to run the command", func() bool { return q.Exists("ran") })
}

func TestTheUserCanHaveACommandTypedAtAnUnknownPrompt(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	withShell(t, q, "dash", "PS1='yes? '")
	w := q.Window()
	shell := openShell(t, q, q.Agent("claude", "builder"), "touch ran").WaitText("yes?")
	w.Key("alt+2")
	// The offer comes once Quay has given up on recognising the prompt.
	w.WaitFor("the offer's buttons", func(screen image.Image) bool {
		corner := image.Rect(rig.ScreenWidth-200, rig.ScreenHeight-80, rig.ScreenWidth-12, rig.ScreenHeight-36)
		return rig.CountPixels(screen, corner, assets.ThemeNamed("dark").UI.Outline) > 100
	})
	w.Screenshot("typed-overdue")
	if strings.Contains(shell.Screen(), "touch") {
		t.Fatal("the command was typed at what may be a question")
	}
	w.Key("ctrl+shift+p")
	w.Type("type the agent's command now\n")
	shell.WaitText("yes? touch ran")
}

func TestTheNextListByKeyboard(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w := q.Window()
	want := func(list string) {
		t.Helper()
		q.Wait("the list "+list, func() bool { return q.Run("next") == list })
	}
	for _, title := range []string{"one", "two", "three"} {
		w.Key("ctrl+shift+n")
		w.Type(title)
		w.Key("Return")
	}
	w.Key("ctrl+alt+shift+n", "shift+Down", "shift+Down", "Up", "e")
	w.Type("!")
	w.Key("Tab")
	w.Type("See hooks/send.go. Sleeping in the handler is ruled out.")
	w.Key("ctrl+Return")
	want("1. two\n2. three!\n3. one")
	w.Key("Up", "space", "Delete")
	want("1. one")
	w.Key("u")
	want("1. three!\n2. one")
	w.Screenshot("next-view")
	w.Key("Next", "space")
	want("1. three!\n2. one\n3. two")
}

func TestAWorktreeFromTheDialogToItsRemoval(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	gittest.Init(t, q.Project)
	w := q.Window()
	w.Key("ctrl+shift+t")
	w.Type("shell")
	tickWorktree(w)
	w.Key("shift+Tab")
	w.Type("Tidy up")
	w.Screenshot("worktree-dialog")
	w.Key("Return")
	shell := q.Find("Tidy up")
	tree := worktreesOf(t, q.Project)[0]
	w.WaitFor("a rail with no counts", func(screen image.Image) bool { return !rig.RailShowsRemovedLines(screen) })
	shell.Submit("echo 1 > a.txt; echo x > new.txt")
	w.WaitFor("the removed lines in the rail", rig.RailShowsRemovedLines)

	remove := func() {
		w.Key("ctrl+shift+p")
		w.Type("remove a worktree")
		w.Key("Return", "Return")
	}
	remove()
	w.Key("Return")
	w.Screenshot("worktree-removal")
	// The keys after the refusal reach the shell, so the dialog has dealt with them all.
	w.Key("Escape")
	w.Type("echo still-$((1+1))")
	w.Key("Return")
	shell.WaitText("still-2")
	if !q.Exists(filepath.Join(tree, "new.txt")) {
		t.Fatal("Enter alone removed uncommitted work")
	}
	remove()
	w.Key("space", "Return")
	q.Wait("the worktree and its panel to go", func() bool { return !q.Exists(tree) && len(q.Panels()) == 0 })
}

func TestAGitThatHangsBlocksNoFrame(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	gittest.Init(t, q.Project)
	git, _ := exec.LookPath("git")
	log := filepath.Join(q.Dir, "readings")
	wrapper := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *diff-index*)\n echo \"$GIT_OPTIONAL_LOCKS\" >> '%s'\n"+
		" until [ -e '%[1]s.go' ]; do sleep 0.1; done\nesac\nexec '%s' \"$@\"\n", log, git)
	if err := os.WriteFile(filepath.Join(q.Bin, "git"), []byte(wrapper), 0o755); err != nil {
		t.Fatal(err)
	}
	w := q.Window()
	shell := q.Open("powershell", "shell")
	q.Wait("a reading to begin", func() bool { return q.Exists(log) })
	for n := range 3 {
		w.Type(fmt.Sprintf("echo 1 > a.txt; echo done-$((%d))\n", n))
		shell.WaitText(fmt.Sprint("done-", n))
	}
	if readings, _ := os.ReadFile(log); string(readings) != "0\n" {
		t.Errorf("want one reading at a time, with GIT_OPTIONAL_LOCKS=0; got %q", readings)
	}
	q.WriteFile(log+".go", "")
	w.WaitFor("the removed lines in the rail", rig.RailShowsRemovedLines)
}
