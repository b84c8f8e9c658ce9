package tour

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/panels/git/gittest"
)

// TestTheTourByKeyboard goes through the product as a new user would, and saves a picture of each view and
// dialog. Its four windows hold every pair of a theme, a size and a scale.
func TestTheTourByKeyboard(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	small, maximised := image.Pt(800, 600), image.Pt(rig.ScreenWidth, rig.ScreenHeight)
	for _, window := range []struct {
		theme string
		size  image.Point
		scale int
	}{{"dark", small, 1}, {"light", small, 2}, {"light", maximised, 1}, {"dark", maximised, 2}} {
		t.Run(fmt.Sprintf("%s-%dx%d-scale%d", window.theme, window.size.X, window.size.Y, window.scale), func(t *testing.T) {
			s := startTour(t, window.theme, window.size, window.scale)
			s.firstStart()
			builder := s.firstAgent()
			s.approval(builder)
			s.tenPanels()
			s.browser()
			s.nextItem(builder)
			s.messages(builder)
			s.memory()
			s.review(builder)
			s.merge()
			s.orders(builder)
			s.settings()
			s.secondProject()
			s.restart(builder)
		})
	}
}

func (s *tour) firstStart() {
	s.shot("no-agent")
	for _, view := range []struct{ title, key string }{
		{"Next", "ctrl+alt+shift+n"}, {"Orders", "ctrl+shift+h"}, {"Messages", "ctrl+shift+i"}, {"Memory", "ctrl+shift+m"},
	} {
		s.Key(view.key)
		s.view(view.title)
		s.shot("empty-" + strings.ToLower(view.title))
	}
	s.Key("Escape", "ctrl+shift+s")
	s.dialog("swarm-with-no-agent")
	s.leave("Escape")
}

func (s *tour) firstAgent() *rig.Agent {
	s.q.StandIns("claude", "codex")
	s.changes("the agents to be found", func() { s.Type("r") })
	s.shot("agents-found")
	s.Key("ctrl+shift+t")
	s.Type("cl\tbuilder")
	s.dialog("new-terminal")
	s.leave("Return")
	builder := s.q.Find("builder").WaitText("Stand-in for").Agent()
	builder.WaitStatus("idle")
	return builder
}

func (s *tour) approval(builder *rig.Agent) {
	const command = "echo one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen >/dev/null"
	s.q.Model.On("Round invoice totals", model.Shell(command), model.Say("Rounded."))
	s.Type("Round invoice totals per line, then have it reviewed\n")
	rig.WaitColour(s.Window, "the request", s.ui.WarningFill, true)
	s.shot("approval")
	s.visit("read this pane")
	s.Key("ctrl+shift+y")
	builder.WaitText("Rounded.")
}

func (s *tour) tenPanels() {
	s.q.Agent("codex", longName, "--worktree")
	s.q.Agent("claude", cjkName, "--skip-permissions")
	s.q.Open("command", "tests", "--command=echo FAIL; exit 1").WaitStatus("exited")
	for i := range 5 {
		s.q.Open("shell", fmt.Sprint("shell-", i+1))
	}
	s.Key("alt+4")
	s.view("tests")
	s.shot("nine-panels")
	s.Key("ctrl+shift+p")
	s.dialog("palette")
	s.leave("Escape")
	s.Key("alt+3")
	s.view(cjkName)
	s.visit("this panel's commands")
	s.visit("rename panel")
	s.Key("alt+2")
	s.visit("close and remove")
	s.visit("show another panel")
	s.Key("alt+1")
	s.view("builder")
	s.changes("the find bar", func() { s.Key("ctrl+shift+f"); s.Type("Round") })
	s.shot("find")
	s.Key("Escape")
}

func (s *tour) browser() {
	s.Key("ctrl+shift+b")
	s.waitPanels(10)
	s.shot("blank-browser")
	s.Type(s.app + "\n")
	rig.WaitColour(s.Window, "the page", tourPage, true)
	s.Key("ctrl+shift+a")
	s.dialog("arm")
	s.leave("Return")
	s.q.Wait("the panel to be armed", func() bool { return rig.BrowsersOf(s.q)[0].Driver != "" })
	s.shot("armed")
	s.visit("switch browser identity")
	s.onward("new-identity", []string{"ctrl+alt+shift+b", "Down"}, "Return")
	s.Key("ctrl+shift+a")
	s.q.Wait("the panel to be disarmed", func() bool { return rig.BrowsersOf(s.q)[0].Driver == "" })
	s.changes("the page's question", func() { s.Key("Return") })
	s.shot("page-question")
	// The keyboard leaves the question and comes back to it.
	s.Key("ctrl+l", "F6", "Tab", "Tab", "Return")
	s.q.Wait("the page to get its answer", func() bool { return strings.HasSuffix(rig.BrowsersOf(s.q)[0].URL, "#voided") })
	s.upload()
	s.Key("alt+1")
}

