package remote_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/git/gittest"
	"quay/panels/orders"
	. "quay/panels/panelstest"
	"quay/panels/settings"
	"quay/term"
)

func TestATaskOnAHostIsStartedReviewedReadAndUndone(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	user := j.Near.User
	if form := Must(user.Tasks.Form(j.Project))(t); !form.Worktree || len(user.Tasks.Complete(j.Project, "")) == 0 {
		t.Errorf("the form is %+v", form)
	}
	if plan := user.Worktrees.Plan(api.Spec{Dir: j.Project, Name: "fix"}); !strings.HasPrefix(plan.Dir, "far:"+j.Far.Home) {
		t.Errorf("the worktree would be %q", plan.Dir)
	}
	id := Must(user.Tasks.Start(j.Project, api.Task{Spec: api.Spec{Kind: "claude", Dir: j.Project, Prompt: "Write the plan", Worktree: true}}))(t)[0]
	agent := j.Far.AgentIn(strings.TrimPrefix(id, "far:"))
	agent.Prompt()
	file := filepath.Join(agent.Panel().Dir, "plan.md")
	gittest.Write(t, agent.Panel().Dir, "plan.md", "# Plan\n")
	agent.Answer("Written.")
	dir := seen(j, id, "the answer", func(p *api.Panel) bool { return p.Answer == "Written." }).Dir

	// These bring the window back from a project of this machine.
	user.View.ShowProject(j.Near.Project)
	changes := Must(user.Reviews.Show(dir, id))(t)
	if focused := snapshot(j).Focused(); focused == nil || focused.ID != changes || user.Panels.Surface(changes) == nil {
		t.Errorf("the keyboard is with %+v", focused)
	}
	review := Must(user.Reviews.Read(ctx, api.Scope{Project: j.Project, Dir: dir, Panel: id, Turn: 1}, nil))(t)
	if len(review.Files) != 1 || review.Files[0].Path != "plan.md" {
		t.Fatalf("the turn changed %+v", review.Files)
	}
	reader := Must(user.Reader.Show(api.Position{Path: dir + "/plan.md"}, dir, id))(t)
	if contents := Must(user.Reader.Read(snapshot(j).Panel(reader).Reading.Path, dir))(t); string(contents.Data) != "# Plan\n" || contents.Name != "plan.md" {
		t.Errorf("the reader has %+v", contents)
	}
	Must(user.Turns.Undo(Must(user.Turns.Plan(ctx, api.UndoRequest{Panel: id, WithDiff: true}))(t), nil))(t)
	if _, err := os.Stat(file); err == nil {
		t.Error("the file was not undone")
	}
	if turns := Must(j.Near.Script.Turns.List(ctx, id))(t); len(turns) != 1 || !turns[0].Undone {
		t.Errorf("the turns are %+v", turns)
	}
	before := snapshot(j).Panel(reader).Reading.Revision
	Must(j.Near.Script.Turns.Undo(Must(j.Near.Script.Turns.Plan(ctx, api.UndoRequest{Panel: id, Redo: true}))(t), []string{"plan.md"}))(t)
	seen(j, reader, "the reader to hear of the redo", func(p *api.Panel) bool { return p.Reading.Revision > before })
	if checkout, names, err := user.Reader.Find(ctx, dir, "plan"); checkout != dir || !slices.Equal(names, []string{"plan.md"}) {
		t.Errorf("the reader found %q in %s: %v", names, checkout, err)
	}

	user.Panels.Reorder(reader, 0)
	j.Near.Wait("the new order", func() bool { return snapshot(j).Shown().Panels[0].ID == reader })
	user.View.Focus(reader)
	if user.View.FocusStep(1); snapshot(j).Focused().ID != id {
		t.Errorf("the panel after the reader is %s", snapshot(j).Focused().Name)
	}
	shell := start(t, j, "exec cat")
	Check(t, user.Panels.Close(shell))
	if again := Must(user.Closed.Reopen(j.Project))(t); again == shell || snapshot(j).Focused().ID != again {
		t.Errorf("the keyboard is not with %s", again)
	}
}

