package terminal

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/google/uuid"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/folder"
	"quay/term"
	"quay/term/pty"
)

// wakePause staggers the starts of restored panels.
const wakePause = 150 * time.Millisecond

var errNoConversation = errors.New("Its conversation cannot be resumed:")

// start runs a program in the panel, under the text of the terminal that it had before, if any, and
// a preface. adopted is called under the lock, just before the program becomes the panel's.
func (p *panel) start(options agents.Options, previous *term.Terminal, preface string, adopted func(*run)) error {
	t := p.terminals
	r, err := p.launch(options, previous, preface)
	if err != nil {
		t.parts.Bridge.Revoke(p.id)
		return err
	}
	late := false
	p.update(func() {
		if late = p.closed || t.quitting.Load(); !late {
			adopted(r)
			p.begin(r)
		}
	})
	if late {
		t.parts.Bridge.Revoke(p.id)
		return errors.Join(errors.New("The panel was closed while it started."), r.process.Close())
	}
	if r.command.Notice != "" {
		t.workspace.Feed.Notice(r.command.Notice)
	}
	if r.command.UnsentPrompt != "" {
		if _, err := t.parts.Bus.Send(context.Background(), bus.User, p.id, r.command.UnsentPrompt, false); err != nil {
			t.workspace.Feed.Notice("The launch prompt was not sent. " + err.Error())
		}
	}
	return nil
}

func (p *panel) launch(options agents.Options, previous *term.Terminal, preface string) (r *run, err error) {
	parts := p.terminals.parts
	r = p.newRun()
	if p.cli.IsAgent() {
		r.link = parts.Bridge.Grant(p.id)
	}
	if p.cli.RunsServer {
		r.link.ServerPassword = rand.Text()
		if r.link.ServerPort, err = freePort(); err != nil {
			return nil, err
		}
	}
	p.recordBeforeLaunch(r, options)
	options.NewSession = uuid.NewString()
	command, err := parts.Launcher.Command(p.cli, options, r.link)
	if err != nil {
		return nil, err
	}
	r.command, r.options, r.started = command, options, time.Now()
	r.tracker.Approvals, r.skipsPermissions = command.Approvals, command.Approvals.Skipped()
	for _, lack := range command.Lacks {
		if r.tracker.Miss(lack); lack.Ability == status.ShowsStatus {
			r.tracker.LostSignals("")
		}
	}
	r.reloading = command.Loaded != nil
	r.conversation = conversation{Store: command.Transcripts, Chosen: command.Session}
	if previous != nil {
		r.carryText(previous, preface)
	}
	p.mu.Lock()
	first := p.note(r)
	p.mu.Unlock()
	columns, rows := r.terminal.Size()
	program := pty.Command{Path: command.Path, Args: command.Args, Env: command.Env, Dir: options.Dir, Tag: p.id}
	if r.process, err = parts.Keeper.Start(rand.Text(), program, columns, rows, first.encode()); err != nil {
		return nil, err
	}
	if p.cli.IsAgent() {
		parts.AgentStarted(r.process.Pid())
	}
	return r, nil
}

