package terminal_test

import (
	"testing"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/panelstest"
)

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

func TestAnAntigravityThatReportsNothingStillGetsMessages(t *testing.T) {
	w := panelstest.Open(t)
	w.Install("agy", `stty raw -echo; printf '\033[?2004hAsk anything\r\n> '; exec cat`)
	id := w.Start(api.Spec{Kind: "antigravity"})
	w.WaitStatus(id, status.Unknown)
	panelstest.Must(w.Script.Messages.Send(t.Context(), id, "are you there?", false))(t)
	w.WaitText(id, "are you there?")
}
