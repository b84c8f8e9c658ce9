package terminal

import (
	"context"
	"encoding/json"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/term"
)

// driverPanel implements agents.Panel for the driver of one run.
type driverPanel struct {
	panel *panel
	run   *run
}

// program is r as its driver is given it.
func (p *panel) program(r *run) agents.Program {
	return agents.Program{
		Panel: driverPanel{p, r}, Link: r.link, SkipPermissions: r.options.SkipPermissions, ApprovalHook: r.options.ApprovalHook,
		Form: r.options.Form, PID: r.process.Pid(), Started: r.started, Store: r.conversation.Store, Stirred: r.stirred,
		Screen: r.terminal.Screen, Args: r.command.Args,
	}
}

// stir tells the driver that the program has drawn something or changed its state.
func (r *run) stir() {
	select {
	case r.stirred <- struct{}{}:
	default:
	}
}

// takeAgentKeys acts on the keys that mean something to Quay as well, and reports whether they are to go no further.
func (p *panel) takeAgentKeys(r *run, input term.InputEvent, keys []bus.Keystroke) bool {
	if isSuspendKey(input) {
		p.background(r.undoSuspend)
	}
	if len(keys) != 1 {
		return false
	}
	if effect := keys[0].Effect; effect == bus.Escape || effect == bus.Cancel {
		p.signal(r, func() {
			if r.tracker.State().Status == status.Working {
				r.tracker.PromptTaken() // The launch prompt's turn may be the one that it interrupts.
			}
		})
	}
	return keys[0].Effect == bus.Submit && p.showHiddenDialog()
}

// announcesPrompts reports whether the driver learns each prompt as its turn starts. It needs the lock.
func (p *panel) announcesPrompts() bool {
	return p.cli.AnnouncesPrompts && !p.run.tracker.Misses(status.RunsHooks)
}

func (d driverPanel) Update(change func(*status.Tracker)) {
	d.panel.signal(d.run, func() { change(d.run.tracker) })
}

func (d driverPanel) Ask(key string, request status.Request) func(context.Context) status.Verdict {
	return d.panel.approvals.ask(key, request)
}

func (d driverPanel) Withdraw(key string) { d.panel.approvals.withdraw(key) }

func (d driverPanel) MovedTo(dir string) {
	if r := d.run; dir != r.movedTo {
		r.movedTo, d.panel.folder = dir, dir
		r.mailbox.MovedTo(dir)
		d.panel.changed()
	}
}

func (d driverPanel) SetSkipsPermissions(skips bool) {
	if skips != d.run.skipsPermissions {
		d.run.skipsPermissions = skips
		d.panel.describeToBus()
		d.panel.changed()
	}
}

func (d driverPanel) ConfirmSession() {
	d.run.conversation.Unplaced, d.run.conversation.Contested = nil, false
}

func (d driverPanel) Name() string { return d.panel.entry.Name() }

func (d driverPanel) Folders() (dir string, former []string) {
	p := d.panel
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.entry.Spec().Dir, p.former
}

// MissedBrief is for a session that the MCP server's instructions may not have told: a launch
// prompt can overtake them, and after /clear they are as old as the program.
func (d driverPanel) MissedBrief() string {
	p, r := d.panel, d.run
	p.mu.Lock()
	missed := !r.thread.Prompted && (r.thread.FollowsAnother || r.options.Prompt != "")
	r.thread.Prompted = true
	p.mu.Unlock()
	if !missed {
		return ""
	}
	return p.terminals.parts.Sessions.Brief(p.entry.Project())
}

func (d driverPanel) Notice(text string) { d.panel.terminals.workspace.Feed.Notice(text) }

// signals implements api.AgentSignals.
type signals struct {
	terminals *Terminals
	id        string
}

// Signals returns the way in which the CLI in that panel posts about itself.
func (t *Terminals) Signals(id string) api.AgentSignals { return signals{t, id} }

func (s signals) Post(ctx context.Context, signal api.Signal) (api.SignalReply, error) {
	var driver agents.Driver = agents.DefaultDriver{}
	if p, r := s.terminals.runningAgent(s.id); p != nil {
		p.signal(r, p.takeSubmissions) // A /new among them came before what is posted.
		driver = r.driver
	}
	reply, err := driver.Post(ctx, agents.Post(signal))
	if err != nil {
		return api.SignalReply{}, err
	}
	// A CLI that waits for its hook can edit nothing before its turn has been recorded.
	select {
	case <-s.terminals.parts.Turns.Begun(s.id):
	case <-ctx.Done():
	}
	body := []byte("{}")
	if reply.Body != nil {
		body, err = json.Marshal(reply.Body)
	}
	return api.SignalReply{Body: body, AwaitTools: reply.AwaitTools}, err
}
