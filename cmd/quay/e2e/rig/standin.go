package rig

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"quay/cmd/quay/e2e/rig/peer"
)

// commandOf names the CLIs whose command is not their kind.
var commandOf = map[string]string{"antigravity": "agy", "grok": "agent", "kiro": "kiro-cli"}

func (h *Home) journals() string { return filepath.Join(h.Root, "journals") }

// InstallStandIn puts the stand-in on PATH as the CLI of a kind.
func (h *Home) InstallStandIn(kind string) error {
	binary, err := standInBinary()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(h.journals(), 0o700); err != nil {
		return err
	}
	// The stand-in asks before it runs a command, which OpenCode does only if its settings say so.
	if kind == "opencode" {
		if err := h.Write(".config/opencode/config.json", `{"permission":{"bash":"ask"}}`); err != nil {
			return err
		}
	}
	env := []string{"STANDIN_KIND=" + kind, "STANDIN_MODEL=" + h.modelURL + "/" + kind, "STANDIN_JOURNALS=" + h.journals()}
	return h.installCommand(cmp.Or(commandOf[kind], kind), env, binary)
}

// StandIns puts the stand-in on PATH as the CLIs of these kinds. As claude it reports through
// OSC 7501 and hooks, as codex through OSC 7501 and notify, as antigravity through OSC 7501,
// and as any other not at all.
func (q *Quay) StandIns(kinds ...string) *Quay {
	q.t.Helper()
	for _, kind := range kinds {
		q.check(q.InstallStandIn(kind))
	}
	return q
}

// MoveStandInsHome makes the stand-ins that are installed need nothing outside Root.
func (q *Quay) MoveStandInsHome() {
	q.t.Helper()
	binary, err := standInBinary()
	q.check(err)
	q.Exec("cp", binary, q.Root)
	q.Exec("sh", "-c", `sed -i "s|$0|$1/standin|" "$2"/*`, binary, q.Root, q.Bin)
}

// An Agent is a panel that runs the stand-in. A test can act in its name.
type Agent struct {
	*Panel
	// Peer is a connection to the bridge with the agent's token.
	Peer *peer.Peer
}

// Agent opens a panel of a kind that StandIns installed, and waits for its input box.
func (q *Quay) Agent(kind, name string, flags ...string) *Agent {
	q.t.Helper()
	return q.Open(kind, name, flags...).WaitText("Stand-in for").Agent()
}

// Agent waits until the stand-in has started in this panel.
func (p *Panel) Agent() *Agent {
	p.q.t.Helper()
	a := &Agent{Panel: p}
	p.q.Wait("the stand-in to start in "+p.ID, func() bool { return len(a.Journal().Launches) > 0 })
	env := a.Launch().Env
	a.Peer = peer.New(func(name string) string { return env[name] })
	p.q.t.Cleanup(a.Peer.Close)
	return a
}

// A Journal is all that has reached a panel's stand-ins.
type Journal struct {
	Launches []peer.Launch
	// Input is every byte from the terminal.
	Input string
	// Submitted are the prompts, and Accepted the dialogs that were answered with yes.
	Submitted, Accepted []string
}

// Journal reads the agent's journal as it stands.
func (a *Agent) Journal() (journal Journal) {
	data, _ := os.ReadFile(filepath.Join(a.q.journals(), a.ID)) // absent until it starts
	var input []byte
	for line := range bytes.Lines(data) {
		var entry peer.Entry
		switch {
		case json.Unmarshal(line, &entry) != nil: // still being written
		case entry.Launch != nil:
			journal.Launches = append(journal.Launches, *entry.Launch)
		case entry.Submitted != "":
			journal.Submitted = append(journal.Submitted, entry.Submitted)
		case entry.Accepted != "":
			journal.Accepted = append(journal.Accepted, entry.Accepted)
		default:
			input = append(input, entry.Input...)
		}
	}
	journal.Input = string(input)
	return journal
}

// Launch is how the agent was last started.
func (a *Agent) Launch() peer.Launch {
	launches := a.Journal().Launches
	return launches[len(launches)-1]
}

// WaitSubmitted waits until n prompts have been submitted, and returns all that have.
func (a *Agent) WaitSubmitted(n int) (prompts []string) {
	a.q.t.Helper()
	a.q.Wait(fmt.Sprintf("prompt %d to reach %s", n, a.ID), func() bool {
		prompts = a.Journal().Submitted
		return len(prompts) >= n
	})
	return prompts
}

// Call calls any of Quay's tools as this agent, outside any turn.
func (a *Agent) Call(tool string, args any) peer.Result {
	a.q.t.Helper()
	result, err := a.Peer.Call(a.q.t.Context(), tool, args)
	a.q.check(err)
	return result
}

// Hook posts a Claude Code hook as this agent.
func (a *Agent) Hook(hook peer.Hook) {
	a.q.t.Helper()
	hook.SessionID = cmp.Or(hook.SessionID, a.Launch().SessionID)
	_, err := a.Peer.Post(a.q.t.Context(), hook)
	a.q.check(err)
}

// Print writes to the agent's terminal as its own output.
func (a *Agent) Print(text string) {
	a.q.t.Helper()
	a.q.check(os.WriteFile(fmt.Sprintf("/proc/%d/fd/1", a.Launch().PID), []byte(text), 0))
}
