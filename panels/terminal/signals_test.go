package terminal_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/panelstest"
)

func TestAnAgentGoesOnAtTheResetOnlyIfAsked(t *testing.T) {
	w := panelstest.Open(t)
	// This Codex meets its limit in its first turn, and then echoes what it is sent.
	reset := time.Now().Add(-time.Minute).Unix()
	w.Install("codex", fmt.Sprintf(`report() { printf '\033]7501;state=%%s\a' "$1"; }
event() { printf '{"timestamp":"%%s","type":"event_msg","payload":%%s}\n' "$(date -u +%%FT%%T.999Z)" "$1" >> "$day/rollout-2027-01-02T00-00-00-t.jsonl"; }
day=$HOME/.codex/sessions/2027/01/02; mkdir -p "$day"; stty raw -echo; printf '\033[?2004h'
event '{"role":"user","text":"a long task"}'
report working
event '{"type":"token_count","rate_limits":{"primary":{"used_percent":100,"resets_at":%d}}}'
event '{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}'
report error; exec cat`, reset))
	id := w.Start(api.Spec{Kind: "codex", Prompt: "a long task"})
	stopped := w.WaitPanel(id, "its limit", func(p *api.Panel) bool { return p.Usage.LimitReached })
	if stopped.Status != status.Error || stopped.Usage.ResetsAt.Unix() != reset || !strings.HasPrefix(stopped.Reason, "Usage limit reached; resets at") || len(stopped.Queue) > 0 {
		t.Fatalf("it is %s (%s), with %+v", stopped.Status, stopped.Reason, stopped.Usage)
	}
	panelstest.Check(t, w.User.Terminals.GoOnAtReset(id, true))
	w.WaitText(id, "The usage limit has been reset")
	panelstest.Refused(t, w.User.Terminals.GoOnAtReset(id, true), "not stopped by a usage limit")
}

func TestAnAgentThatSuspendsItselfGoesOn(t *testing.T) {
	w := panelstest.Open(t)
	w.Install("codex", `stty raw -echo; printf '\033[?2004h\033]7501;state=idle\a'; head -c 1 > /dev/null
printf '\033[?2004l'; kill -STOP $$; printf '\033[?2004hback again'; exec cat`)
	id := w.Start(api.Spec{Kind: "codex"})
	w.WaitStatus(id, status.Idle)
	panelstest.Must(w.Script.Terminals.Type(id, []byte("\x1a")))(t)
	w.WaitText(id, "back again")
}

func TestAProgramThatRefusesItsCommandLineIsStartedWithLess(t *testing.T) {
	w := panelstest.Open(t)
	w.Install("claude", `case "$*" in *--mcp-config*) until [ -e go ]; do sleep 0.05; done
echo "You cannot dynamically configure MCP servers when an enterprise MCP config is present"; exit 1;; esac
stty raw -echo; printf '\033[?2004h\033]7501;state=idle\a'; exec cat`)
	id := w.Start(api.Spec{Kind: "claude"})
	panelstest.Must(w.Script.Messages.Send(t.Context(), id, "sent before the refusal", false))(t)
	w.Command("touch", "go")
	w.WaitText(id, "sent before the refusal")
	if lacks := w.Panel(id).Lacks; len(lacks) != 1 || lacks[0].Ability != status.HasTools {
		t.Errorf("it lacks %v", lacks)
	}
}
