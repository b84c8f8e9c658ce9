package remote_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/status"
	"quay/bridge/remote/link"
	"quay/bridge/remote/link/linktest"
	"quay/memory"
	"quay/panels/api"
	"quay/panels/git/gittest"
	. "quay/panels/panelstest"
	"quay/panels/settings"
	"quay/term"
)

var ctx = context.Background()

func snapshot(j *Joined) *api.Snapshot { return j.Near.User.Snapshot() }

// seen waits until the window has one of the host's panels in some state.
func seen(j *Joined, id, what string, done func(*api.Panel) bool) (p *api.Panel) {
	j.Near.Wait(what, func() bool { p = snapshot(j).Panel(id); return p != nil && done(p) })
	return p
}

func listed(j *Joined, farID string) string {
	return seen(j, "far:"+farID, "the panel", func(*api.Panel) bool { return true }).ID
}

func start(t *testing.T, j *Joined, script string) string {
	return Must(j.Near.User.Panels.New(api.Spec{Kind: agents.CustomCommand, Dir: j.Project, Argv: []string{"sh", "-c", script}, Focus: true}))(t)
}

// watch shows a terminal as a pane does.
func watch(t *testing.T, w *Workspace, id string, cols, rows int) *term.Terminal {
	terminal := w.User.Panels.Surface(id).(*term.Terminal)
	t.Cleanup(terminal.Watch(func() {}))
	terminal.SetCellSize(8, 16)
	terminal.Resize(cols, rows)
	return terminal
}

func shows(j *Joined, terminal *term.Terminal, text string) {
	j.Near.Wait(text+" on the mirror", func() bool { return strings.Contains(strings.Join(terminal.Screen(), "\n"), text) })
}

func waitPhase(j *Joined, online bool) {
	j.Near.Wait("the link", func() bool { return (snapshot(j).Host("far").Phase == api.HostOnline) == online })
}

func reconnect(j *Joined) {
	j.Link.Up()
	j.Near.Wait("the link", func() bool { j.Hosts.Retry("far"); return snapshot(j).Host("far").Phase == api.HostOnline })
}

func TestAHostsProjectIsLikeAnyOther(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	user := j.Near.User
	if s := snapshot(j); s.ShownProject != "far:"+j.Far.Project || s.Shown().Host != "far" || s.Project(j.Near.Project) == nil {
		t.Fatalf("the window shows %s", s.ShownProject)
	}
	id := Must(user.Panels.New(api.Spec{Kind: "claude", Name: "builder", Dir: j.Project, Focus: true}))(t)
	if focused := snapshot(j).Focused(); focused == nil || focused.ID != id || focused.Dir != j.Project {
		t.Fatalf("after New the keyboard is with %+v", focused)
	}
	agent := j.Far.AgentIn("builder")
	agent.AnswerAll(func(prompt string) string { return "re: " + prompt })
	if reply := Must(j.Near.Script.Messages.Send(ctx, "far:builder", "/etc/hosts", true))(t).Reply; !strings.HasSuffix(reply, " /etc/hosts") {
		t.Errorf("the reply is %q", reply)
	}
	if outcomes := Must(j.Near.Script.Waits.For(ctx, api.Wait{Panels: []string{id}}, func(string) {}))(t); len(outcomes) != 1 || outcomes[0].ID != id {
		t.Errorf("the wait gave %+v", outcomes)
	}
	j.Near.Wait("the trail", func() bool { trail := user.Messages.Trail(j.Project); return len(trail) == 1 && trail[0].To.ID == id })

	Must(user.Next.Add(j.Project, "Fix it", ""))(t)
	if items := snapshot(j).Shown().Next.Items; len(items) != 1 || len(Must(user.Next.Read(j.Near.Project))(t).Items) != 0 {
		t.Errorf("the host's Next list is %+v", items)
	}
	Check(t, user.Settings.Update(func(s *settings.Settings) { s.Projects[j.Project] = settings.Project{Checks: []string{"true"}} }))
	if far := j.Far.User.Settings.Current(); len(far.Projects[j.Far.Project].Checks) != 1 || len(j.Near.Core.User().Settings.Current().Projects) != 0 || len(user.Settings.Current().Projects[j.Project].Checks) != 1 {
		t.Errorf("the host's settings are %+v", far.Projects)
	}

	gittest.Write(t, j.Far.Project, "new.txt", "caf\xe9\n")
	review := Must(user.Changes.Review(ctx, j.Project, j.Project, ""))(t)
	if len(review.Files) != 1 || review.Files[0].Hunks[0].Line(0).Text != "caf\xe9" || review.Checkout != j.Project {
		t.Fatalf("the review is %+v", review)
	}
	Check(t, user.Changes.Commit(review, "Add it"))
	if log := gittest.Git(t, j.Far.Project, "log", "-1", "--format=%s"); log != "Add it" {
		t.Errorf("the host's last commit is %q", log)
	}
	task := Must(user.Panels.New(api.Spec{Kind: agents.CustomCommand, Name: "task", Dir: j.Project, Argv: []string{"cat"}, Worktree: true}))(t)
	trees := Must(user.Worktrees.List(j.Project))(t)
	if len(trees) != 1 || trees[0].Dir != snapshot(j).Panel(task).Worktree {
		t.Fatalf("the worktrees are %+v", trees)
	}
	Check(t, user.Worktrees.Remove(Must(user.Worktrees.PlanRemoval(trees[0].Dir))(t)))
	if snapshot(j).Panel(task) != nil {
		t.Error("the worktree's panel is still there")
	}

	agent.Call("memory_capture", Args{"title": "Rounding of totals", "objective": "Round half to even"})
	found := Must(user.Memory.Search(j.Project, memory.Query{Text: "rounding"}))(t)
	if len(found.Hits) != 1 || len(found.Hits[0].TitleMarks) == 0 || Must(user.Memory.Read(found.Hits[0].SessionID))(t).Title != "Rounding of totals" {
		t.Errorf("memory has %+v", found)
	}
	if names := Must(user.Files.List("far:~/", false))(t); !slices.Contains(names, "bin/") {
		t.Errorf("the host's home has %q", names)
	}
	gittest.Write(t, j.Near.Home, "image.png", "picture")
	if path := Must(user.Hosts.Upload(j.Project, filepath.Join(j.Near.Home, "image.png")))(t); !strings.HasPrefix(path, j.Far.Home) || string(Must(os.ReadFile(path))(t)) != "picture" {
		t.Errorf("the upload is at %s", path)
	}
}

