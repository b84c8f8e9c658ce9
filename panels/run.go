package panels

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
	"quay/assets"
	"quay/term"
	"quay/term/keeper"
	"quay/term/pty"
)

// A terminal has this size until a pane gives it one.
const defaultColumns, defaultRows = 120, 40

// run is one life of a terminal panel's program.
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
	// noted is what the keeper has. It is guarded by the lock of the notes.
	noted runNote
	// alive ends with the program.
	alive context.Context
	stop  context.CancelFunc
	// mailbox is set before the terminal has output, and is nil off the bus.
	mailbox *bus.Mailbox
	// lastOutput is in Unix nanoseconds.
	lastOutput atomic.Int64
	// seeking is set while the conversation has unplaced prompts.
	seeking  atomic.Bool
	quitKeys quitKeys

	// The rest is guarded by the workspace's lock.
	tracker          *status.Tracker
	title            string
	skipsPermissions bool
	// report is the state in the latest OSC 7501 report.
	report       term.State
	thread       thread
	conversation conversation
	// reloading is set while a resumed agent has yet to show its conversation.
	reloading bool
	// forgot is set if the program did not resume the conversation that the one before it had.
	forgot bool
	// movedTo is the folder that the agent last said it was in.
	movedTo string
	// prompted is set once this program has been given a prompt.
	prompted bool
}

func (w *Workspace) terminalOptions() term.Options {
	current := w.config.Settings.Current()
	colors := assets.ThemeNamed(current.Theme).Terminal
	return term.Options{
		Cols: defaultColumns, Rows: defaultRows, HistoryLines: current.HistoryLines, Version: w.config.Version,
		Palette: term.Palette{Foreground: colors.Foreground, Background: colors.Background, Cursor: colors.Cursor, ANSI: colors.ANSI},
	}
}

func (w *Workspace) newRun(p *panel) *run {
	r := &run{started: time.Now()}
	r.alive, r.stop = context.WithCancel(context.Background())
	r.tracker = status.NewTracker(p.cli.Signals&^agents.AnswerInOSC7501 != 0)
	terminal := w.terminalOptions()
	terminal.OnEvent = func(event term.Event) { w.terminalEvent(p, r, event) }
	r.terminal = term.New(terminal)
	return r
}

// begin connects a started program to its panel.
func (w *Workspace) begin(p *panel, r *run) {
	p.run = r
	if r.options.Prompt != "" {
		r.tracker.Prompted(r.options.Prompt)
	}
	if p.cli.IsAgent() {
		w.beginAgent(p, r)
	}
	w.followCheckout(p, r)
	w.observe(p)
	if r.options.Prompt != "" && r.command.UnsentPrompt == "" && p.cli.IsAgent() {
		w.submitted(p, transcript.Prompt{At: r.started, Text: r.options.Prompt})
	}
	r.over.Add(1)
	w.ending.Go(func() { w.pump(p, r) })
}

// pump feeds the terminal until the program ends.
func (w *Workspace) pump(p *panel, r *run) {
	defer r.over.Done()
	checkpoints := &checkpointer{file: p.checkpoint, terminal: r.terminal, program: r.process, base: r.process.Seen(), failed: w.storageFailed, wrote: func() {}}
	if !p.cli.IsAgent() {
		checkpoints.wrote = w.changed // A shell may have moved to another folder.
	}
	defer checkpoints.finish()
	defer r.terminal.Watch(func() {
		checkpoints.changed()
		if r.mailbox != nil {
			r.lastOutput.Store(time.Now().UnixNano())
			r.mailbox.ScreenChanged()
		}
		if r.seeking.Load() {
			w.seeker.nudge()
		}
	})()
	reason, code := "", 0
	if err := r.terminal.Run(r.process); err != nil {
		slog.Error("a terminal failed", "panel", p.id, "error", err)
		reason = "was stopped because its terminal failed"
	} else if code = r.process.Wait(); code == pty.UnknownExit {
		reason = "exited with an unknown status"
	} else if code != 0 {
		reason = fmt.Sprintf("exited with status %d", code)
	} else {
		reason = "exited"
	}
	w.update(func() {
		if p.run == r && p.isRunning() {
			p.noteExit(code, w.signalled)
			if w.takeSubmissions(p); r.options.Resume != "" && code != 0 && !p.cutOff && !r.prompted && time.Since(r.started) < 2*startLimit {
				// The CLI's own words on why are on its screen.
				reason = "could not resume its conversation, and " + reason
			}
			w.end(p, reason)
		}
	})
}

// end takes the panel's program off the bridge and the bus at once, and ends
// its processes in the background. reason follows the panel's name in a sentence.
func (w *Workspace) end(p *panel, reason string) {
	w.endBrowsing(p)
	r := p.run
	if r == nil || r.alive.Err() != nil {
		return
	}
	r.stop()
	w.config.Bridge.Revoke(p.id)
	if r.mailbox != nil {
		r.mailbox.Leave(reason)
	}
	r.tracker.Exit(reason)
	w.observe(p)
	w.ending.Go(func() {
		w.withdrawNote(r)
		if err := r.process.Close(); err != nil {
			slog.Warn("ending a terminal", "panel", p.id, "error", err)
		}
	})
}

func (w *Workspace) terminalEvent(p *panel, r *run, event term.Event) {
	if input, ok := event.(term.InputEvent); ok {
		r.quitKeys.press(time.Now(), keystrokes(input)...)
		w.takeInput(p, r, input)
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if r.alive.Err() != nil {
		return
	}
	switch event := event.(type) {
	case term.StatusEvent:
		if event.ID == "" {
			w.report(p, event)
		}
	case term.TitleEvent:
		if p.cli.Signals.Has(agents.GeminiTitle) && !r.reloading {
			r.tracker.GeminiTitle(event.Title)
			w.observe(p)
		} else if title := status.Headline(event.Title); !p.cli.IsAgent() && title != r.title {
			r.title = title
			w.changed()
		}
	case term.BellEvent:
		w.rang(p, "")
	case term.NotificationEvent:
		w.rang(p, strings.Trim(event.Title+": "+event.Body, ": "))
	case term.ClipboardEvent:
		w.serial++
		w.clipboard = Notice{w.serial, event.Text}
		w.changed()
	}
}

// observe publishes the tracker's state after it has been given a signal.
func (w *Workspace) observe(p *panel) {
	r, before := p.run, p.state
	if state := r.tracker.State(); state.Turns > before.Turns && r.mailbox != nil && !p.cli.Signals.Has(agents.ClaudeHooks) {
		// Only Claude Code says what it was asked as the turn starts.
		if prompt := r.mailbox.Prompt(); prompt != "" {
			r.tracker.Prompted(prompt)
		}
	}
	if p.state = r.tracker.State(); p.state == before {
		return
	}
	p.edits.expect()
	if r.mailbox != nil {
		r.mailbox.Observe(p.state)
	}
	if p.state.Status != before.Status || p.state.Finished != before.Finished {
		w.statusChanged(p)
	}
	if p.state.Status != status.Waiting && p.state.Status != status.Working && before.Status != p.state.Status {
		w.withdrawApprovals(p, func(*approval) bool { return true })
	}
	w.changed()
}
