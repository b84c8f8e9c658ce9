package terminal

import (
	"strings"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
)

// An agent that has drawn something and not signalled is judged by its screen once that has rested for
// startQuiet, or has kept moving for startLimit. One that is ready and has not begun on its launch
// prompt is given promptQuiet and twice startLimit.
const (
	startQuiet  = 4 * time.Second
	promptQuiet = 10 * time.Second
	startLimit  = 30 * time.Second
)

// watchStart sees that no agent is starting for good. It runs until the agent has signalled, or is known not to.
func (p *panel) watchStart(r *run) {
	ticker := time.NewTicker(startQuiet / 8)
	defer ticker.Stop()
	for began, watching := time.Now(), true; watching; {
		<-ticker.C
		screen := r.terminal.Screen()
		rested := func(quiet, limit time.Duration) bool {
			drawn := strings.TrimSpace(strings.Join(screen, "")) != ""
			return drawn && time.Since(time.Unix(0, r.lastOutput.Load())) > quiet || time.Since(began) > limit
		}
		watching = false
		p.signal(r, func() {
			t := r.tracker
			switch _, ready := t.ExpectsPrompt(); {
			case ready && rested(promptQuiet, 2*startLimit):
				t.PromptTaken()
			case !ready && t.IsSilent() && !p.cli.MayBeSilent && rested(startQuiet, startLimit):
				judgeSilence(t, p.cli.Title, screen)
			}
			pending, _ := t.ExpectsPrompt()
			state := t.State()
			watching = state.Status == status.Starting || state.Presumed || pending && state.Status != status.Unknown
		})
	}
}

func judgeSilence(t *status.Tracker, title string, screen []string) {
	if t.Silent(bus.ShowsDialog(screen)); t.State().Status == status.Unknown {
		t.Miss(status.NoStatus(title+" has given no signal. It may be an older version, or be showing a dialog.", "Look at its terminal, or update it."))
	}
}
