package panels_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/browser"
	"quay/panels/browser/browsertest"
	"quay/panels/orders"
	. "quay/panels/panelstest"
	"quay/panels/settings"
)

func TestAnApprovalIsAnsweredOnceAndOnlyAsOffered(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := w.Agent("a")
	a.Begin("clean up")
	for decision, told := range map[status.Decision]string{status.Allow: "allow", status.Deny: "deny"} {
		approval, answer := a.Ask("rm -r build")
		if approval.Subject != "rm -r build" || !slices.Equal(w.Snapshot().Attention, []string{a.ID}) {
			t.Errorf("the user sees %+v, and %v wait", approval, w.Snapshot().Attention)
		}
		_, refusal := w.Script.Terminals.Type(a.ID, []byte("\r"))
		Refused(t, refusal, "waiting for the user")
		Refused(t, w.User.Approvals.Decide(approval.ID, status.AllowAlways), "only be allowed once")
		Check(t, w.User.Approvals.Decide(approval.ID, decision))
		if got := Receive(t, answer); got != told {
			t.Errorf("the CLI was told %q, not %q", got, told)
		}
		Refused(t, w.User.Approvals.Decide(approval.ID, status.Allow), "already been answered")
		w.WaitStatus(a.ID, status.Working)
	}
}

func TestAnApprovalThatNobodyAnswersAllowsNothing(t *testing.T) {
	t.Parallel()
	w := Open(t)
	for name, end := range map[string]func(*Agent){
		"answered in its terminal": func(a *Agent) { a.Report("working", "") },
		"failed":                   func(a *Agent) { a.Fail("no credit") },
		"exited":                   func(a *Agent) { a.Exit(1) },
		"closed":                   func(a *Agent) { Check(t, w.User.Panels.Close(a.ID)) },
	} {
		a := w.Agent(name)
		a.Begin("clean up")
		approval, answer := a.Ask("rm -r build")
		if end(a); Receive(t, answer) != "" {
			t.Errorf("the agent that %s was given a decision", name)
		}
		Refused(t, w.User.Approvals.Decide(approval.ID, status.Allow), "already been answered")
	}
}

func post(from *Agent, to, text string) string {
	return from.Call("quay_send_message", Args{"target_terminal_id": to, "message": text, "wait_for_reply": false})
}

func TestAMessageToAnAgentThatSkipsPermissionsWaitsForTheUser(t *testing.T) {
	t.Parallel()
	w := Open(t)
	trusted, other, target := w.Agent("trusted"), w.Agent("other"), w.AgentWith(api.Spec{Name: "target", SkipPermissions: true})
	target.AnswerAll(func(string) string { return "done" })
	held := func(from *Agent, text string) int {
		t.Helper()
		told, p := post(from, "target", text), target.Panel()
		if !strings.Contains(told, "the user must allow it") || len(p.Queue) != 1 || p.Queue[0].Gate != bus.Escalation || !p.NeedsUser {
			t.Fatalf("the sender was told %q, and the target is %+v", told, p)
		}
		return p.Queue[0].Number
	}
	sendOwn := func(text string) { Must(w.Script.Messages.Send(t.Context(), "target", text, true))(t) }

	number := held(trusted, "first")
	sendOwn("second")
	Check(t, w.User.Messages.Deliver(number))
	sendOwn("third")
	// The answer is for that pair alone, and lasts as long as their processes.
	w.HandOver()
	w.Reopen()
	Check(t, w.User.Messages.Drop(held(other, "never")))
	post(trusted, "target", "fourth")
	sendOwn("fifth")
	var got []string
	for _, prompt := range target.Prompts() {
		_, text, _ := strings.Cut(prompt, "] ")
		got = append(got, text)
	}
	if !slices.Equal(got, []string{"second", "first", "third", "fourth", "fifth"}) {
		t.Errorf("the target was asked %q", got)
	}
}

func TestNothingComesOfAProposalUntilItIsConfirmed(t *testing.T) {
	t.Parallel()
	w := Open(t)
	a := w.AgentWith(api.Spec{Name: "a", SkipPermissions: true, Flags: "--model big"})
	a.Call("panel_open_agent", Args{"brief": "Fix the rounding", "placement": "checkout"})
	for _, title := range []string{"Keep", "Keep", "Dismiss"} {
		a.Call("next_add", Args{"title": title})
	}
	w.Reopen()
	project := w.Snapshot().Project(w.Project)
	if len(project.Proposals) != 3 || len(project.Panels) != 1 || len(Must(w.User.Next.Read(w.Project))(t).Items) != 0 {
		t.Fatalf("the project is %+v", project)
	}
	agent, keep, dismiss := project.Proposals[0], project.Proposals[1], project.Proposals[2]
	spec := *agent.Agent
	if spec.SkipPermissions || spec.Flags != "" {
		t.Errorf("the proposal inherits its author's powers: %+v", spec)
	}

	Refused(t, w.User.Proposals.ConfirmAgent(agent.ID, api.Spec{Kind: agents.Shell, Dir: w.Project}), "not a kind of agent")
	spec.Name, spec.Prompt = "b", "Fix the rounding, as edited"
	Check(t, w.User.Proposals.ConfirmAgent(agent.ID, spec))
	if prompt := w.AgentIn("b").Prompt(); prompt != spec.Prompt {
		t.Errorf("the new agent was asked %q", prompt)
	}
	Refused(t, w.User.Proposals.ConfirmAgent(agent.ID, spec), "answered already")
	Check(t, w.User.Proposals.ConfirmNext(keep.ID, "Kept", ""))
	w.User.Proposals.Dismiss(dismiss.ID)
	Refused(t, w.User.Proposals.ConfirmNext(dismiss.ID, "Dismiss", ""), "answered already")
	if project = w.Snapshot().Project(w.Project); len(project.Proposals) != 0 || len(project.Next.Items) != 1 || project.Next.Items[0].Title != "Kept" {
		t.Errorf("the project is %+v", project)
	}
}

