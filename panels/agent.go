package panels

import (
	"context"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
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
func (w *Workspace) beginAgent(p *panel, r *run) {
	peer := bus.Peer{
		Party: bus.Party{ID: p.id, Name: p.name}, Project: p.project.dir,
		Replies: p.cli.Level >= agents.Responder, SkipsPermissions: r.skipsPermissions,
		ShortPastes: p.cli.Kind == agents.Claude, Busy: p.cli.Busy, Draft: r.draft, OnSubmit: w.seeker.nudge,
		Dir: p.spec.Dir, MovedTo: r.movedTo, Forgot: r.forgot, Early: p.early,
		Starting: r.draft == nil || r.tracker.State().Status == status.Starting,
	}
	p.early = bus.Early{}
	if read, store := p.cli.StoredAnswer, r.conversation.Store; read != nil {
		peer.FindAnswer = func(prefix string, since time.Time) (string, bool) {
			return status.StoredAnswer(store, read, prefix, since)
		}
	}
	peer.OnFault = func(fault any) { w.Fault(p.id, fault) }
	peer.OnGate = func(held bus.Message) {
		go w.notify(held.To.Name+" needs you", "A message from "+held.From.Name+" is held: "+held.Note, func() bool { return !p.closed })
	}
	r.mailbox = w.bus.Join(peer, busTerminal{r.terminal}, r.tracker.State())
	r.tracker.Mask = w.Mask
	r.tracker.OnAnswer = func(answer status.Answer) {
		r.mailbox.Answered(answer)
		w.changed() // It can come after its turn's end, and the session's record must have it.
	}
	r.tracker.OnSessionEnd = func(ended status.Session) { w.concludeSession(p, r, ended) }
	if r.tracker.State().Status == status.Starting {
		go w.contain(p.id, func() { w.watchStart(p, r) })
	}
	if r.reloading {
		go w.contain(p.id, func() { w.awaitLoad(p, r) })
	}
	if p.cli.Signals.Has(agents.OpenCodeEvents) {
		busy := ""
		if state := r.tracker.State(); state.Status == status.Working || state.Status == status.Waiting {
			busy = state.SessionID
		}
		go w.contain(p.id, func() { w.followOpenCode(p, r, busy) })
	}
}

func (p *panel) describeToBus() {
	if p.run != nil && p.run.mailbox != nil {
		p.run.mailbox.Describe(p.name, p.run.skipsPermissions)
	}
}

// signal gives r's tracker a signal under the lock, unless r has ended.
func (w *Workspace) signal(p *panel, r *run, give func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if r.alive.Err() == nil {
		give()
		w.observe(p)
	}
}

// watchStart notices an agent that stops at a dialog before it first reports.
func (w *Workspace) watchStart(p *panel, r *run) {
	ticker := time.NewTicker(startQuiet / 8)
	defer ticker.Stop()
	for began, starting := time.Now(), true; starting; {
		<-ticker.C
		drawn := strings.TrimSpace(strings.Join(r.terminal.Screen(), "")) != ""
		stuck := drawn && time.Since(time.Unix(0, r.lastOutput.Load())) > startQuiet || time.Since(began) > startLimit
		starting = false
		w.signal(p, r, func() {
			if stuck {
				r.tracker.Silent()
			}
			starting = r.tracker.State().Status == status.Starting
		})
	}
}

// awaitLoad holds back a resumed agent's status until its conversation shows.
func (w *Workspace) awaitLoad(p *panel, r *run) {
	historyBefore := r.terminal.HistoryRows()
	for began := time.Now(); r.alive.Err() == nil && time.Since(began) < startLimit; time.Sleep(100 * time.Millisecond) {
		// The marks of long turns scroll away.
		if r.command.Loaded(r.terminal.Screen()) || r.terminal.HistoryRows() != historyBefore {
			break
		}
	}
	w.signal(p, r, func() {
		r.reloading = false
		r.tracker.GeminiTitle(r.terminal.Title())
	})
}

func (w *Workspace) report(p *panel, event term.StatusEvent) {
	r := p.run
	wasBlocked := r.report == term.StateBlocked
	if r.report = event.State; wasBlocked && r.report != term.StateBlocked {
		// The dialog was answered in the terminal.
		w.withdrawApprovals(p, func(*approval) bool { return true })
	}
	if event.State == term.StateClear && !p.cli.IsAgent() {
		// A program run from a shell has left, and the shell reports nothing.
		r.tracker.LostSignals("")
	} else {
		r.tracker.Report(status.Report{State: string(event.State), Kind: event.Kind, Message: event.Message})
	}
	w.observe(p)
	if event.State == term.StateDone && p.cli.Signals.Has(agents.AnswerInOSC7501) {
		r.tracker.Answered(status.AnswerInReport(event.Message))
	}
}

// running returns the live agent with that id. Its token says who is calling.
func (w *Workspace) running(id string) (*panel, *run) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if p := w.panel(id); p != nil && p.run != nil && p.run.mailbox != nil {
		return p, p.run
	}
	return nil, nil
}

