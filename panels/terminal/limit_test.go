package terminal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/panelstest"
)

// limited starts a Codex that meets its limit in its first turn, and then echoes what it is sent.
// Resumed, it passes through working, as the real one does while its servers connect.
func limited(w *panelstest.Workspace, reset time.Time) *api.Panel {
	w.Install("codex", fmt.Sprintf(`report() { printf '\033]7501;state=%%s\a' "$1"; }
event() { printf '{"timestamp":"%%s","type":"event_msg","payload":%%s}\n' "$(date -u +%%FT%%T.999Z)" "$1" >> "$day/rollout-2027-01-02T00-00-00-t.jsonl"; }
day=$HOME/.codex/sessions/2027/01/02; mkdir -p "$day"; stty raw -echo; printf '\033[?2004h'
if [ "$1" = resume ]; then report idle; report working; report idle; printf 'resumed '; exec cat; fi
event '{"role":"user","text":"a long task"}'
report working
event '{"type":"token_count","rate_limits":{"primary":{"used_percent":100,"resets_at":%d}}}'
event '{"type":"task_complete","error":{"codex_error_info":"usage_limit_exceeded"}}'
report error; exec cat`, reset.Unix()))
	id := w.Start(api.Spec{Kind: "codex", Prompt: "a long task"})
	return w.WaitPanel(id, "its limit", func(p *api.Panel) bool { return p.Usage.LimitReached })
}

func TestAnAgentGoesOnAtTheResetOnlyIfAsked(t *testing.T) {
	w, reset := panelstest.Open(t), time.Now().Add(-time.Minute)
	stopped := limited(w, reset)
	if stopped.Status != status.Error || stopped.Usage.ResetsAt.Unix() != reset.Unix() || !strings.HasPrefix(stopped.Reason, "Usage limit reached; resets at") || len(stopped.Queue) > 0 {
		t.Fatalf("it is %s (%s), with %+v", stopped.Status, stopped.Reason, stopped.Usage)
	}
	panelstest.Check(t, w.User.Terminals.GoOnAtReset(stopped.ID, true))
	w.WaitText(stopped.ID, "The usage limit has been reset")
	panelstest.Refused(t, w.User.Terminals.GoOnAtReset(stopped.ID, true), "not stopped by a usage limit")
}

func TestTheWishToGoOnOutlastsARestartAndAQuit(t *testing.T) {
	w, reset := panelstest.Open(t), time.Now().Add(time.Hour)
	id := limited(w, reset).ID
	panelstest.Check(t, w.User.Terminals.GoOnAtReset(id, true))
	wantWish := func(when string) {
		t.Helper()
		if usage := w.Panel(id).Usage; !usage.GoesOnAtReset || usage.ResetsAt.Unix() != reset.Unix() {
			t.Fatalf("%s it has %+v", when, usage)
		}
	}
	w.HandOver()
	w.Reopen()
	wantWish("after a restart")
	w.Reopen()
	wantWish("after a quit")
	panelstest.Must(w.Script.Terminals.Type(id, nil))(t) // It wakes the agent.
	w.WaitText(id, "resumed")
	wantWish("once it is resumed")

	w.Quit() // The reset passes meanwhile.
	file := filepath.Join(w.Folders.Data, "workspace.json")
	saved := regexp.MustCompile(`("goes_on_at": ?")\d+`).ReplaceAll(panelstest.Must(os.ReadFile(file))(t), []byte("${1}2001"))
	panelstest.Check(t, os.WriteFile(file, saved, 0o600))
	w.Reopen()
	w.WaitText(id, "The usage limit has been reset")
	if w.Panel(id).Usage.GoesOnAtReset {
		t.Error("it would be told again")
	}
}

func TestAPromptToAResumedAgentEndsTheWishToGoOn(t *testing.T) {
	w := panelstest.Open(t)
	id := limited(w, time.Now().Add(time.Hour)).ID
	panelstest.Check(t, w.User.Terminals.GoOnAtReset(id, true))
	w.Reopen()
	panelstest.Must(w.Script.Messages.Send(t.Context(), id, "do something else", false))(t)
	w.WaitPanel(id, "the wish to end", func(p *api.Panel) bool { return !p.Usage.GoesOnAtReset })
}