func TestAnApprovalIsAnsweredInTheWindowAndNeverAppliesToALaterRequest(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	local := j.Near.Agent("local")
	local.Begin("work")
	local.Ask("rm -r here")
	ask := func(agent *Agent) (int, <-chan string) {
		agent.Begin("work")
		_, decided := agent.Ask("rm -r there")
		return seen(j, "far:"+agent.ID, "the request", func(p *api.Panel) bool { return len(p.Approvals) > 0 }).Approvals[0].ID, decided
	}
	first, decided := ask(j.Far.Agent("first"))
	j.Link.Down()
	waitPhase(j, false)
	Refused(t, j.Near.User.Approvals.Decide(first, status.Deny), "far is offline")
	reconnect(j)
	Check(t, j.Near.User.Approvals.Decide(first, status.Allow))
	if answer := Receive(t, decided); !strings.Contains(answer, "allow") || len(local.Panel().Approvals) != 1 {
		t.Fatalf("the agent was told %s", answer)
	}

	j.Link.Down()
	waitPhase(j, false)
	j.Far.Reopen()
	j.Serve()
	reconnect(j)
	later, decided := ask(j.Far.Agent("later"))
	Refused(t, j.Near.User.Approvals.Decide(first, status.Allow), "restarted")
	Check(t, j.Near.User.Approvals.Decide(later, status.Deny))
	if answer := Receive(t, decided); !strings.Contains(answer, "deny") {
		t.Errorf("the later request was answered with %s", answer)
	}
}

func TestAPaneKeepsItsTextOfflineAndReplaysNoKey(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	id := start(t, j, "stty -echo; echo ready; exec cat")
	terminal := watch(t, j.Near, id, 50, 10)
	shows(j, terminal, "ready")
	terminal.Text("before\r")
	shows(j, terminal, "before")

	j.Link.Stall()
	terminal.Text("in the dark\r")
	// None of this may wait for a host that says nothing.
	j.Near.User.Messages.Trail(j.Project)
	j.Near.User.CLIs.Preview(api.Spec{Kind: "claude"}, j.Project)
	Check(t, j.Near.User.Panels.Rename(id, "renamed in the dark"))
	j.Near.WaitText(j.Near.Command("echo", "local"), "local")
	j.Link.Down()
	waitPhase(j, false)
	Refused(t, terminal.Text("offline\r"), "far is offline")
	shows(j, terminal, "before")

	reconnect(j)
	Check(t, terminal.Text("after\r"))
	shows(j, terminal, "after")
	if text := strings.Fields(strings.Join(terminal.Screen(), " ")); !slices.Equal(text, []string{"ready", "before", "after"}) || strings.Contains(snapshot(j).Panel(id).Name, "dark") {
		t.Errorf("the pane shows %q", text)
	}
}

