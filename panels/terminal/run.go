package terminal

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/agents/transcript"
	"quay/panels/attention"
	"quay/panels/cards"
	"quay/panels/checkout"
	"quay/panels/ports"
	"quay/term"
	"quay/term/keeper"
	"quay/term/pty"
)

// run is one life of a panel's program.
type run struct {
	terminal *term.Terminal
	process  *keeper.Program
	command  agents.Command
	options  agents.Options
	link     agents.Link
	started  time.Time
	// draft is set if the program was taken over from an earlier Quay.
	draft *bus.Draft
	// over is done once the terminal has had its last output, from its program or from the disk.
	over sync.WaitGroup
	// unloaded is set if the text is read from the disk only after the window is up: nothing runs in it, and it has no pane.
	unloaded bool
	// noted is what the keeper has. It is guarded by the lock of the notes.
	noted note
	// alive ends with the program.
	alive context.Context
	stop  context.CancelFunc
	// driver and mailbox are set before the terminal has output. mailbox is nil off the bus.
	driver  agents.Driver
	mailbox *bus.Mailbox
	// lastOutput is in Unix nanoseconds.
	lastOutput atomic.Int64
	// seeking is set while the conversation has unplaced prompts.
	seeking  atomic.Bool
	quitKeys quitKeys
	// suspendKeys counts the presses of Ctrl+Z.
	suspendKeys atomic.Int64
	stirred     chan struct{}
	// triedForms are those of the command lines that were refused before this one.
	triedForms []agents.Form
	// jobLookDue is set from a shell's output until its foreground job is looked up.
	jobLookDue atomic.Bool

	// The rest is guarded by the panel's lock.
	tracker          *status.Tracker
	title            string
	skipsPermissions bool
	// report is the state in the latest OSC 7501 report.
	report       term.State
	thread       cards.Thread
	conversation conversation
	// reloading is set while a resumed agent has yet to show its conversation.
	reloading bool
	// forgot is set if the program did not resume the conversation that the one before it had.
	forgot bool
	// movedTo is the folder that the agent last said it was in.
	movedTo string
	// prompted is set once this program has been given a prompt.
	prompted bool
	// usage and lacks are as last published.
	usage status.Usage
	lacks int
	// lastJob is a shell's latest command that has not been seen to end, and lastStatus that of the one before.
	lastJob    string
	lastStatus int
	jobTimer   *time.Timer
	// typedAgent is the kind of a shell's foreground job, if that is an agent, and typedLine its next prompt so far.
	typedAgent agents.Kind
	typedLine  string
}

func (r *run) isAlive() bool { return r != nil && r.alive.Err() == nil }

// follow takes the program's output as the sign that its checkout may have changed.
func (r *run) follow(use *checkout.Use) {
	use.Follow()
	context.AfterFunc(r.alive, r.terminal.Watch(use.SawOutput))
}

func (p *panel) newRun() *run {
	r := &run{started: time.Now(), driver: agents.DefaultDriver{}, stirred: make(chan struct{}, 1)}
	r.alive, r.stop = context.WithCancel(context.Background())
	r.tracker = p.cli.NewTracker()
	options := p.terminals.Options()
	options.OnEvent = func(event term.Event) { p.terminalEvent(r, event) }
	r.terminal = term.New(options)
	return r
}

// begin connects a started program to its panel.
func (p *panel) begin(r *run) {
	p.run, p.activity.ExitCode = r, nil
	if p.isShell() {
		p.expectJob(r) // One that is taken over may be running a command.
	}
	r.driver = p.cli.NewDriver(p.program(r))
	if r.options.Prompt != "" {
		r.tracker.Prompted(r.options.Prompt)
		// A slash command may begin no turn.
		if r.command.UnsentPrompt == "" && p.cli.IsAgent() && !strings.HasPrefix(r.options.Prompt, "/") {
			r.tracker.ExpectPrompt()
		}
	}
	if p.cli.IsAgent() {
		p.beginAgent(r)
	}
	r.follow(p.checkout)
	program := ports.Program{Panel: p.id, PID: r.process.Pid(), Hidden: r.link.ServerPort, Agent: p.cli.IsAgent()}
	p.terminals.parts.Ports.Follow(r.alive, program, r.terminal.Watch)
	p.observe()
	if r.options.Prompt != "" && r.command.UnsentPrompt == "" && p.cli.IsAgent() {
		p.submitted(transcript.Prompt{At: r.started, Text: r.options.Prompt})
	}
	r.over.Add(1)
	p.terminals.workspace.Background.Go(func() { p.pump(r) })
}

