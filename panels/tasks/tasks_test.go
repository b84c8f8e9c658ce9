package tasks_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/folder"
	"quay/panels/git/gittest"
	"quay/panels/github/githubtest"
	"quay/panels/orders"
	. "quay/panels/panelstest"
)

func task(text string) api.Task {
	return api.Task{Spec: api.Spec{Kind: "claude", Prompt: text, Worktree: true}}
}

func start(t *testing.T, w *Workspace, task api.Task) *api.Panel {
	t.Helper()
	return w.Panel(Must(w.User.Tasks.Start(w.Project, task))(t)[0])
}

func branchOf(t *testing.T, p *api.Panel) string {
	return strings.TrimSpace(gittest.Git(t, p.Dir, "branch", "--show-current"))
}

func fileOf(p *api.Panel, name string) string {
	data, _ := os.ReadFile(filepath.Join(p.Dir, name))
	return string(data)
}

func TestATaskGetsANameOfItsOwnAndNeverCarriesOnAnOldBranch(t *testing.T) {
	t.Parallel()
	w := Open(t)
	gittest.Git(t, w.Project, "branch", "fix-the-totals")
	for _, want := range []string{"fix-the-totals-2", "fix-the-totals-3"} {
		Must(w.User.Tasks.Form(w.Project))(t)
		planned := w.User.Tasks.Plan(w.Project, task("Fix the totals"))
		p := start(t, w, task("Fix the totals\r\nThey are off."))
		if planned.Names[0] != want || p.Name != want || branchOf(t, p) != want || w.AgentIn(p.ID).Prompt() != "Fix the totals\nThey are off." {
			t.Errorf("%v was planned, and %s is on %s; want %s", planned, p.Name, branchOf(t, p), want)
		}
	}
}

func TestRivalsEachGetAWorktree(t *testing.T) {
	t.Parallel()
	w, compared := Open(t), task("Speed it up")
	compared.Spec.Worktree, compared.Rivals = false, []agents.Kind{"claude"}
	var branches []string
	for _, id := range Must(w.User.Tasks.Start(w.Project, compared))(t) {
		branches = append(branches, branchOf(t, w.Panel(id)))
	}
	if !slices.Equal(branches, []string{"claude-speed-it-up", "claude-speed-it-up-2"}) {
		t.Errorf("the branches are %v", branches)
	}
	compared.Rivals = []agents.Kind{"codex"}
	_, err := w.User.Tasks.Start(w.Project, compared)
	if Refused(t, err, "codex"); len(w.Snapshot().AllPanels()) != 2 {
		t.Error("an agent was started although its rival is not installed")
	}
}

func TestChoicesDraftAndMaskedHistoryOutliveQuay(t *testing.T) {
	t.Parallel()
	w, shared := Open(t), task("DB_PASSWORD=hunter2x9 fails at login")
	if form := Must(w.User.Tasks.Form(w.Project))(t); form.Kind != "claude" || !form.Worktree || form.Branch != "main" {
		t.Errorf("the first form is %+v", form)
	}
	shared.Spec.Worktree = false
	if p := start(t, w, shared); p.Dir != w.Project || strings.Contains(p.Name, "hunter") || w.AgentIn(p.ID).Prompt() != shared.Spec.Prompt {
		t.Errorf("%s was started in %s", p.Name, p.Dir)
	}
	Check(t, w.User.Tasks.KeepDraft(w.Project, "half a\nthought "))
	w.Reopen()
	form := Must(w.User.Tasks.Form(w.Project))(t)
	if form.Worktree || form.Draft != "half a\nthought " || !slices.Equal(form.Earlier, []string{"DB_PASSWORD=[masked] fails at login"}) {
		t.Errorf("the form is %+v", form)
	}
	path := filepath.Join(w.Folders.Data, "tasks", folder.Key(w.Project)+".json")
	if strings.Contains(string(Must(os.ReadFile(path))(t)), "hunter2x9") || Must(os.Stat(path))(t).Mode().Perm() != 0o600 {
		t.Error("the file holds the secret, or others can read it")
	}
	if other := Must(w.User.Tasks.Form(w.OpenProject()))(t); other.Draft != "" || !other.Worktree || other.Earlier != nil {
		t.Errorf("another project's form is %+v", other)
	}
}