// carryText puts an earlier terminal's text, and then a preface, above what the program will write.
func (r *run) carryText(previous *term.Terminal, preface string) {
	text, columns, rows, _ := previous.Checkpoint()
	r.terminal.Resize(columns, rows)
	r.terminal.Restore(text)
	r.terminal.Retire()
	if r.reloading {
		r.terminal.Restore([]byte(strings.Repeat("\n", rows) + "\x1b[H")) // The old turns must not pass for new ones.
	}
	if preface != "" {
		r.terminal.Restore([]byte("\x1b[33m" + status.Headline(preface) + "\x1b[m\r\n"))
	}
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, fmt.Errorf("No loopback port is free: %w", err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// Relaunch implements api.Terminals.
func (t *Terminals) Relaunch(reference string, resume bool) error {
	p, err := t.find(reference)
	if err != nil {
		return err
	}
	return p.startAgain(func() (bool, error) {
		switch {
		case p.state.Status != status.Exited:
			return false, fmt.Errorf("%s is still running.", p.entry.Name())
		case resume && !p.canResume():
			return false, fmt.Errorf("%s has no conversation that Quay can resume. Relaunch it instead.", p.entry.Name())
		}
		return resume, nil
	})
}

// startAgain gives the panel a new program, unless decide, which is called under the lock, objects.
func (p *panel) startAgain(decide func() (resume bool, err error)) error {
	launcher := p.terminals.parts.Launcher
	p.starting.Lock()
	defer p.starting.Unlock()
	p.mu.Lock()
	resume, err := decide()
	was, previous, lastFolder, transcript, warning := p.state, p.run, p.folder, p.transcript.of(p.state), ""
	if p.dormant {
		warning = p.whyNotResumed()
	}
	spec := p.entry.Spec()
	// Who wrote a stored prompt is not known, so it is taken to be an agent.
	spec.Prompt, spec.Relayed = p.prompt, spec.Relayed || p.prompt != "" && p.held == nil
	options := launcher.Options(spec, p.entry.Project(), p.checkout.Port)
	if options.Moved = len(p.former) > 0; resume && was.SessionID == p.leftBehind {
		options.LeftBehind = transcript
	} else if p.fork != "" {
		options.Resume, options.Fork, options.Moved = p.fork, true, true
	}
	p.mu.Unlock()
	if err != nil {
		return err
	}
	if resume {
		// Some CLIs would begin a new conversation without a word.
		if transcript != "" && folder.IsGone(transcript) {
			return fmt.Errorf("%w %s is gone. Relaunch it to begin a new one.", errNoConversation, transcript)
		}
		if err := p.cli.GuardConversation(transcript); err != nil {
			slog.Warn("a conversation is resumed unguarded", "panel", p.id, "error", err)
		}
		options.Resume = was.SessionID
	}
	if _, err := launcher.Catalog().Lookup(p.cli.Kind); err != nil {
		return err
	}
	if p.cli.IsAgent() {
		if lastFolder = worktreeEntered(options.Dir, lastFolder); !resume {
			lastFolder = ""
		}
		options.InOwnWorktree = lastFolder != ""
	}
	if _, err := folder.Existing(cmp.Or(lastFolder, options.Dir)); err == nil {
		options.Dir = cmp.Or(lastFolder, options.Dir)
	} else if _, err := folder.Existing(options.Dir); err != nil {
		return err
	}
	previous.over.Wait()
	return p.start(options, previous.terminal, warning, func(r *run) {
		if p.dormant && p.isShell() {
			p.resumeTypedAgent(r, was)
		} else {
			p.typedAgent = ""
		}
		r.forgot, p.prompt, p.fork = p.talked && !resume, "", ""
		p.dormant, p.failedToWake, p.cutOff, p.talked, p.resumeWarning = false, false, false, resume, warning
		if resume {
			r.tracker.Resumed(was.SessionID, was.Task)
		}
	})
}

// whyNotResumed says why the agent, which is about to start again, will not remember its conversation.
// It is "" if it will, or had none.
func (p *panel) whyNotResumed() string {
	const afresh = "This is a new conversation. "
	switch {
	case !p.talked || p.canResume() || p.isShell() && p.state.SessionID != "":
		return ""
	case p.isShell():
		return "Quay found no record of the conversation of the agent in this shell, so it was not resumed."
	case p.isStranded():
		return afresh + p.cli.Title + " cannot carry one on in another folder, and its project has moved."
	case !p.cli.CanResume():
		return afresh + "Quay cannot resume " + p.cli.Title + "'s."
	}
	return afresh + "Quay found no record of the last one in " + p.cli.Title + ", so it could not be resumed."
}

// DismissResumeWarning implements api.Terminals.
func (t *Terminals) DismissResumeWarning(id string) {
	if p := t.panel(id); p != nil {
		p.update(func() { p.resumeWarning = "" })
	}
}

// StartIfDormant starts an agent in its own conversation, or a shell in its folder, and reports
// whether the panel was dormant. It blocks. If that fails, the panel has exited and the user is told why.
// For a panel that waits for its worktree's set-up, it waits too.
func (t *Terminals) StartIfDormant(id string) bool {
	if p := t.panel(id); p != nil && p.awaitHeld() {
		return true
	}
	return t.wake(id)
}

func (t *Terminals) wake(id string) bool {
	p := t.panel(id)
	if p == nil {
		return false
	}
	p.mu.Lock()
	dormant := p.dormant
	p.mu.Unlock()
	if !dormant {
		return false
	}
	err := p.startAgain(func() (bool, error) {
		if !p.dormant {
			return false, errors.New("it has just been started")
		}
		return p.canResume(), nil
	})
	p.update(func() {
		if err == nil || !p.dormant || p.closed || t.quitting.Load() {
			return
		}
		p.dormant, p.failedToWake, p.cutOff, p.state.Status = false, true, true, status.Exited
		p.state.Reason = "could not be started again (" + strings.TrimSuffix(status.Headline(err.Error()), ".") + ")"
		if errors.Is(err, errNoConversation) {
			p.state.Reason = "could not resume its conversation, whose file is gone"
		}
		t.workspace.Feed.Notice(p.entry.Name() + " could not be started again. " + err.Error())
	})
	return true
}

// startOneShown starts one dormant panel that has a pane in the window.
func (t *Terminals) startOneShown() {
	for _, id := range t.workspace.View.OnScreen() {
		if t.quitting.Load() || t.wake(id) {
			return
		}
	}
}
