package shell

import (
	"testing"

	"quay/agents"
	"quay/agents/status"
	"quay/assets"
	"quay/panels/api"
	"quay/ui/kit"
)

func TestStatusesInMarksAndWords(t *testing.T) {
	for want, c := range map[string]struct {
		mark  kit.Mark
		panel api.Panel
	}{
		"starting":                {kit.MarkDots, api.Panel{State: status.State{Status: status.Starting}}},
		"resumes when shown":      {kit.MarkDots, api.Panel{Dormant: true}},
		"idle":                    {kit.MarkRing, api.Panel{State: status.State{Status: status.Idle, Finished: true}}},
		"done":                    {kit.MarkCheck, api.Panel{State: status.State{Status: status.Idle, Finished: true}, Unread: true}},
		"working · memory_search": {kit.MarkHalf, api.Panel{State: status.State{Status: status.Working, Tool: "mcp__quay-panels__memory_search"}}},
		"needs you":               {kit.MarkTriangle, api.Panel{State: status.State{Status: status.Idle}, NeedsUser: true}},
		"error":                   {kit.MarkCross, api.Panel{State: status.State{Status: status.Error}, NeedsUser: true}},
		"exited with status 3":    {kit.MarkSquare, api.Panel{State: status.State{Status: status.Exited, Reason: "exited with status 3"}}},
		"status unknown":          {kit.MarkDash, api.Panel{State: status.State{Status: status.Unknown}}},
	} {
		c.panel.KindTitle, c.panel.Level = "Codex", agents.FullPeer
		if look := statusLook(&c.panel, assets.ThemeNamed("dark").UI); look.summary() != "Codex · "+want || look.Mark != c.mark {
			t.Errorf("got mark %d and %q, want %d and %q", look.Mark, look.summary(), c.mark, want)
		}
	}
}
