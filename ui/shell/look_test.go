package shell

import (
	"testing"

	"quay/agents"
	"quay/agents/status"
	"quay/assets"
	"quay/panels/api"
	"quay/ui/kit"
)

func TestARowSaysWhatMattersNow(t *testing.T) {
	const agent = agents.FullPeer
	idle, answered := status.State{Status: status.Idle, Task: "Round totals"}, api.Activity{Answer: "## **Rounded** `total`\n\nPer line.", Completed: true}
	failed := api.Activity{Failure: api.CommandFailure{Command: "make", Code: 2}}
	for _, c := range []struct {
		want  string
		mark  kit.Mark
		panel api.Panel
	}{
		{"Starting", kit.MarkDots, api.Panel{Level: agent, State: status.State{Status: status.Starting}}},
		{"Resumes when shown", kit.MarkDots, api.Panel{Level: agent, Dormant: true}},
		{"Rounded total\nPer line.", kit.MarkRing, api.Panel{Level: agent, State: idle, Activity: answered}},
		{"Rounded total\nPer line.", kit.MarkCheck, api.Panel{Level: agent, State: idle, Activity: answered, Unread: true, Dormant: true}},
		{"Round totals", kit.MarkRing, api.Panel{Level: agent, State: idle, Activity: api.Activity{Answer: "An earlier one", AnswerIsOld: true}}},
		{"Running make", kit.MarkHalf, api.Panel{Level: agent, State: status.State{Status: status.Working, Doing: "Running make"}}},
		{"Run make", kit.MarkTriangle, api.Panel{Level: agent, State: status.State{Status: status.Waiting, Reason: "asks"}, Activity: api.Activity{Request: "Run make"}, NeedsUser: true}},
		{"Which port?", kit.MarkTriangle, api.Panel{Level: agent, State: status.State{Status: status.Waiting, Reason: "Which port?"}, NeedsUser: true}},
		{"Limit reached", kit.MarkCross, api.Panel{Level: agent, State: status.State{Status: status.Error, Reason: "Limit reached"}, NeedsUser: true}},
		{"Exited with status 3", kit.MarkSquare, api.Panel{State: status.State{Status: status.Exited, Reason: "exited with status 3"}}},
		{"Status unknown", kit.MarkDash, api.Panel{Level: agent, State: status.State{Status: status.Unknown}}},
		{"npm run dev", kit.MarkPrompt, api.Panel{Activity: api.Activity{Running: "npm run dev"}}},
		{"Failed (2): make", kit.MarkCross, api.Panel{Activity: failed, Unread: true}},
		{"Failed (2): make", kit.MarkPrompt, api.Panel{Activity: failed}},
	} {
		if look := statusLook(&c.panel, assets.ThemeNamed("dark").UI); look.Now != c.want || look.Mark != c.mark {
			t.Errorf("got mark %d and %q, want %d and %q", look.Mark, look.Now, c.mark, c.want)
		}
	}
}