// ClaudeHook takes a hook of the agent with that id. For an approval it blocks
// until the user decides, here or in the terminal, or ctx ends.
func (w *Workspace) ClaudeHook(ctx context.Context, id string, hook status.ClaudeHook) status.ClaudeReply {
	p, r := w.running(id)
	if p == nil {
		return status.ClaudeReply{}
	}
	request, asks := hook.Request()
	var asked *approval
	own := false
	w.signal(p, r, func() {
		if own = r.tracker.OwnsClaudeHook(hook); !own {
			return
		}
		if hook.Cwd != "" && hook.AgentID == "" && hook.Cwd != r.movedTo {
			r.movedTo = hook.Cwd
			r.mailbox.MovedTo(hook.Cwd)
			w.changed()
		}
		r.tracker.ClaudeHook(hook)
		// The user can change mode from inside Claude Code.
		if skips := r.tracker.Approvals.Skipped(); hook.PermissionMode != "" && hook.AgentID == "" && skips != r.skipsPermissions {
			r.skipsPermissions = skips
			p.describeToBus()
			w.changed()
		}
		call := hook.ToolName + string(hook.ToolInput)
		switch {
		case asks && !r.options.SkipPermissions:
			asked = w.ask(p, request, call)
		case hook.Event == status.HookAfterTool || hook.Event == status.HookToolFailed:
			w.withdrawApprovals(p, func(a *approval) bool { return a.key == call })
		}
	})
	if own && hook.Event == status.HookPrompt && hook.AgentID == "" {
		return status.ClaudeContext(w.missedBrief(p, r))
	}
	if asked == nil {
		return status.ClaudeReply{}
	}
	return hook.Reply(w.awaitDecision(ctx, p, asked))
}

// CodexNotice takes a notify call of the agent with that id.
func (w *Workspace) CodexNotice(id string, notice status.CodexNotice) {
	if p, r := w.running(id); p != nil {
		w.signal(p, r, func() {
			w.takeSubmissions(p) // A /new among them came before this turn.
			if r.tracker.CodexNotice(notice); r.tracker.State().SessionID == notice.ThreadID {
				r.conversation.Unplaced, r.conversation.Contested = nil, false
			}
		})
	}
}

func (w *Workspace) followOpenCode(p *panel, r *run, busy string) {
	server := status.OpenCodeServer{Port: r.link.OpenCodePort, Password: r.link.OpenCodePassword}
	relay := func(asked *approval) {
		decision := w.awaitDecision(r.alive, p, asked)
		if decision == status.Undecided {
			return
		}
		if err := server.Decide(r.alive, asked.key, decision); err != nil {
			w.update(func() { w.notice("OpenCode did not take your answer (" + err.Error() + "). Answer in its terminal.") })
		}
	}
	handle := func(event status.OpenCodeEvent) {
		if event.Type == "server.connected" {
			projectStores{w}.moveOpenCodeSession(p, r, server)
		}
		w.signal(p, r, func() {
			r.tracker.OpenCodeEvent(event)
			switch {
			case event.Type == status.OpenCodePermissionAsked && !r.tracker.Approvals.ByMode:
				// It is asked again each time that the stream reconnects.
				w.withdrawApprovals(p, func(a *approval) bool { return a.key == event.Properties.ID })
				go relay(w.ask(p, event.Request(), event.Properties.ID))
			case event.Type == status.OpenCodePermissionReplied:
				w.withdrawApprovals(p, func(a *approval) bool { return a.key == event.Properties.RequestID })
			}
		})
	}
	server.Follow(r.alive, busy, handle, func(error) {
		w.signal(p, r, func() {
			r.tracker.Failed("OpenCode's server does not answer; its port may be taken. Close it and start it again.")
		})
	})
}

// IsAgentProcess reports whether pid is the program of an agent's panel.
func (w *Workspace) IsAgentProcess(pid int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for p := range w.allPanels {
		if p.cli.IsAgent() && p.isRunning() && p.run.process.Pid() == pid {
			return true
		}
	}
	return false
}