// upload goes to the folder of the second project, and picks a file there.
func (s *tour) upload() {
	for _, name := range []string{"請求書の控え 2026年12月分（取引先の確認済み・再発行版・原本は経理部が保管しています）.pdf", longName + "-and-its-scan.png"} {
		s.q.WriteFile(filepath.Join(filepath.Dir(s.q.Project), longProject, name), "")
	}
	rig.WaitColour(s.Window, "the page's question to go", tourPage, true)
	s.Key("Tab", "Return")
	s.waitDimmed("the upload dialog", true)
	rig.WaitColour(s.Window, "the project's files", s.ui.Selected, true)
	s.changes("the folder above", func() { s.Key("alt+Up") })
	rig.WaitColour(s.Window, "its folders", s.ui.Selected, true)
	s.changes("the selection", func() { s.Key("Down") })
	s.changes("the other folder", func() { s.Key("Return") })
	rig.WaitColour(s.Window, "its files", s.ui.Selected, true)
	s.dialog("upload")
	s.leave("Down", "Return")
	s.q.Wait("the page to get the file", func() bool { return strings.HasSuffix(rig.BrowsersOf(s.q)[0].URL, "-and-its-scan.png") })
}

func (s *tour) nextItem(builder *rig.Agent) {
	s.Key("ctrl+shift+n")
	s.Type("Retry webhooks with backoff, and give up after the fifth failure in a row\tStart at two seconds.")
	s.dialog("add-to-next")
	s.leave("ctrl+Return")
	s.waitNext("Retry webhooks")
	s.changes("the banner", func() {
		rig.MustCall(s.t, builder, "next_add", rig.ToolArgs{"title": "古い税率テーブルを削除して、参照しているコードも整理する", "content": "Nothing reads it."})
	})
	s.shot("proposal-banner")
	s.Key("ctrl+shift+k")
	s.dialog("proposal")
	s.leave("ctrl+Return")
	s.waitNext("古い税率")
	s.Key("ctrl+alt+shift+n")
	s.view("Next")
	s.shot("next")
	s.Key("Return")
	s.dialog("run-next")
	s.leave("Escape")
}

func (s *tour) messages(builder *rig.Agent) {
	s.q.Model.On("Is rounding", model.Say("Yes. Issued invoices store their total, so only drafts are recomputed."))
	<-rig.AskLater(s.t, builder, longName, "Total() rounds after summing. Is rounding each line safe for the existing invoices?")
	rig.Post(builder, cjkName, "下書きの請求書を再計算してください。")
	s.Key("ctrl+shift+i")
	s.view("Messages")
	s.shot("messages")
	s.Key("shift+Tab", "shift+Tab", "shift+Tab", "shift+Tab", "Return")
	s.dialog("message")
	s.leave("Escape")
	s.Key("Escape", "alt+3")
	rig.WaitColour(s.Window, "the held message", s.ui.WarningFill, true)
	s.shot("held-message")
	s.Key("ctrl+shift+x", "alt+1")
}

func (s *tour) memory() {
	s.importCards()
	s.Key("ctrl+shift+m")
	s.view("Memory")
	s.changes("the matches", func() { s.Type("invoice round") })
	s.shot("memory")
	s.Key("F2")
	s.dialog("edit-card")
	s.leave("Escape")
	s.Key("Return")
	s.dialog("continue-card")
	s.leave("Escape")
	s.visit("delete this card")
	s.Key("Escape")
}

func (s *tour) review(builder *rig.Agent) {
	gittest.Write(s.t, s.q.Project, "invoice/total.go", "package invoice\n\nfunc Total(lines []int) int {\n\treturn sum(roundEach(lines)) // 行ごとに丸める\n}\n")
	gittest.Write(s.t, s.q.Project, "invoice/rounding/half_even_with_a_long_file_name_test.go", "package rounding\n")
	s.Key("ctrl+shift+g")
	rig.WaitColour(s.Window, "the diff", s.ui.AddedFill, true)
	s.changes("the comment", func() { s.Key("n", "n", "c"); s.Type("Halves should go to even, as the ledger's do.") })
	s.shot("comment")
	s.changes("side by side", func() { s.Key("ctrl+Return", "s") })
	s.shot("changes")
	s.Key("ctrl+Return")
	s.dialog("send-comments")
	s.leave("ctrl+Return")
	rig.WantText(s.t, builder.WaitSubmitted(2)[1], "Halves should go to even")
	s.visit("changes push")
	s.Key("shift+c")
	s.Type("Round each line")
	s.dialog("commit")
	s.leave("ctrl+Return")
	rig.WantText(s.t, gittest.Git(s.t, s.q.Project, "log", "-1", "--format=%s"), "Round each line")
	s.Key("Escape")
}