func TestOnlyAShownPaneSendsAndAFloodIsSkipped(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	const flood = "read go; seq 400000; echo end of it; exec cat"
	hidden, shown := start(t, j, flood), start(t, j, flood)
	before, _ := j.Link.Bytes()
	Must(j.Near.Script.Terminals.Type(hidden, []byte("\r")))(t)
	j.Far.WaitText(strings.TrimPrefix(hidden, "far:"), "end of it")
	Must(j.Near.User.Next.Read(j.Project))(t) // Whatever was sent before this has arrived.
	afterHidden, _ := j.Link.Bytes()

	terminal := watch(t, j.Near, shown, 80, 24)
	terminal.Text("\r")
	shows(j, terminal, "end of it")
	afterShown, _ := j.Link.Bytes()
	if printed := int64(3_000_000); afterHidden-before > printed/300 || afterShown-afterHidden > printed/4 {
		t.Errorf("the hidden pane cost %d bytes, and the shown one %d", afterHidden-before, afterShown-afterHidden)
	}
	j.Near.Wait("a match in the history", func() bool { return terminal.Find("395000").Count == 1 })
	if rows := Must(j.Near.Script.Terminals.Read(hidden, true))(t); !slices.Contains(rows, "395000") {
		t.Errorf("the hidden pane's history has %d rows", len(rows))
	}
}

func TestTheWindowInUseSetsTheSizeAndEachHasItsOwnLayout(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	first := start(t, j, "stty -echo; while read line; do echo $line $(stty size); done")
	other := Open(t)
	Must(other.JoinHosts(map[string]*linktest.Pair{"far": j.Link}).Connect(ctx, "far"))(t)
	other.User.View.SetWindowOpen(true)
	one, two := watch(t, j.Near, first, 60, 20), watch(t, other, first, 40, 10)
	for i, turn := range []struct {
		terminal *term.Terminal
		size     string
	}{{one, "20 60"}, {two, "10 40"}, {one, "20 60"}} {
		j.Near.Wait("the size "+turn.size, func() bool { // A program hears of a size once it holds still.
			turn.terminal.Text(fmt.Sprintf("turn%d\r", i))
			time.Sleep(20 * time.Millisecond)
			return strings.Contains(strings.Join(two.Screen(), "\n"), fmt.Sprintf("turn%d %s", i, turn.size))
		})
	}
	second := start(t, j, "exec cat")
	other.Wait("the second panel", func() bool { return other.User.Snapshot().Panel(second) != nil })
	if theirs := other.User.Snapshot(); snapshot(j).Focused().ID != second || theirs.ShownProject != other.Project || theirs.Project(j.Project).Focused != first {
		t.Errorf("the other window shows %s with %s", theirs.ShownProject, theirs.Project(j.Project).Focused)
	}
}

func TestWhatHappensOnAHostIsMarkedAndAnnouncedHere(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	events, cancel := j.Near.User.Events()
	defer cancel()
	agent := j.Far.Agent("builder")
	agent.Begin("build it")
	agent.Answer("Built.")
	id := seen(j, "far:"+agent.ID, "the mark", func(p *api.Panel) bool { return p.Unread }).ID
	for _, want := range []api.EventType{api.EventOpened, api.EventWorking, api.EventDone} {
		if event := Receive(t, events); event.Type != want || event.ID != id || event.Host != "far" || event.Project != j.Project {
			t.Fatalf("got %+v, and not %s", event, want)
		}
	}
	j.Near.Wait("the notification", func() bool {
		return slices.ContainsFunc(j.Near.Notifications(), func(n string) bool { return strings.HasPrefix(n, "far: builder") })
	})
	j.Link.Down()
	waitPhase(j, false)
	j.Near.User.View.SetInFront(true)
	if j.Near.User.View.Focus(id); snapshot(j).Panel(id).Unread {
		t.Error("a look did not clear the mark")
	}
	reconnect(j)
	j.Far.WaitPanel(agent.ID, "to be read", func(p *api.Panel) bool { return !p.Unread })
}

