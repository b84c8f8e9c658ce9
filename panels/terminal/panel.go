package terminal

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/checkout"
	"quay/panels/feature"
	"quay/panels/store"
)

// panel implements feature.Panel. It outlives its program.
type panel struct {
	terminals  *Terminals
	entry      feature.Entry
	id         string
	cli        agents.CLI
	checkpoint *store.Checkpoint
	// These two have locks of their own, which are taken after mu.
	approvals approvals
	typist    typist
	// starting is held while a new program is started. Its lock and that of shells are taken before mu.
	starting sync.Mutex
	shells   openedShells

	// mu guards the rest, and the part of each run that says so. It is taken before the bus's lock and a terminal's.
	mu       sync.Mutex
	checkout *checkout.Use
	// run is the latest program. It is nil only while the first one starts.
	run      *run
	state    status.State
	activity activity
	quiet    quietWatch
	reset    resetWish
	closed   bool
	// dormant is set on a restored panel until it is shown or addressed, and
	// failedToWake on one that could not be started then, until it is.
	dormant, failedToWake bool
	// held is set while the first program waits for the worktree's set-up, and is closed when that is over.
	held chan struct{}
	// prompt and fork are those of the request, while the panel has yet to have a program.
	prompt, fork string
	// early is what the user has typed into a dormant panel.
	early bus.Early
	// cutOff is set if the program's end was not its own choice or the user's.
	cutOff bool
	// endedAt is when the program last ended without the user's asking.
	endedAt time.Time
	// folder is where a shell or an agent was last seen to be.
	folder string
	// typedAgent is the kind of the agent that a shell runs, or ran when Quay quit.
	typedAgent agents.Kind
	// talked is set once the agent's conversation has had a prompt, and so would be missed.
	talked     bool
	transcript transcriptFile
	// former and leftBehind are as in store.Panel.
	former     []string
	leftBehind string
	// resumeWarning tells the user that the agent was not resumed, until they dismiss it.
	resumeWarning string
}

func (p *panel) changed() { p.terminals.workspace.Feed.Changed() }

// update runs change under the lock and announces it.
func (p *panel) update(change func()) {
	defer p.changed()
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// background runs work, and lets a panic in it cost only this panel.
func (p *panel) background(work func()) {
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				p.entry.Fault(fault)
			}
		}()
		work()
	}()
}

func (p *panel) currentRun() *run {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.run
}

func (p *panel) isShell() bool { return p.cli.Kind == agents.Shell || p.cli.Kind == agents.PowerShell }

func (p *panel) canResume() bool {
	return p.state.SessionID != "" && p.cli.CanResume() && !p.isStranded()
}

// isStranded reports whether the conversation would go on in a folder that its project has left.
func (p *panel) isStranded() bool {
	return p.cli.StaysInFolder && p.leftBehind != "" && p.leftBehind == p.state.SessionID
}

func (p *panel) Describe(view *api.Panel) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := p.run
	view.KindTitle, view.Level, view.Title = p.cli.Title, p.cli.Level, r.title
	view.State, view.Since, view.SkipsPermissions = p.state, p.activity.since, r.skipsPermissions
	view.Dormant, view.ResumeWarning, view.CanResume = p.dormant, p.resumeWarning, p.state.Status == status.Exited && p.canResume()
	view.Typed, view.Approvals = p.typist.state(), p.approvals.list()
	view.Usage, view.Lacks = r.tracker.Usage(), p.lacks()
	p.reset.describe(view)
	p.checkout.Describe(view)
	p.activity.describe(view, p.terminals.workspace.Headline)
	p.describeTypedAgent(view)
	if r.isAlive() {
		view.PID = r.process.Pid()
	}
	if r.mailbox != nil {
		view.Queue = r.mailbox.Queue()
	}
	view.NeedsUser = p.state.Status.NeedsUser() || slices.ContainsFunc(view.Queue, func(m bus.Message) bool { return m.Gate != bus.NoGate })
}

// Save first asks a shell where it is.
func (p *panel) Save(saved *store.Panel) {
	var folder string
	if r := p.currentRun(); p.isShell() && r.isAlive() {
		folder = r.shellFolder()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folder = cmp.Or(folder, p.folder)
	p.save(saved)
}

func (p *panel) save(saved *store.Panel) {
	saved.Session, saved.Task, saved.Folder = p.state.SessionID, p.state.Task, p.folder
	saved.Transcript, saved.Talked, saved.Former, saved.LeftBehind = p.transcript.of(p.state), p.talked, p.former, p.leftBehind
	if p.state.Status == status.Exited && !p.cutOff {
		saved.Exited = p.state.Reason
	}
	if p.prompt != "" {
		saved.Prompt = p.terminals.workspace.Mask(p.prompt)
	}
	saved.TypedAgent, saved.GoesOnAt = string(p.typedAgent), p.reset.at
	p.activity.save(saved)
}

func (p *panel) Surface() api.Surface { return p.currentRun().terminal }

func (p *panel) Busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case !p.run.isAlive():
		return p.held != nil
	case p.cli.IsAgent():
		return p.state.Status != status.Idle && p.state.Status != status.Starting
	}
	return p.entry.Spec().Command != "" || p.run.process.Busy()
}

func (p *panel) Renamed() { p.update(p.describeToBus) }

func (p *panel) Moved(move feature.Move) {
	entered, err := p.terminals.parts.Checkouts.Enter(move.Checkout, true)
	if err != nil {
		slog.Warn("a worktree has no port", "folder", move.Checkout.Checkout, "error", err)
	}
	p.update(func() {
		if p.closed {
			entered.Leave()
			return
		}
		if move.Path(move.FormerDir) != move.FormerDir {
			p.former, p.leftBehind = append(slices.Clip(p.former), move.FormerDir), p.state.SessionID
		}
		p.checkout.Leave()
		p.checkout, p.folder, p.transcript.path = entered, move.Path(p.folder), move.Path(p.transcript.path)
		p.terminals.parts.Turns.Moved(p.recorded())
		if p.run.isAlive() {
			p.run.follow(entered)
		} else if p.failedToWake {
			// It could not be started while its folder was away, and comes back as it would at the next start.
			p.failedToWake, p.state.Reason = false, ""
			p.makeDormant()
		}
	})
}

func (p *panel) Stop(reason string) { p.update(func() { p.end(reason) }) }

func (p *panel) Close() (ended <-chan struct{}) {
	t := p.terminals
	p.update(func() {
		if p.closed = true; p.run.isAlive() {
			ended = p.run.process.Done()
		}
		p.end("was closed")
		p.checkout.Leave()
	})
	t.forget(p)
	t.parts.Turns.Forget(p.id)
	t.workspace.Background.Finish(func() {
		p.checkpoint.Remove()
		t.parts.Keeper.EndTagged(p.id)
	})
	return ended
}