func TestProposalsOrdersAndSwarmsOfAHostAreDecidedHere(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	user, agent := j.Near.User, j.Far.Agent("planner")
	Check(t, j.Near.Agent("local").Role().Proposals.Next("Local", ""))
	Check(t, agent.Role().Proposals.Next("Far", ""))
	j.Near.Wait("the proposal", func() bool { return len(snapshot(j).Project(j.Project).Proposals) == 1 })
	user.View.ShowProject(j.Near.Project)
	Check(t, user.Proposals.ConfirmNext(snapshot(j).Project(j.Project).Proposals[0].ID, "Far", ""))
	if s := snapshot(j); len(s.Project(j.Project).Next.Items) != 1 || len(s.Shown().Proposals) != 1 {
		t.Errorf("the wrong proposal was confirmed: %+v", s.Shown().Proposals)
	}

	agent.Call("machina_submit_work_order", Args{"title": "Round", "objective": "Round totals.", "allowed_output_paths": []string{"src"}})
	j.Near.Wait("the order", func() bool { return len(snapshot(j).Project(j.Project).Orders.Orders) == 1 })
	order := snapshot(j).Project(j.Project).Orders.Orders[0]
	j.Far.Configure(func(s *settings.Settings) {
		s.Projects[j.Far.Project] = settings.Project{Checks: []string{"test -e src/round.go"}}
	})
	j.Near.Wait("its checks", func() bool { order.Checks = user.Orders.Checks(j.Project); return len(order.Checks.Commands) == 1 })
	Check(t, user.Orders.Admit(order.Project, order.ID, order.Brief, order.Terms))
	j.Near.Wait("its author", func() bool {
		return snapshot(j).Panel(snapshot(j).Project(j.Project).Orders.Orders[0].Author.Panel) != nil
	})
	author := j.Far.AgentIn(strings.TrimPrefix(snapshot(j).Project(j.Project).Orders.Orders[0].Author.Panel, "far:"))
	author.Prompt()
	gittest.Write(t, author.Panel().Dir, "src/round.go", "package src\n")
	author.Answer("Rounded.")
	Check(t, user.Orders.Check(order.Project, order.ID))
	state := func() orders.State { return snapshot(j).Project(j.Project).Orders.Orders[0].State }
	j.Near.Wait("its checks to pass", func() bool { return state() == orders.Passed })
	Check(t, user.Changes.Merge(Must(user.Changes.Review(ctx, j.Project, "far:"+author.Panel().Dir, ""))(t)))
	j.Near.Wait("it to be merged", func() bool { return state() == orders.Merged })

	user.View.ShowProject(j.Project)
	swarm := user.Swarms.List()[0].Swarm
	for i := range swarm.Agents {
		swarm.Agents[i].CLI, swarm.Agents[i].Flags = "claude", ""
	}
	swarm.Name = "mine"
	Check(t, user.Swarms.Save(swarm, ""))
	ids := Must(user.Swarms.Start(api.SwarmLaunch{Name: "mine", Goal: "Go", Dir: j.Project, Focus: true}))(t)
	if shown := snapshot(j).Shown(); shown.Focused != ids[0] || slices.ContainsFunc(ids, func(id string) bool { return !shown.Layout.Shows(id) }) {
		t.Errorf("the swarm is %q, and the panes are %q", ids, shown.Layout.Panels())
	}
}

func TestAHostsNextListIsKeptThereWhicheverProjectIsShown(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	next := j.Near.User.Next
	j.Near.User.View.ShowProject(j.Near.Project)
	items := func() []api.NextItem { return snapshot(j).Project(j.Project).Next.Items }
	Must(next.Add(j.Project, "/api is slow", ""))(t)
	Must(j.Near.Script.Next.Add(j.Project, "second", ""))(t)
	first := items()[0].ID
	Check(t, next.Edit(j.Project, first, "/api is slow", "~/notes says why"))
	Check(t, next.Move(j.Project, first, 1))
	Check(t, next.Delete(j.Project, first))
	Check(t, next.UndoDelete(j.Project))
	id := Must(next.Run(j.Project, items()[1], api.Spec{Kind: "claude", Focus: true}))(t)
	if prompt := j.Far.AgentIn(strings.TrimPrefix(id, "far:")).Prompt(); !strings.HasSuffix(prompt, "/api is slow\n\n~/notes says why") || items()[1].Panel != id || snapshot(j).Focused().ID != id {
		t.Errorf("the agent got %q, and the list is %+v", prompt, items())
	}
	Check(t, next.Finish(j.Project, first, true))
	if there := Must(j.Far.User.Next.Read(j.Far.Project))(t); len(there.Open()) != 1 || len(there.Items) != 2 || len(Must(next.Read(j.Near.Project))(t).Items) != 0 {
		t.Errorf("the host's list is %+v", there)
	}
}

