package waits

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/feature"
	"quay/term"
)

const (
	// questionRest lets a question that answers itself, as under a flag that grants approvals, pass.
	questionRest = 500 * time.Millisecond
	// outputShare keeps the looks at a terminal that floods to one part in so many of the time.
	outputShare = 10
	maxPattern  = 10_000
)

// waiter follows one panel of a wait.
type waiter struct {
	api.Outcome
	// watched is the terminal whose output wakes the wait, if there is one.
	watched     *term.Terminal
	stopWatch   func()
	neededSince time.Time
	// hadWork is set if the panel had work when it was last looked at.
	hadWork bool
}

// wait is one call of For.
type wait struct {
	*Waits
	api.Wait
	pattern *regexp.Regexp
	told    reasons
	printed chan struct{}
	// due is when to look again although nothing has happened, or zero.
	due time.Time
}

// For implements api.Waits.
func (w *Waits) For(ctx context.Context, asked api.Wait, held func(string)) ([]api.Outcome, error) {
	this := &wait{Waits: w, Wait: asked, told: reasons{tell: held}, printed: make(chan struct{}, 1)}
	if err := this.compile(); err != nil {
		return nil, err
	}
	changes, cancel := w.workspace.Feed.Subscribe()
	defer cancel()
	waiters := make([]waiter, len(asked.Panels))
	for i, id := range asked.Panels {
		waiters[i].ID, waiters[i].stopWatch = id, func() {}
		defer func() { waiters[i].stopWatch() }()
	}
	for {
		began := time.Now()
		if outcomes, over := this.look(waiters); over {
			return outcomes, nil
		}
		var due <-chan time.Time
		if !this.due.IsZero() {
			due = time.After(time.Until(this.due))
		}
		took := time.Since(began)
		select {
		case <-changes:
		case <-due:
		case <-this.printed:
			time.Sleep(outputShare * took)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-w.workspace.Feed.Done():
			return nil, feature.ErrQuitting
		}
	}
}

func (w *wait) compile() (err error) {
	if len(w.Match) > maxPattern {
		return fmt.Errorf("The regular expression has %d bytes and the limit is %d.", len(w.Match), maxPattern)
	} else if _, err = regexp.Compile(w.Match); err != nil {
		return fmt.Errorf("--match takes a regular expression (%w).", err)
	} else if w.Match != "" {
		w.pattern, err = regexp.Compile("(?m)" + w.Match)
	}
	return err
}

// look returns the outcomes so far, and whether they end the wait.
func (w *wait) look(waiters []waiter) (outcomes []api.Outcome, over bool) {
	w.due = time.Time{}
	for i := range waiters {
		p := &waiters[i]
		// A question is no final outcome: the user may answer it while the others work.
		if p.Result == "" || p.Result == api.ResultNeedsYou {
			p.Result, p.Text = w.judge(p)
		}
		if p.Result != "" {
			outcomes = append(outcomes, p.Outcome)
		}
		if p.Result != "" && p.Result != api.ResultNeedsYou {
			p.stopWatch()
			p.stopWatch = func() {}
		}
	}
	if len(outcomes) == len(waiters) || w.Any && len(outcomes) > 0 {
		return outcomes, true
	}
	for _, o := range outcomes {
		if o.Result == api.ResultNeedsYou {
			w.told.set(o.ID, o.Name+" needs you: "+o.Text)
		}
	}
	return outcomes, false
}

func (w *wait) lookAgainAt(moment time.Time) {
	if !moment.IsZero() && (w.due.IsZero() || moment.Before(w.due)) {
		w.due = moment
	}
}

// judge returns no result while the wait for p goes on.
func (w *wait) judge(p *waiter) (api.Result, string) {
	// The work is asked for first: a turn that ends after this is seen by the snapshot, with its error.
	work, byOutput := w.terminals.Work(p.ID)
	panel := w.workspace.Snapshot().Panel(p.ID)
	if panel == nil {
		return api.ResultFailed, "was closed"
	}
	p.Name = panel.Name
	if (byOutput || w.pattern != nil) && w.watch(p) {
		w.lookAgainAt(time.Now()) // for what was printed just before
	}
	if text, shown := w.shows(p.ID); shown {
		return api.ResultMatched, text
	}
	if !panel.NeedsUser {
		p.neededSince = time.Time{}
	}
	hadWork := p.hadWork
	p.hadWork = work.Open && panel.IsAgent()
	switch {
	case panel.Status == status.Exited && w.pattern != nil:
		return api.ResultFailed, panel.Reason + " without showing the text"
	case panel.Status == status.Exited && hadWork:
		return api.ResultFailed, panel.Reason + " before it had finished"
	case panel.Status == status.Exited && panel.Reason == "exited":
		return api.ResultExited, panel.Reason
	case panel.Status == status.Exited, panel.Status == status.Error && work.Until.IsZero():
		return api.ResultFailed, panel.Reason
	case panel.NeedsUser && panel.Status != status.Error:
		return w.judgeQuestion(p, panel)
	case work.Open:
		if w.lookAgainAt(work.Until); work.Held != "" && panel.PID == 0 {
			w.told.set(p.ID, fmt.Sprintf("%s has not started: %s.", panel.Name, work.Held))
		} else if work.Held != "" {
			w.told.set(p.ID, fmt.Sprintf("A message for %s is queued: %s.", panel.Name, work.Held))
		}
	case slices.Contains([]status.Status{status.Starting, status.Working}, panel.Status):
		// New work has begun since it was asked for, and the change wakes this wait again.
	case w.pattern == nil:
		return api.ResultDone, ""
	case panel.IsAgent():
		w.told.set(p.ID, panel.Name+" is idle, and does not show the text.")
	}
	return "", ""
}

func (w *wait) judgeQuestion(p *waiter, panel *api.Panel) (api.Result, string) {
	if p.neededSince.IsZero() {
		if p.neededSince = time.Now(); panel.Status == status.Waiting {
			p.neededSince = panel.Since
		}
	}
	if lasts := p.neededSince.Add(questionRest); time.Now().Before(lasts) {
		w.lookAgainAt(lasts)
	} else if !w.Patient {
		return api.ResultNeedsYou, question(panel)
	} else {
		w.told.set(p.ID, needsUser(panel))
	}
	return "", ""
}

// watch has the panel's output wake the wait, and reports whether that is new. A relaunch replaces its terminal.
func (w *wait) watch(p *waiter) bool {
	terminal, _ := w.workspace.Surface(p.ID).(*term.Terminal)
	if terminal == nil || terminal == p.watched {
		return false
	}
	p.stopWatch()
	p.watched, p.stopWatch = terminal, terminal.Watch(func() {
		select {
		case w.printed <- struct{}{}:
		default:
		}
	})
	return true
}

// shows looks in the history too, where a line that was printed in a burst already is.
func (w *wait) shows(id string) (string, bool) {
	if w.pattern == nil {
		return "", false
	}
	rows, _ := w.terminals.Read(id, true) // One that has just closed shows nothing.
	text := strings.Join(rows, "\n")
	if at := w.pattern.FindStringIndex(text); at != nil {
		return w.workspace.Headline(text[at[0]:at[1]]), true
	}
	return "", false
}
