package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
	"quay/memory"
)

func TestASessionsCardOutlivesACrash(t *testing.T) {
	t.Parallel()
	for name, crash := range map[string]func(*rig.Quay, *rig.Agent){
		"Quay is killed": func(q *rig.Quay, agent *rig.Agent) {
			q.Crash()
			q.Run("close", agent.ID)
		},
		"the agent exits while Quay is away": func(q *rig.Quay, agent *rig.Agent) {
			pid := agent.Info().PID
			syscall.Kill(q.QuayPID(), syscall.SIGSTOP)
			syscall.Kill(pid, syscall.SIGKILL)
			q.Crash()
		},
		"everything goes at once": func(q *rig.Quay, agent *rig.Agent) {
			quay, keeper, pid := q.QuayPID(), q.KeeperPID(), agent.Info().PID
			syscall.Kill(quay, syscall.SIGSTOP)
			q.Kill(keeper)
			syscall.Kill(pid, syscall.SIGKILL)
			q.Kill(quay)
			q.Serve()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := rig.New(t).StandIns("claude").Serve()
			q.Model.On("fix the totals", model.Say("The walrus is fixed."))
			agent := q.Agent("claude", "builder")
			q.Run("send", agent.ID, "fix the totals", "--wait")
			q.Wait("the answer to reach the disk", func() bool {
				stored, _ := os.ReadFile(filepath.Join(q.QuayHome, "data", "memory", "cards.db"))
				return bytes.Contains(stored, []byte("walrus"))
			})
			if cards := exportedCards(t, q); len(cards) > 0 {
				t.Errorf("a session that goes on has the cards %+v", cards)
			}
			crash(q, agent)
			waitForCard(t, q, "the session's card", func(card memory.Card) bool {
				return card.Title == "fix the totals" && card.Status == "The walrus is fixed."
			})
			q.Run("quit")
			if cards := exportedCards(t, q, "--history"); len(cards) != 1 {
				t.Errorf("the cards are %+v", cards)
			}
		})
	}
}
