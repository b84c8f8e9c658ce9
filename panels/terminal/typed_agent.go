package terminal

import (
	"cmp"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/agents/transcript"
	"quay/panels/api"
	"quay/panels/feature"
)

// An agent that the user typed into a shell has no token and no hooks. Quay knows it by its command
// line, and its conversation by the prompts that are typed into it.

// leavePatience is how long such an agent may take to end when it is asked to.
const leavePatience = 10 * time.Second

// followTypedAgent is given a shell's foreground job at each look. It blocks.
func (p *panel) followTypedAgent(r *run, argv []string) {
	launcher := p.terminals.parts.Launcher
	cli, args, _ := launcher.Catalog().RunBy(argv)
	p.mu.Lock()
	// With no job yet, a restored shell's agent is still to be resumed.
	same := cli.Kind == r.typedAgent && (len(argv) == 0 || cli.Kind == p.typedAgent)
	p.mu.Unlock()
	if same {
		return
	}
	var store transcript.Store
	if cli.CanResume() {
		spec := api.Spec{Kind: cli.Kind, Dir: cmp.Or(r.shellFolder(), p.entry.Spec().Dir), Variables: p.entry.Spec().Variables}
		store = launcher.Transcripts(cli, launcher.Options(spec, p.entry.Project(), 0))
	}
	p.signal(r, func() {
		if cli.Kind == "" && r.typedAgent == "" && p.typist.state().Stage == api.TypedWaiting {
			return // The job is a start-up file's.
		}
		if cli.Kind == "" {
			r.tracker.LostSignals("") // One that was ended by a signal has not withdrawn its last report.
		}
		begun := cli.Kind != p.typedAgent
		if begun {
			r.tracker.LeftSession()
			r.conversation, p.talked = conversation{}, false
		}
		r.typedAgent, p.typedAgent, r.conversation.Store, r.typedLine = cli.Kind, cli.Kind, store, ""
		if begun && len(args) > 0 { // One of them may be a prompt.
			p.submitted(transcript.Prompt{At: time.Now().Add(-jobStep), Screen: strings.Join(args, " ")})
		}
		p.changed()
	})
}

// takeTypedKeys notes the prompts that the user gives the agent. It needs the lock.
func (p *panel) takeTypedKeys(r *run, keys []bus.Keystroke) {
	if r.typedAgent == "" || p.run != r {
		return
	}
	for _, key := range keys {
		if key.Effect == bus.Submit {
			p.submitted(transcript.Prompt{At: time.Now(), Text: r.typedLine, Screen: strings.Join(r.terminal.Screen(), "")})
			r.typedLine = ""
		} else if len(r.typedLine) < maxTypedBytes {
			r.typedLine += key.Text
		}
	}
}

// typedCLI is the zero CLI unless the shell has an agent, or is to resume one. It needs the lock.
func (p *panel) typedCLI() (cli agents.CLI) {
	if p.typedAgent != "" {
		cli, _ = p.terminals.parts.Launcher.Catalog().Lookup(p.typedAgent) // It may have left the settings.
	}
	return cli
}

func (p *panel) describeTypedAgent(view *api.Panel) {
	if cli := p.typedCLI(); cli.Kind != "" && (p.dormant || p.run.isAlive() && p.run.typedAgent != "") {
		view.KindTitle, view.TypedAgent, view.Running = cli.Title+" in a shell", cli.Kind, ""
	}
}

// resumeTypedAgent has a shell's new program go on with the agent that the last one had. It needs the lock.
func (p *panel) resumeTypedAgent(r *run, was status.State) {
	cli := p.typedCLI()
	line := cli.ResumeLine(was.SessionID)
	if was.SessionID == "" || !cli.CanResume() || checkTypable(line) != nil {
		p.typedAgent = ""
		return
	}
	if err := cli.GuardConversation(p.transcript.path); err != nil {
		slog.Warn("a conversation is resumed unguarded", "panel", p.id, "error", err)
	}
	r.tracker.Recognised(was.SessionID, "")
	p.typist.run(r, line)
}

// ReopenAsAgent implements api.Terminals.
func (t *Terminals) ReopenAsAgent(id string) error {
	p, err := t.find(id)
	if err != nil {
		return err
	}
	t.finder.look()
	p.mu.Lock()
	cli, state, r, file := p.typedCLI(), p.state, p.run, p.transcript.of(p.state)
	running := r.isAlive() && r.typedAgent != ""
	p.mu.Unlock()
	switch name := p.entry.Name(); {
	case !running:
		return fmt.Errorf("No agent is running in %s.", name)
	case state.Status == status.Working || state.Status == status.Waiting:
		return fmt.Errorf("The agent in %s is in the middle of a turn. Let it finish first.", name)
	case state.SessionID == "" || !cli.CanResume():
		return fmt.Errorf("Quay does not know which conversation %s is in. It learns that from a prompt, if it can resume %s.", name, cli.Title)
	}
	spec := t.workspace.SpecBeside(p.id)
	spec.Kind, spec.Dir, spec.Variables, spec.Focus = cli.Kind, cmp.Or(r.shellFolder(), spec.Dir), p.entry.Spec().Variables, true
	if _, err := t.parts.Launcher.FindCLI(spec, p.entry.Project()); err != nil {
		return err
	}
	if cli.HeldByServer { // It would open only for reading, so the agent goes on from a copy.
		if _, err := t.workspace.Start(feature.Request{Spec: spec, Fork: p.id}); err != nil {
			return err
		}
		r.process.EndJob(leavePatience) // If it stays, it does no harm.
		p.lookAtJob(r)
		return nil
	}
	// Two programs must not write to one conversation.
	if !r.process.EndJob(leavePatience) {
		return fmt.Errorf("The agent in %s did not end when it was asked to, so it was not reopened.", p.entry.Name())
	}
	p.lookAtJob(r)
	if err := cli.GuardConversation(file); err != nil {
		slog.Warn("a conversation is resumed unguarded", "panel", p.id, "error", err)
	}
	if _, err := t.workspace.Start(feature.Request{Spec: spec, Resume: state.SessionID}); err != nil {
		return fmt.Errorf("%w To go on in the shell, run: %s", err, cli.ResumeLine(state.SessionID))
	}
	return nil
}
