package e2e

import (
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
)

// turnsAbout counts the turns whose prompt holds text.
func turnsAbout(q *rig.Quay, text string) (turns int) {
	for _, r := range q.Model.Requests() {
		if len(r.Results) == 0 && strings.Contains(r.Prompt, text) {
			turns++
		}
	}
	return turns
}

// eachKind runs a parallel subtest for each of the real CLIs named. Those that take many seconds
// of processor time to start are left to make test-agents.
func eachKind(t *testing.T, kinds []string, test func(t *testing.T, kind string)) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			if kind != "claude" && kind != "codex" {
				rig.Slow(t)
			}
			t.Parallel()
			test(t, kind)
		})
	}
}

var fullPeers = []string{"claude", "codex", "opencode"}
