package terminal

import (
	"path/filepath"
	"strings"
	"time"

	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/store"
	"quay/term/pty"
)

// activity is what a panel's row says beside its status. The panel's lock guards it.
type activity struct {
	api.Activity
	// since is when the status last changed.
	since time.Time
	// answerWasOld is AnswerIsOld as it was before the latest turn.
	answerWasOld bool
	// answerIsEarly is set if the hooks of a short turn have come before the report that it began.
	answerIsEarly bool
}

func (a *activity) describe(view *api.Panel, headline func(string) string) {
	view.Activity = a.Activity
	if len(view.Approvals) > 0 {
		view.Request = headline(view.Approvals[0].Verb + " " + view.Approvals[0].Subject)
	}
	folder := view.Dir + string(filepath.Separator)
	view.Request, view.Doing = strings.Replace(view.Request, " "+folder, " ", 1), strings.Replace(view.Doing, " "+folder, " ", 1)
}

func (a *activity) save(saved *store.Panel) {
	saved.Since, saved.Answer, saved.AnswerIsOld, saved.Completed, saved.Failure = a.since, a.Answer, a.AnswerIsOld, a.Completed, a.Failure
	if saved.Exited != "" {
		saved.ExitCode = a.ExitCode
	}
}

func (a *activity) restore(saved store.Panel) {
	a.Activity = api.Activity{Answer: saved.Answer, AnswerIsOld: saved.AnswerIsOld, Completed: saved.Completed, Failure: saved.Failure, ExitCode: saved.ExitCode}
	if !saved.Since.IsZero() {
		a.since = saved.Since
	}
}

func (a *activity) noteAnswer(text string, t *status.Tracker, mask func(string) string) {
	if t.State().IsNotified() {
		a.AnswerIsOld = a.answerWasOld
		return
	}
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	// The mask sees past the cut, since a secret that has been cut short is not recognised.
	text = bus.Printable(mask(text[:min(len(text), 2*api.MaxAnswerBytes)]))
	if len(text) > api.MaxAnswerBytes {
		text = strings.ToValidUTF8(text[:api.MaxAnswerBytes], "") + "…"
	}
	awaited := a.Completed && (a.Answer == "" || a.AnswerIsOld)
	a.Answer, a.AnswerIsOld, a.answerIsEarly = text, false, !t.InTurn() && !t.Pending.Stale && !awaited
}

// noteExitCode needs the lock.
func (p *panel) noteExitCode(code int) {
	if code != pty.UnknownExit {
		p.activity.ExitCode = &code
	}
	if isFailure(code) && !p.cutOff {
		p.terminals.workspace.View.SetUnread(p.id, true)
	}
}

// follow is called when the state has changed.
func (a *activity) follow(before, now status.State) {
	if now.Turns > before.Turns {
		a.answerWasOld, a.AnswerIsOld, a.Completed = a.AnswerIsOld, a.Answer != "" && !a.answerIsEarly, false
		a.answerIsEarly = false
	}
	if a.Completed = a.Completed || now.Finished; now.Status == status.Exited {
		a.Running = ""
	}
}

// isWaking reports whether a change of status is only a step in a restored agent's start, which is no news.
func (a *activity) isWaking(before, now status.State) bool {
	resting := func(s status.State) bool {
		return s.Turns == 0 && (s.Status == status.Starting || s.Status == status.Idle)
	}
	return a.Completed && resting(before) && resting(now)
}
