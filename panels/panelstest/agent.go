package panelstest

import (
	"encoding/json"
	"strings"

	"quay/agents/claude"
	"quay/agents/status"
	"quay/cmd/quay/e2e/rig/peer"
	"quay/panels/api"
)

// Agent is a fake Claude Code in a real terminal. It begins a turn at each prompt, and works until
// the test has it Answer, Fail, Ask or Exit. Its process's Args, Env, Dir and PID are fields.
type Agent struct {
	// ID is its panel's.
	ID string
	*fake
	w *Workspace
}

// Args are the arguments of a tool.
type Args map[string]any

// Result is what a tool told the model, from a call through Peer.
type Result = peer.Result

// The bridge's MCP servers, for a session through Peer.
const (
	BusServer     = peer.Bus
	PanelsServer  = peer.Panels
	BrowserServer = peer.Browser
)

// Agent starts one in the first project, and returns once it is idle.
func (w *Workspace) Agent(name string) *Agent {
	w.t.Helper()
	return w.AgentWith(api.Spec{Name: name})
}

// AgentWith starts one from a spec, whose Kind and Dir may be left out. With a Prompt it is working.
func (w *Workspace) AgentWith(spec api.Spec) *Agent {
	w.t.Helper()
	spec.Kind = claude.Kind
	return w.AgentIn(w.Start(spec))
}

// AgentIn waits for the one that Quay starts in a panel: for an order, say, or after a relaunch or a Reopen.
func (w *Workspace) AgentIn(reference string) *Agent {
	w.t.Helper()
	a := &Agent{w: w}
	a.ID = w.WaitPanel(reference, "a ready agent", func(p *api.Panel) bool {
		a.fake = w.fakes.of(p.ID)
		return a.fake != nil && a.PID == p.PID && p.Status != status.Starting
	}).ID
	// A hook can overtake the terminal. Without this, the report of the start could end the first turn.
	replies := a.statusReplies.Load()
	a.Print("\x1b[5n")
	w.Wait("the terminal to have read the agent's start", func() bool { return a.statusReplies.Load() > replies })
	return a
}

// Panel is how the agent's panel stands.
func (a *Agent) Panel() *api.Panel {
	a.w.t.Helper()
	return a.w.Panel(a.ID)
}

// Role is what the agent's token stands for, without the bridge in between.
func (a *Agent) Role() api.Agent { return a.w.Core.Agent(a.ID) }

// Peer is the agent's connection to the bridge, for MCP sessions, hooks and calls from other goroutines.
func (a *Agent) Peer() *peer.Peer { return a.peer }

// Prompt waits for the next prompt that is submitted to the agent, which is then working on it.
func (a *Agent) Prompt() string {
	a.w.t.Helper()
	a.w.Wait("a prompt to "+a.ID, func() bool { return len(a.Prompts()) > a.taken })
	a.w.WaitStatus(a.ID, status.Working)
	a.taken++
	return a.Prompts()[a.taken-1]
}

// Begin types a prompt as the user does, and returns once the agent is working on it.
func (a *Agent) Begin(prompt string) {
	a.w.t.Helper()
	a.taken = len(a.Prompts())
	_, err := a.w.Script.Terminals.Type(a.ID, []byte(prompt+"\r"))
	Check(a.w.t, err)
	a.Prompt()
}

// Answer ends the turn, and returns once Quay has seen that.
func (a *Agent) Answer(text string) {
	a.w.t.Helper()
	turn := a.Panel().Turns
	a.finish(text)
	a.w.WaitPanel(a.ID, "the turn's end", func(p *api.Panel) bool { return p.Status == status.Idle || p.Turns > turn })
}

// PostTurn posts the hooks of a whole turn, and reports nothing of it.
func (a *Agent) PostTurn(prompt, answer string) {
	a.hook(peer.Hook{Event: "UserPromptSubmit", Prompt: prompt})
	a.hook(peer.Hook{Event: "Stop", LastMessage: answer})
}

// Fail ends the turn with an error.
func (a *Agent) Fail(reason string) {
	a.w.t.Helper()
	a.Report("error", reason)
	a.w.WaitStatus(a.ID, status.Error)
}

// Block stops at a question that only the terminal can answer. Report("working", "") goes on.
func (a *Agent) Block(question string) {
	a.w.t.Helper()
	a.Report("blocked:kind=question", question)
	a.w.WaitStatus(a.ID, status.Waiting)
}

// Ask asks permission to run a command, and returns once the user can answer. The channel
// gets what the CLI is told: "allow", "deny", or "" if the request was withdrawn.
func (a *Agent) Ask(command string) (api.Approval, <-chan string) {
	a.w.t.Helper()
	input, decided := Must(json.Marshal(Args{"command": command}))(a.w.t), make(chan string, 1)
	open := len(a.Panel().Approvals)
	a.Report("blocked:kind=permission", "")
	go func() {
		decision := a.hook(peer.Hook{Event: "PermissionRequest", ToolName: "Bash", ToolInput: input})
		if decision != "" {
			a.Report("working", "")
		}
		decided <- decision
	}()
	p := a.w.WaitPanel(a.ID, "an approval", func(p *api.Panel) bool { return len(p.Approvals) > open && p.Status == status.Waiting })
	return p.Approvals[open], decided
}

// Exit ends the agent's process.
func (a *Agent) Exit(code int) {
	a.w.t.Helper()
	a.tell(instruction{Exit: &code})
	a.w.WaitStatus(a.ID, status.Exited)
}

// Call calls an MCP tool through the bridge, and returns its text. A refusal fails the test.
func (a *Agent) Call(tool string, args Args) string {
	a.w.t.Helper()
	result := Must(a.peer.Call(a.alive, tool, args))(a.w.t)
	if result.IsError {
		a.w.t.Fatalf("%s was refused: %s", tool, result.Text)
	}
	return result.Text
}

// Refused calls a tool, and fails the test unless it refuses and says why.
func (a *Agent) Refused(tool string, args Args, why string) {
	a.w.t.Helper()
	if result := Must(a.peer.Call(a.alive, tool, args))(a.w.t); !result.IsError || !strings.Contains(result.Text, why) {
		a.w.t.Fatalf("%s gave %+v, and should refuse with %q", tool, result, why)
	}
}