func TestADormantPanelOfAHostStartsWhenTheWindowShowsIt(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	id := listed(j, j.Far.Start(api.Spec{Kind: "shell"}))
	j.Near.User.View.ShowProject(j.Near.Project)
	j.Link.Down()
	waitPhase(j, false)
	j.Far.Reopen()
	j.Serve()
	reconnect(j)
	seen(j, id, "it to be dormant", func(p *api.Panel) bool { return p.Dormant })
	j.Near.User.View.SetCover(api.Cover{On: true, Showing: id, Entered: true})
	seen(j, id, "it to start", func(p *api.Panel) bool { return p.PID != 0 && p.Status != status.Exited })
	terminal := watch(t, j.Near, id, 80, 24)
	terminal.Text("echo $((6*7))\r")
	shows(j, terminal, "42")
}

// BenchmarkTwentyPanels is over a link of 80 ms and 10 Mbit/s, with four of them shown.
func BenchmarkTwentyPanels(b *testing.B) {
	j := OpenJoined(b)
	var shown []*term.Terminal
	for i := range 20 {
		id := Must(j.Near.User.Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: j.Project, Argv: []string{"sh", "-c", "seq 20000; exec cat"}}))(b)
		if terminal := j.Near.User.Panels.Surface(id).(*term.Terminal); i < 4 {
			defer terminal.Watch(func() {})()
			shown = append(shown, terminal)
		}
	}
	j.Link.Slow(80*time.Millisecond, 10e6/8)
	for b.Loop() {
		b.StopTimer()
		j.Link.Down()
		waitPhase(j, false)
		mark := time.Now().String()
		for _, p := range j.Far.Snapshot().AllPanels() {
			Must(j.Far.Script.Terminals.Type(p.ID, []byte(mark+"\r")))(b)
		}
		b.StartTimer()
		reconnect(j)
		for _, terminal := range shown {
			shows(j, terminal, mark)
		}
	}
	const settle, idle = 10, 20
	time.Sleep(settle * time.Second)
	down, up := j.Link.Bytes()
	time.Sleep(idle * time.Second)
	downLater, upLater := j.Link.Bytes()
	b.ReportMetric(float64(downLater+upLater-down-up)/idle, "idle-B/s")
}

func TestTheUsersOwnCommandHearsOfAHostsQuestion(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	heard := filepath.Join(j.Near.Home, "heard")
	j.Near.Configure(func(s *settings.Settings) { s.On.NeedsYou = "cat >'" + heard + "'" })
	agent := j.Far.Agent("builder")
	agent.Begin("work")
	agent.Block("Which one?")
	j.Near.Wait("the command", func() bool { text, _ := os.ReadFile(heard); return strings.Contains(string(text), `"host":"far"`) })
}

func TestATaskOnAHostIsRunShownAPictureAndFinished(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	user, agent := j.Near.User, j.Far.AgentWith(api.Spec{Name: "task", Worktree: true})
	p := snapshot(j).Panel(listed(j, agent.ID))
	var picture bytes.Buffer
	Check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))))
	user.View.ShowProject(j.Near.Project)
	Must(user.Pictures.Send(ctx, p.ID, "Look.", picture.Bytes()))(t)
	if prompt := agent.Prompt(); !strings.Contains(prompt, "\n"+j.Far.Home) {
		t.Errorf("the agent got %q", prompt)
	}
	gittest.Write(t, agent.Panel().Dir, "fix.txt", "fixed\n")
	agent.Answer("Fixed.")
	seen(j, p.ID, "the turn to end", func(p *api.Panel) bool { return p.Completed })

	Check(t, user.DevServers.SetCommand(j.Project, "echo serving"))
	Check(t, user.DevServers.Run(j.Project))
	if focused := snapshot(j).Focused(); focused == nil || focused.Host != "far" || focused.ID == p.ID {
		t.Errorf("after Run the keyboard is with %+v", focused)
	}
	plan := Must(user.Finisher.PlanFinish(j.Project, p.Dir))(t)
	report := Must(user.Finisher.Finish(ctx, plan, api.FinishChoices{Message: "Fix it", Landing: api.LandMerge, Remove: true}))(t)
	if _, err := os.Stat(filepath.Join(j.Far.Project, "fix.txt")); err != nil || report.Problem != "" || snapshot(j).Panel(p.ID) != nil {
		t.Errorf("Finish reported %+v: %v", report, err)
	}
}
