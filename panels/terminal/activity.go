package terminal

import (
	"path/filepath"
	"strings"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/store"
	"quay/term/pty"
)

// The methods of this file keep panel.activity, and need the panel's lock.

func (p *panel) describeActivity(view *api.Panel) {
	view.Activity = p.activity
	if len(view.Approvals) > 0 {
		view.Request = p.terminals.workspace.Headline(view.Approvals[0].Verb + " " + view.Approvals[0].Subject)
	}
	folder := view.Dir + string(filepath.Separator)
	view.Request, view.Doing = strings.Replace(view.Request, " "+folder, " ", 1), strings.Replace(view.Doing, " "+folder, " ", 1)
}

func (p *panel) saveActivity(saved *store.Panel) {
	a := p.activity
	saved.Since, saved.Answer, saved.AnswerIsOld, saved.Completed, saved.Failure = p.since, a.Answer, a.AnswerIsOld, a.Completed, a.Failure
	if saved.Exited != "" {
		saved.ExitCode = a.ExitCode
	}
}

func (p *panel) restoreActivity(saved store.Panel) {
	p.activity = api.Activity{Answer: saved.Answer, AnswerIsOld: saved.AnswerIsOld, Completed: saved.Completed, Failure: saved.Failure, ExitCode: saved.ExitCode}
	if !saved.Since.IsZero() {
		p.since = saved.Since
	}
}

func (p *panel) noteAnswer(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	// The mask sees past the cut, since a secret that has been cut short is not recognised.
	text = bus.Printable(p.terminals.workspace.Mask(text[:min(len(text), 2*api.MaxAnswerBytes)]))
	if len(text) > api.MaxAnswerBytes {
		text = strings.ToValidUTF8(text[:api.MaxAnswerBytes], "") + "…"
	}
	p.activity.Answer, p.activity.AnswerIsOld = text, false
}

func (p *panel) noteExitCode(code int) {
	if code != pty.UnknownExit {
		p.activity.ExitCode = &code
	}
	if isFailure(code) && !p.cutOff {
		p.terminals.workspace.View.SetUnread(p.id, true)
	}
}

// followState is called when the state has changed from before.
func (p *panel) followState(before status.State) {
	a, now := &p.activity, p.state
	if now.Turns > before.Turns {
		a.AnswerIsOld, a.Completed = a.Answer != "", false
	}
	if a.Completed = a.Completed || now.Finished; now.Status == status.Exited {
		a.Running = ""
	}
	p.followQuiet()
}

// isWaking reports whether a change of status is only a step in a restored agent's start, which is no news.
func (p *panel) isWaking(before status.State) bool {
	resting := func(s status.State) bool {
		return s.Turns == 0 && (s.Status == status.Starting || s.Status == status.Idle)
	}
	return p.activity.Completed && resting(before) && resting(p.state)
}