// merge waits for a commit's hook, which shows the dialog's progress. It opens a pull request for the commit,
// is offered a hand-over of the work that stands in its way, and merges it.
func (s *tour) merge() {
	tree, gate := s.q.Find(longName).Agent().Launch().Dir, filepath.Join(s.q.Root, "hook-may-end")
	gittest.Write(s.t, tree, "a.txt", "1\n2\nthree\n")
	hook := filepath.Join(s.q.Project, ".git", "hooks", "pre-commit")
	s.q.WriteFile(hook, "#!/bin/sh\ntouch "+gate+".begun\nuntil [ -e "+gate+" ]; do sleep 0.1; done\n")
	s.q.Exec("chmod", "+x", hook)
	rig.InstallGH(s.q, "echo https://example.com/"+longName+"/invoices/pull/7")
	s.Key("alt+2", "ctrl+shift+g")
	rig.WaitColour(s.Window, "the worktree's diff", s.ui.AddedFill, true)
	s.Key("shift+c")
	s.Type("Spell it out")
	s.Key("ctrl+Return")
	s.q.Wait("the hook", func() bool { return s.q.Exists(gate + ".begun") })
	s.dialog("committing")
	s.q.WriteFile(gate, "")
	s.waitDimmed("the commit", false)
	s.Key("Escape", "ctrl+shift+g") // A new panel shows nothing until it has read the commit.
	s.filled("Finish", s.ui.Accent)
	s.pullRequest(tree)
	gittest.Write(s.t, s.q.Project, "a.txt", "unfinished\n")
	s.Key("shift+m")
	s.dialog("merge")
	s.Key("Return")
	s.WaitFor("the reason", func(screen image.Image) bool { return rig.AreaOf(screen, s.ui.Raised).Dx() > 600*s.scale })
	s.dialog("hand-over")
	s.leave("Escape")
	gittest.Git(s.t, s.q.Project, "checkout", "--quiet", ".")
	s.Key("shift+m")
	s.waitDimmed("the merge", true)
	s.leave("Return")
	rig.WantText(s.t, gittest.Git(s.t, s.q.Project, "log", "--format=%s"), "Spell it out")
	s.Key("Escape", "alt+1")
}

func (s *tour) pullRequest(tree string) {
	remote := gittest.Folder(s.t)
	gittest.Git(s.t, remote, "init", "--quiet", "--bare")
	gittest.Git(s.t, tree, "remote", "add", "origin", remote)
	s.Key("shift+r", "Tab")
	s.Type("Invoices spell the last line out.")
	s.dialog("pull-request")
	s.Key("ctrl+Return")
	s.WaitFor("its address", func(screen image.Image) bool { return rig.AreaOf(screen, s.ui.Raised).Dy() < 250*s.scale })
	s.dialog("pull-request-open")
	s.leave("Escape")
	rig.WantText(s.t, gittest.Git(s.t, remote, "log", "--all", "--format=%s"), "Spell it out")
}

func (s *tour) orders(builder *rig.Agent) {
	builder.Call("machina_submit_work_order", rig.OrderArgs{
		"title": "Round the total of every draft invoice to whole cents", "objective": "Print whole cents.", "allowed_output_paths": []string{"invoice"}, "author_agent": "codex",
	})
	rig.WaitOrder(s.q, builder, "WO-1", "proposed")
	s.Key("ctrl+shift+h")
	s.view("Orders")
	s.shot("orders")
	s.Key("Return")
	s.dialog("admit")
	s.changes("the checks", func() { s.Key("Tab", "Tab", "Return") })
	s.shot("checks")
	s.leave("Escape", "Escape")
	s.Key("Delete")
	s.dialog("decline")
	s.leave("Return")
	rig.WaitOrder(s.q, builder, "WO-1", "declined")
	s.Key("Escape")
	s.visit("start a swarm")
	s.onward("edit-swarm", []string{"ctrl+shift+s", "Tab", "Tab"}, "Return", "Escape")
}

func (s *tour) settings() {
	s.visit("settings")
	s.visit("add an agent cli")
	s.visit("workspace settings")
	s.visit("keyboard shortcuts")
	rig.FromPalette(s.Window, "keyboard shortcuts")
	s.onward("rebind", []string{"Down"}, "Return")
	var good string
	s.changes("the mistake", func() { good = s.appendSettings("font_size = large\n") })
	s.shot("settings-mistake")
	s.changes("the mistake to go", func() { s.q.WriteFile(s.settingsFile(), good) })
}

func (s *tour) secondProject() {
	s.Key("ctrl+alt+shift+o")
	s.waitDimmed("the dialog", true)
	s.WaitFor("the folders", func(screen image.Image) bool { return !rig.AreaOf(screen, s.ui.Selected).Empty() })
	s.dialog("open-project")
	s.Key("Down", "Return")
	s.view(longProject)
	s.shot("second-project")
	s.Key("ctrl+shift+o")
	s.dialog("projects")
	s.leave("Return")
	s.view("builder")
}

func (s *tour) restart(builder *rig.Agent) {
	pid := builder.Info().PID
	s.visit("quit quay")
	s.Key("alt+F4")
	s.dialog("closing")
	s.leave("Escape")
	s.restarting(func() { rig.FromPalette(s.Window, "restart quay") })
	s.Type("still here")
	builder.WaitText("still here")
	s.shot("restarted")
	if now := builder.Info().PID; now != pid || len(s.q.Panels()) != 10 {
		s.t.Errorf("after a restart the builder is process %d, not %d, among %d panels", now, pid, len(s.q.Panels()))
	}
}
