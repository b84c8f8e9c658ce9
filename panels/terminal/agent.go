package terminal

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/cards"
	"quay/term"
)

// An agent that has drawn something and not reported is taken to be at a dialog
// once its screen has rested for startQuiet, or has kept moving for startLimit.
const (
	startQuiet = 4 * time.Second
	startLimit = 30 * time.Second
)

// busTerminal is a terminal as the bus sees it.
type busTerminal struct{ *term.Terminal }

func (t busTerminal) TakesPastes() bool { return t.Modes().BracketedPaste }

// beginAgent puts a started agent on the bus and follows its signals.
func (p *panel) beginAgent(r *run) {
	t := p.terminals
	peer := bus.Peer{
		Party: bus.Party{ID: p.id, Name: p.entry.Name()}, Project: p.entry.Project(),
		Replies: p.cli.Level >= agents.Responder, SkipsPermissions: r.skipsPermissions,
		ShortPastes: p.cli.Kind == agents.Claude, Busy: p.cli.Busy, Draft: r.draft, OnSubmit: t.finder.nudge,
		Dir: p.entry.Spec().Dir, MovedTo: r.movedTo, Forgot: r.forgot, Early: p.early,
		Starting: r.draft == nil || r.tracker.State().Status == status.Starting,
		OnFault:  p.entry.Fault,
	}
	p.early = bus.Early{}
	if read, store := p.cli.StoredAnswer, r.conversation.Store; read != nil {
		peer.FindAnswer = func(prefix string, since time.Time) (string, bool) {
			return status.StoredAnswer(store, read, prefix, since)
		}
	}
	peer.OnGate = func(held bus.Message) {
		t.workspace.Attention.Notify(attention.Notification{Title: held.To.Name + " needs you", Body: "A message from " + held.From.Name + " is held: " + held.Note})
	}
	r.mailbox = t.parts.Bus.Join(peer, busTerminal{r.terminal}, r.tracker.State())
	r.tracker.Mask = t.workspace.Mask
	r.tracker.OnAnswer = func(answer status.Answer) {
		r.mailbox.Answered(answer)
		p.changed() // It can come after its turn's end, and the session's record must have it.
	}
	r.tracker.OnSessionEnd = func(ended status.Session) { t.parts.Sessions.Conclude(p.session(r, ended)) }
	if r.tracker.State().Status == status.Starting {
		p.background(func() { p.watchStart(r) })
	}
	if r.reloading {
		p.background(func() { p.awaitLoad(r) })
	}
	if p.cli.Signals.Has(agents.OpenCodeEvents) {
		busy := ""
		if state := r.tracker.State(); state.Status == status.Working || state.Status == status.Waiting {
			busy = state.SessionID
		}
		p.background(func() { p.followOpenCode(r, busy) })
	}
}

func (p *panel) describeToBus() {
	if p.run.mailbox != nil {
		p.run.mailbox.Describe(p.entry.Name(), p.run.skipsPermissions)
	}
}

// session shows memory one of r's sessions.
func (p *panel) session(r *run, seen status.Session) cards.Session {
	session := cards.Session{
		Session: seen, Thread: &r.thread, Turns: r.tracker.State().Turns,
		Panel: p.entry.Name(), Project: p.entry.Project(), Dir: p.entry.Spec().Dir, Kind: p.cli.Kind, KindTitle: p.cli.Title,
	}
	if p.checkout.IsWorktree() {
		session.Worktree = p.checkout.Checkout
	}
	if home := r.conversation.Store.Root; p.cli.Signals.Has(agents.CodexNotify) {
		session.StoredFiles = func(conversation string) []string { return status.CodexRolloutFiles(home, conversation) }
	}
	return session
}

// watchStart notices an agent that stops at a dialog before it first reports.
func (p *panel) watchStart(r *run) {
	ticker := time.NewTicker(startQuiet / 8)
	defer ticker.Stop()
	for began, starting := time.Now(), true; starting; {
		<-ticker.C
		drawn := strings.TrimSpace(strings.Join(r.terminal.Screen(), "")) != ""
		stuck := drawn && time.Since(time.Unix(0, r.lastOutput.Load())) > startQuiet || time.Since(began) > startLimit
		starting = false
		p.signal(r, func() {
			if stuck {
				r.tracker.Silent()
			}
			starting = r.tracker.State().Status == status.Starting
		})
	}
}

// awaitLoad holds back a resumed agent's status until its conversation shows.
func (p *panel) awaitLoad(r *run) {
	historyBefore := r.terminal.HistoryRows()
	for began := time.Now(); r.isAlive() && time.Since(began) < startLimit; time.Sleep(100 * time.Millisecond) {
		// The marks of long turns scroll away.
		if r.command.Loaded(r.terminal.Screen()) || r.terminal.HistoryRows() != historyBefore {
			break
		}
	}
	p.signal(r, func() {
		r.reloading = false
		r.tracker.GeminiTitle(r.terminal.Title())
	})
}

func (p *panel) report(event term.StatusEvent) {
	r := p.run
	wasBlocked := r.report == term.StateBlocked
	if r.report = event.State; wasBlocked && r.report != term.StateBlocked {
		// The dialog was answered in the terminal.
		p.approvals.withdrawAll()
	}
	if event.State == term.StateClear && !p.cli.IsAgent() {
		// A program run from a shell has left, and the shell reports nothing.
		r.tracker.LostSignals("")
	} else {
		r.tracker.Report(status.Report{State: string(event.State), Kind: event.Kind, Message: event.Message})
	}
	p.observe()
	if event.State == term.StateDone && p.cli.Signals.Has(agents.AnswerInOSC7501) {
		r.tracker.Answered(status.AnswerInReport(event.Message))
	}
}

