package e2e

import (
	"strings"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

// wantText fails the test unless got holds every one of wants.
func wantText(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("want %.300q in %.1000q", want, got)
		}
	}
}

// post sends a message in an agent's name without waiting for the reply, and returns what it was told.
func post(from *rig.Agent, target, text string) string {
	return from.Call("quay_send_message", model.Message{Target: target, Message: text}).Text
}

// askLater sends a message in an agent's name and returns at once. The channel gives what the
// call came to.
func askLater(t testing.TB, from *rig.Agent, target, text string) <-chan string {
	outcome := make(chan string, 1)
	go func() {
		result, err := from.Peer.Call(t.Context(), "quay_send_message", model.Message{Target: target, Message: text, Wait: true})
		if err != nil {
			result.Text = err.Error()
		}
		outcome <- result.Text
	}()
	return outcome
}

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
