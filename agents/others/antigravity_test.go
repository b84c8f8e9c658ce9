package others

import (
	"strings"
	"testing"

	"quay/agents/agentstest"
)

func TestAnAnswerThatMayHaveBeenCutSaysSo(t *testing.T) {
	for length, cut := range map[int]bool{150: false, 200: true} {
		text := strings.Repeat("é", length)
		panel := agentstest.NewPanel(Antigravity())
		panel.Play(t, "osc working", "osc done::"+text)
		if got := panel.Tracker.Session().LastAnswer; !strings.HasPrefix(got, text) || (got != text) != cut {
			t.Errorf("%d characters became %q", length, got)
		}
	}
}
