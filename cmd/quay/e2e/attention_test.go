package e2e

import (
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

const blockedReport = "\x1b]7501;state=blocked:kind=permission\x07"

func TestOneKeyGoesToWhoeverHasWaitedLongest(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Window()
	q.Agent("claude", "calm")
	later, sooner := q.Agent("claude", "later"), q.Agent("claude", "sooner")
	for _, a := range []*rig.Agent{sooner, later} {
		a.WaitStatus("idle")
		a.Print(blockedReport)
		a.WaitStatus("waiting")
	}
	rig.WaitFocused(q, w, "calm")
	for _, name := range []string{"sooner", "later", "sooner"} {
		w.Key("ctrl+shift+j")
		rig.WaitFocused(q, w, name)
	}
}

func TestAPausedChainGoesOnFromItsBar(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("claude")
	w := q.Window()
	even, _ := q.Agent("claude", "even"), q.Agent("claude", "odd")
	q.Model.OnFunc("volley", func(r model.Request) model.Step {
		if len(r.Results) > 0 || turnsAbout(q, "volley") > 21 {
			return model.Say(model.Ack)
		}
		return model.Call("quay_send_message", model.Message{Target: map[bool]string{true: "odd", false: "even"}[r.Terminal == even.ID], Message: "volley"})
	})
	rig.Post(even, "odd", "volley")
	q.WaitRequest("about a paused chain", func(r model.Request) bool { return strings.Contains(r.LastResult(), "the user must allow it") })
	w.Key("ctrl+shift+j")
	rig.WaitFocused(q, w, "odd")
	rig.WaitColour(w, "the bar", rig.DarkUI.WarningBorder, true)
	w.Screenshot("paused-chain")
	w.Key("ctrl+shift+y")
	q.Wait("the chain to go on", func() bool { return turnsAbout(q, "volley") == 22 })
}

func TestTheAnswerOnClosingTheWindowIsRemembered(t *testing.T) {
	t.Parallel()
	q := rig.New(t).StandIns("codex")
	w := q.Window()
	pid := q.Agent("codex", "reviewer").Info().PID
	w.Key("alt+F4")
	rig.WaitColour(w, "the question", rig.DarkUI.Outline, true)
	w.Key("Tab", "space", "Return")
	q.Wait("the window to close", func() bool { return w.Title() == "" })
	if q.Run("send", "reviewer", "Are you there?", "--wait"); w.Title() != "" {
		t.Errorf("a window called %q took the place of the closed one", w.Title())
	}
	q.Run("restart")
	q.Run()
	rig.WaitFocused(q, w, "reviewer")
	w.Close()
	if now := q.Find("reviewer").Info().PID; now != pid {
		t.Errorf("the agent was process %d and is now %d", pid, now)
	}
}
