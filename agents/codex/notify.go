package codex

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"quay/agents"
	"quay/agents/status"
)

// notice is what Codex hands its notify program after a turn.
type notice struct {
	Type     string `json:"type"`
	ThreadID string `json:"thread-id"`
	// Client is empty when the turn was a subagent's, and "codex_exec" when it was that of a `codex exec`.
	Client string `json:"client"`
	// Prompts holds every prompt of the thread so far.
	Prompts     []string `json:"input-messages"`
	LastMessage string   `json:"last-assistant-message"`
}

func (n notice) endsTerminalTurn() bool {
	return n.Type == "agent-turn-complete" && n.Client != "" && n.Client != "codex_exec"
}

// isErrand recognises a thread that Codex runs for itself, as it does to name a conversation. It has
// one prompt, which quotes the user's, and no file. That shows once the user's own thread has a file.
func (n notice) isErrand(session string, isStored func(thread string) bool) bool {
	if n.ThreadID == session || len(n.Prompts) != 1 || !strings.Contains(n.Prompts[0], "\n") || isStored(n.ThreadID) {
		return false
	}
	return strings.Contains(n.Prompts[0], "\nUser prompt:\n") || session != "" && isStored(session)
}

func (n notice) track(t *status.Tracker) {
	if len(n.Prompts) > 0 {
		t.CorrectSession(n.ThreadID, n.Prompts[0])
	}
	t.EnterSession(n.ThreadID)
	for _, prompt := range n.Prompts {
		t.Prompted(prompt)
	}
	t.Answered(status.Answer{Prompts: n.Prompts, Text: n.LastMessage})
}

// ownNotifyVariable holds the user's own notify program, which Quay's replaces, as a JSON list.
const ownNotifyVariable = "QUAY_CODEX_NOTIFY"

func keepOwnNotify(l *agents.Launch) {
	l.Env.Unset(ownNotifyVariable)
	if own := readConfig(l, false).Notify; l.Link.Connected() && len(own) > 0 && !slices.Contains(own, notifyVerb) {
		l.Env.Set(ownNotifyVariable, agents.CompactJSON(own))
	}
}

func runOwnNotify(payload []byte, _ io.Writer) error {
	var own []string
	if _ = json.Unmarshal([]byte(os.Getenv(ownNotifyVariable)), &own); len(own) == 0 { // It is unset if the user has none.
		return nil
	}
	return exec.Command(own[0], append(own[1:], string(payload))...).Run()
}