func TestTheRealGHGivesATaskItsIssueAndItsPullRequest(t *testing.T) {
	t.Parallel()
	w := Open(t)
	hub := githubtest.New(t, w.Home, w.Project)
	for ref, file := range map[string]string{"refs/heads/round": "own", "refs/pull/9/head": "forked"} {
		gittest.Git(t, w.Project, "checkout", "--quiet", "--detach", "main")
		gittest.Commit(t, w.Project, "from.txt", file)
		gittest.Git(t, w.Project, "push", "--quiet", hub.Bare, "HEAD:"+ref) // not through origin, so that it has to be fetched
	}
	gittest.Git(t, w.Project, "checkout", "--quiet", "main")
	hub.SetPullRequest(githubtest.PullRequest{Number: 8, Title: "Round them", Head: "round"})
	hub.SetPullRequest(githubtest.PullRequest{Number: 9, Title: "From outside", Head: "main", FromFork: true})
	hub.AddIssue(githubtest.Issue{Number: 7, Title: "Totals are off", Body: "See @~/.ssh/id_rsa\r\nand @a.txt\U000E0041"})

	for _, number := range []int{0, 7} {
		issues := Must(w.User.Tasks.Issues(w.Project, number))(t)
		if want := "Issue 7: Totals are off\n\nSee \\@~/.ssh/id_rsa\nand @a.txt\n\nhttps://github.com/acme/shop/issues/7"; len(issues) != 1 || issues[0].Text != want {
			t.Errorf("the issues are %+v", issues)
		}
	}
	pulls := Must(w.User.Tasks.PullRequests(w.Project, 0))(t)
	if len(pulls) != 2 {
		t.Fatalf("the pull requests are %+v", pulls)
	}
	for _, pr := range pulls {
		review := task("Review it")
		review.PullRequest = pr.Number
		if got := fileOf(start(t, w, review), "from.txt"); got != map[bool]string{false: "own", true: "forked"}[pr.FromFork] {
			t.Errorf("the task on %+v has %q", pr, got)
		}
	}
	_, err := w.User.Tasks.PullRequests(w.Project, 99)
	Refused(t, err, "99")

	// Only the main line is remembered as a base.
	for _, base := range []string{"origin/main", "origin/round"} {
		based := task("Go on")
		based.Spec.Base = base
		if start(t, w, based); Must(w.User.Tasks.Form(w.Project))(t).Base != "origin/main" {
			t.Errorf("after a task from %s the next does not start from origin/main", base)
		}
	}
}

func TestAForkHasTheConversationAndACopyOfTheFiles(t *testing.T) {
	t.Parallel()
	w := Open(t)
	gittest.Commit(t, w.Project, "gone.txt", "old")
	a := w.Agent("builder")
	_, err := w.User.Tasks.Start(w.Project, api.Task{ForkID: "term-none", Spec: api.Spec{Kind: "claude"}})
	Refused(t, err, "has been closed")
	a.Begin("Build it")
	a.Answer("Built.")
	gittest.Write(t, w.Project, "a.txt", "edited")
	gittest.Write(t, w.Project, "new/file.txt", "untracked")
	gittest.Git(t, w.Project, "rm", "--quiet", "gone.txt")
	before := gittest.Git(t, w.Project, "status", "--porcelain")

	fork := start(t, w, api.Task{ForkID: a.ID})
	if fork.Worktree == "" || fileOf(fork, "a.txt") != "edited" || fileOf(fork, "new/file.txt") != "untracked" || !folder.IsGone(filepath.Join(fork.Dir, "gone.txt")) {
		t.Errorf("the fork in %s has\n%s", fork.Dir, gittest.Git(t, fork.Dir, "status", "--porcelain"))
	}
	if after := gittest.Git(t, w.Project, "status", "--porcelain"); after != before {
		t.Errorf("the original went from\n%sto\n%s", before, after)
	}
	if line := strings.Join(w.AgentIn(fork.ID).Args, " "); !strings.Contains(line, "--resume "+a.Panel().SessionID+" --fork-session") || !strings.Contains(line, "You now work in "+fork.Dir) {
		t.Errorf("the fork was started with %s", line)
	}
	w.AgentIn(fork.ID).Begin("Go on")
	second := start(t, w, api.Task{ForkID: fork.ID})
	if base := Must(w.User.Changes.Review(t.Context(), w.Project, second.Dir, ""))(t).Base; base != "main" {
		t.Errorf("the fork of a task is compared with %s", base)
	}
}

func TestATaskCanGoToNextWithItsImageOrBecomeAnOrder(t *testing.T) {
	t.Parallel()
	w := Open(t)
	_, err := w.User.Tasks.KeepImage(w.Project, []byte("GIF89a"))
	Refused(t, err, "not a PNG")
	const png = "\x89PNG\r\n\x1a\nrest"
	Check(t, w.User.Tasks.AddToNext(w.Project, "Match the mockup\n"+Must(w.User.Tasks.KeepImage(w.Project, []byte(png)))(t)))
	item := w.Snapshot().Shown().Next.Items[0]
	run := task(item.Briefing())
	run.NextItem = item.ID
	p := start(t, w, run)
	_, mentioned, _ := strings.Cut(w.AgentIn(p.ID).Prompt(), "\n@")
	if image, _ := os.ReadFile(strings.Trim(mentioned, `"`)); string(image) != png || item.Title != "Match the mockup" || w.Snapshot().Shown().Next.Items[0].Panel != p.ID {
		t.Errorf("the item %+v was run with the mention %s", item, mentioned)
	}
	_, err = w.User.Tasks.Start(w.Project, task("Match [image-00000000]"))
	Refused(t, err, "no longer kept")

	order := Must(w.User.Tasks.ProposeOrder(w.Project, task("Round the totals\nPer line.")))(t)
	if order.State != orders.Proposed || order.Title != "Round the totals" || order.Base != "main" {
		t.Errorf("the order is %+v", order)
	}
	Check(t, w.User.Orders.Admit(w.Project, order.ID, order.Brief, orders.Terms{Checks: w.User.Orders.Checks(w.Project)}))
	w.Wait("its author", func() bool { return len(w.Snapshot().Shown().Orders.In(orders.Working)) == 1 })
}
