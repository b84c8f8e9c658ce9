package e2e

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/assets"
	"quay/cmd/quay/e2e/rig"
	"quay/panels/git/gittest"
)

// inAWorktree starts the window with one agent, which has edited a.txt in its worktree.
func inAWorktree(t *testing.T, q *rig.Quay) (w *rig.Window, agent *rig.Agent, tree string) {
	q.StandIns("claude").WriteFile(filepath.Join(q.Dir, ".gitconfig"), "[user]\nname = User\nemail = user@example.com\n")
	gittest.Init(t, q.Project)
	w = q.Window()
	agent = q.Agent("claude", "fixer", "--worktree")
	tree = agent.Launch().Dir
	gittest.Write(t, tree, "a.txt", "1\n2\nthree\n")
	return w, agent, tree
}

func TestCommentsOutlastTheWindowAndGoAsOneMessage(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w, agent, tree := inAWorktree(t, q)
	gittest.Write(t, tree, "b c.txt", "new\n")
	w.Key("ctrl+shift+g")
	waitDiff(w)
	w.Key("n", "shift+Down", "c")
	w.Type("Digits, please")
	w.Key("ctrl+Return", "s", "Right", "Return")
	w.Type("Drop this file")
	w.Key("ctrl+Return")
	q.Wait("the comments to be saved", func() bool {
		files, _ := filepath.Glob(filepath.Join(q.QuayHome, "data", "comments", "*.json"))
		text, _ := os.ReadFile(strings.Join(files, ""))
		return strings.Contains(string(text), "Drop this file")
	})
	q.Crash()
	q.Wait("the window", func() bool { return w.Title() != "" })
	waitDiff(w)
	w.Key("ctrl+Return", "ctrl+Return")
	rig.WantText(t, agent.WaitSubmitted(1)[0], "[from the user #", "1. a.txt:3\n> - 3\n> + three\nDigits, please\n\n2. b c.txt\nDrop this file")
}

func TestAConflictAndADirtyTargetGoToTheAgentAndThenTheUserMerges(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w, agent, tree := inAWorktree(t, q)
	gittest.Commit(t, q.Project, "a.txt", "1\n2\nIII\n")
	before := gittest.Git(t, q.Project, "rev-parse", "main")
	// A new panel shows nothing until it has read the checkout as it is now.
	merge := func() {
		w.Key("Escape")
		rig.WaitColour(w, "the agent alone", rig.DarkUI.AddedFill, false)
		w.Key("ctrl+shift+g")
		waitDiff(w)
		w.Key("shift+m", "Return")
	}
	w.Key("ctrl+shift+g")
	waitDiff(w)
	w.Key("shift+c")
	w.Type("Spell it out")
	w.Key("ctrl+Return")
	merge()
	if subject := gittest.Git(t, tree, "log", "-1", "--format=%s"); subject != "Spell it out" {
		t.Errorf("the commit's subject is %q", subject)
	}
	w.Key("ctrl+Return")
	rig.WantText(t, agent.WaitSubmitted(1)[0], "conflicts with main in a.txt", "I will merge")

	gittest.Git(t, tree, "merge", "--quiet", "--strategy-option=ours", "--no-edit", "main")
	gittest.Write(t, q.Project, "a.txt", "mine")
	merge()
	w.Key("ctrl+Return")
	rig.WantText(t, agent.WaitSubmitted(2)[1], "has work in progress", "Discard nothing")
	if text, _ := os.ReadFile(filepath.Join(q.Project, "a.txt")); string(text) != "mine" || gittest.Git(t, q.Project, "rev-parse", "main") != before {
		t.Fatalf("a refused merge changed something: a.txt is %q", text)
	}

	gittest.Git(t, q.Project, "checkout", "--quiet", ".")
	merge()
	q.Wait("the merge", func() bool {
		return gittest.Git(t, q.Project, "rev-parse", "main") == gittest.Git(t, tree, "rev-parse", "HEAD")
	})
}