func TestAnOrderStartsOnlyOnTheTermsThatTheUserSaw(t *testing.T) {
	t.Parallel()
	w := Open(t)
	lead := w.Agent("lead")
	order := Must(lead.Role().Orders.Propose(orders.Brief{Title: "Add b", Objective: "There is a b.txt", Paths: orders.Paths{"b.txt"}}))(t)
	seen := orders.Terms{Checks: w.User.Orders.Checks(w.Project)}
	w.Configure(func(s *settings.Settings) {
		s.Projects = map[string]settings.Project{w.Project: {Checks: []string{"test -e b.txt"}}}
	})
	Refused(t, w.User.Orders.Admit(w.Project, order.ID, order.Brief, seen), "just changed")
	await := func(state orders.State) {
		t.Helper()
		w.Wait("an order that is "+string(state), func() bool {
			order = Must(lead.Role().Orders.Board())(t).Orders[0]
			return order.State == state
		})
	}
	if await(orders.Proposed); len(w.Snapshot().AllPanels()) != 1 || len(Must(w.User.Worktrees.List(w.Project))(t)) != 0 {
		t.Fatal("something was started before the order was admitted")
	}

	order.Objective = "The user's own words"
	Check(t, w.User.Orders.Admit(w.Project, order.ID, order.Brief, orders.Terms{Checks: w.User.Orders.Checks(w.Project)}))
	await(orders.Working)
	author := w.AgentIn(order.Author.Panel)
	if prompt := author.Prompt(); !strings.Contains(prompt, "The user's own words") || author.Dir != order.Worktree || author.Panel().SkipsPermissions {
		t.Fatalf("the author was asked %q in %s", prompt, author.Dir)
	}
	Check(t, os.WriteFile(order.Worktree+"/b.txt", nil, 0o644))
	lead.Refused("machina_submit_deliverable", Args{"work_order_id": order.ID}, "Only the author")
	author.Call("machina_submit_deliverable", Args{"work_order_id": order.ID})
	await(orders.Passed)
	if _, err := os.Stat(w.Project + "/b.txt"); err == nil {
		t.Error("the work was merged unasked")
	}
}

func TestArmingIsForOneLifeOfOneAgentOfTheProject(t *testing.T) {
	t.Parallel()
	w, sites := Open(t), browsertest.Serve()
	defer sites.Close()
	w.Configure(func(s *settings.Settings) { s.BrowserFlags = browsertest.Flags() })
	a, stranger := w.Agent("a"), w.AgentWith(api.Spec{Dir: w.OpenProject()})
	id := w.Start(api.Spec{Kind: api.BrowserKind, URL: sites.Page("<title>Private</title>") + "?code=1234"})
	w.WaitPanel(id, "the page", func(p *api.Panel) bool { return p.Label == "Private" })
	shown := func() browser.State { return w.User.Panels.Surface(id).(*browser.Panel).State() }
	if list := a.Call("panel_list", nil); !strings.Contains(list, id) || strings.Contains(list, "Private") || strings.Contains(list, "code=1234") {
		t.Errorf("an agent that is not armed sees %s", list)
	}
	Refused(t, w.User.Browsers.Arm(id, stranger.ID, shown(), browser.WholeIdentity), "no longer running in this project")
	Refused(t, w.User.Browsers.Arm(id, w.Command("cat"), shown(), browser.WholeIdentity), "no longer running in this project")
	elsewhere := shown()
	elsewhere.URL = sites.Mail
	Refused(t, w.User.Browsers.Arm(id, a.ID, elsewhere, browser.WholeIdentity), "has changed since")

	for _, end := range []func(){
		func() { w.User.View.SetWindowOpen(false) },
		func() { a.Exit(0); Check(t, w.User.Terminals.Relaunch(a.ID, false)) },
	} {
		w.Wait("a page that can be armed", func() bool { return w.User.Browsers.Arm(id, a.ID, shown(), browser.WholeIdentity) == nil })
		w.WaitPanel(id, "its driver", func(p *api.Panel) bool { return p.Driver == a.ID })
		if end(); shown().Driver.Agent() != "" {
			t.Fatal("the panel is still armed")
		}
	}
}

func TestAnAgentSeesOnlyTheAgentsOfItsOwnProject(t *testing.T) {
	t.Parallel()
	w := Open(t)
	sender, target, gone := w.Agent("sender"), w.Agent("target"), w.Agent("gone")
	stranger, shell := w.AgentWith(api.Spec{Name: "stranger", Dir: w.OpenProject()}), w.Start(api.Spec{Kind: agents.Shell, Name: "console"})
	gone.Exit(0)
	for _, bad := range []string{"sender", sender.ID, "console", shell, "gone", "stranger", stranger.ID, "nobody"} {
		// The refusal lists the peers that could have been named.
		sender.Refused("quay_send_message", Args{"target_terminal_id": bad, "message": "hello"}, "Live peers: target ("+target.ID+").")
	}
	sender.Refused("quay_send_message", Args{"target_terminal_id": "target", "message": strings.Repeat("x", 200<<10)}, "limit")
	sender.Refused("quay_get_agent_status", Args{"terminal_id": stranger.ID}, "No agent here")
	stranger.Refused("quay_broadcast", Args{"text": "hello"}, "No other agent")
	if list := sender.Call("quay_list_agents", nil); !strings.Contains(list, target.ID) || strings.Contains(list, stranger.ID) || strings.Contains(list, shell) {
		t.Errorf("the list is %s", list)
	}
}