// pump feeds the terminal until the program ends.
func (p *panel) pump(r *run) {
	defer r.over.Done()
	wrote := func() {}
	if !p.cli.IsAgent() {
		wrote = p.changed // A shell may have moved to another folder.
	}
	checkpoints := p.checkpoint.Follow(r.terminal, r.process, wrote, p.terminals.workspace.SaveFailed)
	finishCheckpoints := sync.OnceFunc(checkpoints.Finish)
	defer finishCheckpoints()
	defer r.terminal.Watch(func() {
		checkpoints.Changed()
		if r.lastOutput.Store(time.Now().UnixNano()); r.mailbox != nil {
			r.mailbox.ScreenChanged()
			r.stir()
		}
		if p.isShell() {
			p.expectJob(r)
		}
		if r.seeking.Load() {
			p.terminals.finder.nudge()
		}
	})()
	reason, code := "exited", 0
	if err := r.terminal.Run(r.process); err != nil {
		slog.Error("a terminal failed", "panel", p.id, "error", err)
		reason, code = "was stopped because its terminal failed", pty.UnknownExit
	} else if code = r.process.Wait(); code == pty.UnknownExit {
		reason = "exited with an unknown status"
	} else if code != 0 {
		reason = fmt.Sprintf("exited with status %d", code)
	}
	if p.retryRefused(r, finishCheckpoints) {
		return
	}
	p.update(func() {
		if !r.isAlive() {
			return
		}
		p.noteExit(code)
		if p.takeSubmissions(); r.options.Resume != "" && code != 0 && !p.cutOff && !r.prompted && time.Since(r.started) < 2*startLimit {
			// The CLI's own words on why are on its screen.
			reason = "could not resume its conversation, and " + reason
		}
		p.end(reason)
		p.noteExitCode(code)
	})
}

// end takes the program off the bridge and the bus at once, and ends its
// processes in the background. reason follows the panel's name in a sentence.
func (p *panel) end(reason string) {
	t, r := p.terminals, p.run
	t.parts.AgentStopped(p.id)
	if !r.isAlive() {
		return
	}
	r.stop()
	t.parts.Bridge.Revoke(p.id)
	if r.mailbox != nil {
		r.mailbox.Leave(reason)
	}
	r.tracker.Exit(reason)
	p.observe()
	t.workspace.Background.Go(func() {
		t.withdrawNote(r)
		if err := r.process.Close(); err != nil {
			slog.Warn("ending a terminal", "panel", p.id, "error", err)
		}
	})
}

func (p *panel) terminalEvent(r *run, event term.Event) {
	if input, ok := event.(term.InputEvent); ok {
		p.takeInput(r, input)
		return
	}
	workspace := p.terminals.workspace
	p.signal(r, func() {
		switch event := event.(type) {
		case term.StatusEvent:
			if event.ID == "" {
				p.report(event)
			} else if event.State == term.StateBlocked && r.tracker.Unready() && p.cli.IsAgent() {
				r.tracker.Silent(true) // Codex reports its start-up dialogs as subtasks.
			}
		case term.TitleEvent:
			if !r.reloading {
				r.driver.Title(r.tracker, event.Title)
			}
			if title := status.Headline(event.Title); !p.cli.IsAgent() && title != r.title {
				r.title = title
				p.changed()
			}
		case term.PromptEvent:
			p.takeMark(r, event)
		case term.BellEvent:
			workspace.View.SetUnread(p.id, true)
		case term.NotificationEvent:
			workspace.View.SetUnread(p.id, true)
			if text := strings.Trim(event.Title+": "+event.Body, ": "); text != "" {
				workspace.Attention.NotifySoon(p.id, attention.Notification{Title: p.entry.Name(), Body: workspace.Headline(text)})
			}
		case term.ClipboardEvent:
			workspace.Feed.Copy(event.Text)
		}
	})
}

// takeInput hears of the user's input to one of the panel's terminals.
func (p *panel) takeInput(r *run, input term.InputEvent) {
	keys := keystrokes(input)
	r.quitKeys.press(time.Now(), keys...)
	if r.mailbox != nil {
		if p.takeAgentKeys(r, input, keys) {
			input.Withhold()
			return
		}
		p.recordBeforePrompt(keys)
		before := r.mailbox.Draft()
		if r.mailbox.Keys(input.Queue, input.HeldSince, keys...) {
			input.Withhold()
		}
		if r.mailbox.Draft() != before {
			p.changed()
		}
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.takeTypedKeys(r, keys); p.typist.userTyped(keys) {
		p.checkout.ExpectEdits()
	}
	// A restored agent's pane shows its old terminal until it has been started again.
	if p.dormant || p.held != nil && !p.run.isAlive() {
		p.early.Take(keys...)
	} else if p.run.isAlive() && p.run.mailbox != nil {
		p.run.mailbox.TypeEarly(keys...)
	}
}

// signal runs give under the lock, unless r has ended, and publishes what it did to r's tracker.
func (p *panel) signal(r *run, give func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.isAlive() && p.run == r {
		give()
		p.observe()
	}
}

// observe publishes the tracker's state after it has been given a signal.
func (p *panel) observe() {
	r, before := p.run, p.state
	if state := r.tracker.State(); state.Turns > before.Turns && r.mailbox != nil && !p.announcesPrompts() {
		if prompt := r.mailbox.Prompt(); prompt != "" {
			r.tracker.Prompted(prompt)
		}
	}
	if r.mailbox != nil {
		p.terminals.parts.Turns.Observe(p.recorded(), r.tracker.State())
	}
	p.observeUsage(r)
	if p.state = r.tracker.State(); p.state == before {
		return
	}
	p.checkout.ExpectEdits()
	p.activity.follow(before, p.state)
	p.followQuiet()
	if r.mailbox != nil {
		r.stir()
		r.mailbox.Observe(p.state)
	}
	if (p.state.Status != before.Status || p.state.Finished != before.Finished) && !p.activity.isWaking(before, p.state) {
		p.activity.since = time.Now()
		p.entry.StatusChanged(p.state, p.cli.Title)
	}
	if p.state.Status != status.Waiting && p.state.Status != status.Working && before.Status != p.state.Status {
		p.approvals.withdrawAll()
	}
	p.changed()
}