func TestAPullRequestIsPushedAndOpenedWithGH(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	record, remote := filepath.Join(q.Root, "gh-was-given"), gittest.Folder(t)
	rig.InstallGH(q, "[ \"$2\" = create ] || exit 1\n{ printf '%s\\n' \"$@\"; cat; } >"+record+".part\nmv "+record+".part "+record+"\necho https://example.com/pull/7")
	w, _, tree := inAWorktree(t, q)
	gittest.Git(t, tree, "commit", "--quiet", "--all", "--message=--Spell $it out")
	gittest.Git(t, remote, "init", "--quiet", "--bare")
	gittest.Git(t, tree, "remote", "add", "origin", remote)
	w.Key("ctrl+shift+g")
	waitDiff(w)
	w.Key("shift+r", "Tab")
	w.Type("Because.")
	w.Key("ctrl+Return")
	q.Wait("gh", func() bool { return q.Exists(record) })
	given, _ := os.ReadFile(record)
	rig.WantText(t, string(given), "pr\ncreate\n--title=--Spell $it out\n", "--base=main\nBecause.")
	if gittest.Git(t, remote, "rev-parse", "fixer") != gittest.Git(t, tree, "rev-parse", "HEAD") {
		t.Error("the branch was not pushed")
	}
}

func TestEveryKindOfChangeIsDrawnAndADragOnTheNumbersComments(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	gittest.Init(t, q.Project)
	const before = "package invoice\n\n// Total is in cents.\nfunc Total(lines []Line) int {\n\tsum := 0.0\n\tfor _, line := range lines {\n\t\tsum += line.Price * line.Quantity\n\t}\n\treturn round(sum)\n}\n"
	gittest.Commit(t, q.Project, "a/total.go", before)
	gittest.Commit(t, q.Project, "b/run.bat", "echo one\r\necho two\r\n")
	q.WriteFile("a/total.go", strings.NewReplacer("0.0", "0", "line.Price * line.Quantity", "round(line.Price * line.Quantity)", "round(sum)", "sum",
		"in cents.", "in cents. "+strings.Repeat("Each line is rounded by itself. ", 4)).Replace(before))
	q.WriteFile("b/run.bat", "echo one\r\necho two\n")
	q.WriteFile("logo.png", "\x89PNG\x00")
	q.WriteFile("日本語 \u202ename.py", "def greet(name):\n    return f\"こんにちは {name}\u200b\"  # \xff")
	os.Rename(filepath.Join(q.Project, "a.txt"), filepath.Join(q.Project, "moved.txt"))
	w := q.Window()
	agent := q.Agent("claude", "builder")
	w.Key("ctrl+shift+g", "ctrl+shift+z")
	keyword := assets.ThemeNamed("").Terminal.ANSI[5]
	screen := w.WaitFor("syntax colour", func(screen image.Image) bool { return rig.CountPixels(screen, screen.Bounds(), keyword) > 0 })
	w.Screenshot("changes-unified")

	removed := rig.AreaOf(screen, rig.DarkUI.RemovedFill).Min.Add(image.Pt(20, 5))
	w.Drag(removed, removed.Add(image.Pt(0, 20)))
	w.Type("Shorter")
	w.Key("ctrl+Return", "s")
	w.WaitFor("two sides", func(screen image.Image) bool { return rig.BandsOf(screen, rig.DarkUI.RemovedFill) == 0 })
	w.Screenshot("changes-split")
	w.Key("ctrl+Return", "ctrl+Return")
	rig.WantText(t, agent.WaitSubmitted(1)[0], "1. a/total.go:3\n> - // Total is in cents.\n> + // Total is in cents. Each", "\nShorter")
}

func TestAnotherAgentsChangesAreChosenPushedAndMergedIntoAnotherBase(t *testing.T) {
	t.Parallel()
	q := rig.New(t)
	w, _, tree := inAWorktree(t, q)
	remote := gittest.Folder(t)
	gittest.Git(t, remote, "init", "--quiet", "--bare")
	gittest.Git(t, tree, "remote", "add", "origin", remote)
	gittest.Git(t, tree, "branch", "release", "main")
	gittest.Git(t, tree, "commit", "--quiet", "--all", "--message=Spell it out")
	head := gittest.Git(t, tree, "rev-parse", "HEAD")
	q.Open("shell", "bystander")
	rig.FromPalette(w, "bystander")
	rig.WaitFocused(q, w, "bystander")
	w.Key("ctrl+shift+g", "a")
	w.Type("fixer\n")
	waitDiff(w)

	w.Key("shift+p", "Return")
	q.Wait("the push", func() bool { return gittest.Git(t, remote, "for-each-ref", "--format=%(objectname)") == head })
	w.Key("b")
	w.Type("last commit\n")
	rig.WaitColour(w, "no changes", rig.DarkUI.AddedFill, false)
	w.Key("b")
	w.Type("release\n")
	waitDiff(w)
	w.Key("shift+m", "Return")
	q.Wait("the merge", func() bool { return gittest.Git(t, tree, "rev-parse", "release") == head })
	if gittest.Git(t, tree, "rev-parse", "main") == head {
		t.Error("main moved too")
	}
}