func TestAHostComesBackAtTheNextStartWithItsLayout(t *testing.T) {
	t.Parallel()
	j := OpenJoined(t)
	first, _ := start(t, j, "echo one; exec cat"), start(t, j, "exec cat")
	j.Near.User.View.Focus(first)
	j.Near.User.View.SetRatio("", 0.3)
	was := snapshot(j).Shown()
	j.Hosts.Close()
	j.Link.Down()
	j.Near.Reopen()
	j.Hosts = j.Near.JoinHosts(map[string]*linktest.Pair{"far": j.Link})
	check := func() {
		t.Helper()
		if now := snapshot(j).Shown(); now.ID != was.ID || now.Focused != first || !reflect.DeepEqual(now.Layout, was.Layout) {
			t.Fatalf("the window shows %+v", now)
		}
	}
	check()
	reconnect(j)
	shows(j, watch(t, j.Near, first, 80, 24), "one")
	check()
	if j.Hosts.Disconnect("far"); len(snapshot(j).Projects) != 1 || snapshot(j).Shown() == nil || len(j.Far.Snapshot().AllPanels()) != 2 {
		t.Errorf("after disconnecting the window has %+v", snapshot(j).Projects)
	}
}

func TestAHostThatNeverAnswersIsNotKept(t *testing.T) {
	t.Parallel()
	w, pair := Open(t), linktest.NewPair(t, func(*link.Conn) {})
	pair.Down()
	if _, err := w.JoinHosts(map[string]*linktest.Pair{"typo": pair}).Connect(ctx, "typo"); err == nil || len(w.User.Snapshot().Hosts) != 0 {
		t.Errorf("got %v and %+v", err, w.User.Snapshot().Hosts)
	}
}

// The link is cut at a random moment of each round, with output, keys and a message on their way.
func TestAHundredRandomCutsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	j, random := OpenJoined(t), rand.New(rand.NewPCG(19, 0))
	agent := j.Far.Agent("agent")
	agent.AnswerAll(func(prompt string) string { return "re: " + prompt })
	agentID, id := listed(j, agent.ID), start(t, j, `stty -echo; echo ready; while read n; do echo "got $n"; seq -f "$n.%g" 20; done`)
	terminal := watch(t, j.Near, id, 80, 24)
	shows(j, terminal, "ready")
	j.Link.Slow(2*time.Millisecond, 0)
	var sure []string
	for round := range 100 {
		Check(t, terminal.Text(fmt.Sprintf("sure%d\r", round)))
		shows(j, terminal, fmt.Sprintf("sure%d.1", round))
		sent := make(chan error)
		go func() {
			if terminal.Text(fmt.Sprintf("maybe%d\r", round)); round%10 != 0 {
				sent <- errors.New("none was sent")
				return
			}
			_, err := j.Near.User.Messages.Send(ctx, agentID, fmt.Sprintf("message%d.", round), false)
			sent <- err
		}()
		time.Sleep(time.Duration(random.IntN(6000)) * time.Microsecond)
		j.Link.Down()
		if Receive(t, sent) == nil {
			sure = append(sure, fmt.Sprintf("message%d.", round))
		}
		waitPhase(j, false)
		terminal.Text("offline\r")
		reconnect(j)
	}
	terminal.Text("last\r")
	shows(j, terminal, "last.20")
	terminal.Find("got")
	far := j.Far.User.Panels.Surface(strings.TrimPrefix(id, "far:")).(*term.Terminal)
	j.Near.Wait("the mirror to have the host's text", func() bool {
		return slices.Equal(append(terminal.History(), terminal.Screen()...), append(far.History(), far.Screen()...))
	})
	text, trail := j.Far.Screen(strings.TrimPrefix(id, "far:")), fmt.Sprint(func() (texts []string) {
		for _, m := range j.Far.User.Messages.Trail(j.Far.Project) {
			texts = append(texts, m.Text)
		}
		return texts
	}())
	for round := range 100 {
		message := fmt.Sprintf("message%d.", round)
		if n := strings.Count(trail, message); n > 1 || n == 0 && slices.Contains(sure, message) {
			t.Errorf("%s arrived %d times", message, n)
		}
		if strings.Count(text, fmt.Sprintf("got sure%d\n", round)) != 1 || strings.Count(text, fmt.Sprintf("got maybe%d\n", round)) > 1 {
			t.Errorf("the keys of round %d were lost or repeated", round)
		}
	}
	if strings.Contains(text, "offline") {
		t.Error("keys that were typed offline arrived")
	}
}