// signals implements api.AgentSignals.
type signals struct {
	terminals *Terminals
	id        string
}

// Signals returns the way in which the CLI in that panel posts about itself.
func (t *Terminals) Signals(id string) api.AgentSignals { return signals{t, id} }

func (s signals) Post(ctx context.Context, signal api.Signal) (api.SignalReply, error) {
	var posted struct {
		status.ClaudeHook
		status.CodexNotice
	}
	if err := json.Unmarshal(signal.Payload, &posted); err != nil {
		return api.SignalReply{}, err
	}
	posted.PID = signal.PID
	var reply status.ClaudeReply
	if p, r := s.terminals.runningAgent(s.id); p != nil && posted.Event != "" {
		reply = p.claudeHook(ctx, r, posted.ClaudeHook)
	} else if p != nil {
		p.signal(r, func() {
			p.takeSubmissions() // A /new among them came before this turn.
			if r.tracker.CodexNotice(posted.CodexNotice); r.tracker.State().SessionID == posted.ThreadID {
				r.conversation.Unplaced, r.conversation.Contested = nil, false
			}
		})
	}
	body, err := json.Marshal(reply)
	return api.SignalReply{Body: body, AwaitTools: posted.PID != 0 && posted.Event == status.HookSessionStart}, err
}

func (p *panel) claudeHook(ctx context.Context, r *run, hook status.ClaudeHook) status.ClaudeReply {
	request, asks := hook.Request()
	var await func(context.Context) status.Decision
	own := false
	p.signal(r, func() {
		if own = r.tracker.OwnsClaudeHook(hook); !own {
			return
		}
		if hook.Cwd != "" && hook.AgentID == "" && hook.Cwd != r.movedTo {
			r.movedTo = hook.Cwd
			r.mailbox.MovedTo(hook.Cwd)
			p.changed()
		}
		r.tracker.ClaudeHook(hook)
		// The user can change mode from inside Claude Code.
		if skips := r.tracker.Approvals.Skipped(); hook.PermissionMode != "" && hook.AgentID == "" && skips != r.skipsPermissions {
			r.skipsPermissions = skips
			p.describeToBus()
			p.changed()
		}
		call := hook.ToolName + string(hook.ToolInput)
		switch {
		case asks && !r.options.SkipPermissions:
			await = p.approvals.ask(call, request)
		case hook.Event == status.HookAfterTool || hook.Event == status.HookToolFailed:
			p.approvals.withdraw(call)
		}
	})
	if own && hook.Event == status.HookPrompt && hook.AgentID == "" {
		return status.ClaudeContext(p.missedBrief(r))
	}
	if await == nil {
		return status.ClaudeReply{}
	}
	return hook.Reply(await(ctx))
}

// missedBrief is memory's brief, at the first prompt of a session that the MCP server's instructions may not
// have told: a launch prompt can overtake them, and after /clear they are as old as the program.
func (p *panel) missedBrief(r *run) string {
	p.mu.Lock()
	missed := !r.thread.Prompted && (r.thread.FollowsAnother || r.options.Prompt != "")
	r.thread.Prompted = true
	p.mu.Unlock()
	if !missed {
		return ""
	}
	return p.terminals.parts.Sessions.Brief(p.entry.Project())
}

func (p *panel) followOpenCode(r *run, busy string) {
	server := status.OpenCodeServer{Port: r.link.OpenCodePort, Password: r.link.OpenCodePassword}
	relay := func(id string, await func(context.Context) status.Decision) {
		decision := await(r.alive)
		if decision == status.Undecided {
			return
		}
		if err := server.Decide(r.alive, id, decision); err != nil {
			p.terminals.workspace.Feed.Notice("OpenCode did not take your answer (" + err.Error() + "). Answer in its terminal.")
		}
	}
	handle := func(event status.OpenCodeEvent) {
		if event.Type == "server.connected" {
			p.moveOpenCodeSession(r, server)
		}
		p.signal(r, func() {
			r.tracker.OpenCodeEvent(event)
			switch {
			case event.Type == status.OpenCodePermissionAsked && !r.tracker.Approvals.ByMode:
				// It is asked again each time that the stream reconnects.
				p.approvals.withdraw(event.Properties.ID)
				go relay(event.Properties.ID, p.approvals.ask(event.Properties.ID, event.Request()))
			case event.Type == status.OpenCodePermissionReplied:
				p.approvals.withdraw(event.Properties.RequestID)
			}
		})
	}
	server.Follow(r.alive, busy, handle, func(error) {
		p.signal(r, func() {
			r.tracker.Failed("OpenCode's server does not answer; its port may be taken. Close it and start it again.")
		})
	})
}

// moveOpenCodeSession comes before the agent counts as ready, so that no prompt runs in the old folder.
func (p *panel) moveOpenCodeSession(r *run, server status.OpenCodeServer) {
	p.mu.Lock()
	former, session, dir := p.former, r.tracker.State().SessionID, p.entry.Spec().Dir
	p.mu.Unlock()
	if len(former) == 0 || session == "" {
		return
	}
	if err := server.MoveSession(r.alive, session, former, dir); err != nil && r.isAlive() {
		p.terminals.workspace.Feed.Notice(fmt.Sprintf("OpenCode could not move the conversation of %s to %s (%v). Begin a new one with /new.", p.entry.Name(), dir, err))
	}
}
