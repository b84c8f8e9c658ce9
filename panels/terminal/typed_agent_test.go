package terminal_test

import (
	"testing"

	"quay/agents"
	"quay/panels/api"
	"quay/panels/panelstest"
)

// recordingClaude keeps each prompt in a file, as Claude Code does.
const recordingClaude = `echo "started with [$*] token [${QUAY_A2A_TOKEN:+yes}]"
mkdir -p ~/.claude/projects/p
while read -r prompt; do
	printf '{"type":"user","timestamp":"%s","message":{"role":"user","content":"%s"}}\n' "$(date -u +%FT%T.%3NZ)" "$prompt" >> ~/.claude/projects/p/talk-1.jsonl
done`

func TestAnAgentTypedIntoAShellIsShownResumedAndReopened(t *testing.T) {
	w := panelstest.Open(t)
	w.Install("claude", recordingClaude)
	id := w.Start(api.Spec{Kind: agents.Shell, Dir: w.Project})
	enter := func(line string) { panelstest.Must(w.Script.Terminals.Type(id, []byte(line+"\r")))(t) }
	shown := func(p *api.Panel) bool { return p.TypedAgent == "claude" && !p.Dormant }
	panelstest.Refused(t, w.User.Terminals.ReopenAsAgent(id), "No agent is running")
	enter("claude")
	w.WaitPanel(id, "the agent", shown)
	enter("count the files")
	w.WaitPanel(id, "its conversation", func(p *api.Panel) bool { return p.SessionID == "talk-1" })

	w.Reopen()
	panelstest.Must(w.Script.Terminals.Type(id, nil))(t) // It wakes the shell.
	w.WaitText(id, "started with [--resume talk-1] token []")
	w.WaitPanel(id, "the resumed agent", shown)

	panelstest.Check(t, w.User.Terminals.ReopenAsAgent(id))
	w.WaitPanel(id, "a plain shell", func(p *api.Panel) bool { return p.TypedAgent == "" && p.SessionID == "" })
	if p := w.Panel("claude"); p.Level != agents.FullPeer || p.SessionID != "talk-1" {
		t.Errorf("the new panel is a %v in %q", p.Level, p.SessionID)
	}
}
