package codex

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/status"
)

// restLimit is how long the conversation's file may take to say how a turn ended, once the title shows that it has.
const restLimit = 2 * time.Second

type driver struct {
	agents.DefaultDriver
	program agents.Program
	// hooked is set once the approval hook has run.
	hooked bool

	// The rest is for versions that send no OSC 7501.

	// title is the status that the title shows, if any, and titled is when it began to.
	title  status.Status
	titled time.Time
	// notified is set from a turn's notice until the next turn.
	notified bool
	// taken is the time of the latest event of the conversation's file that has been acted on.
	taken time.Time
}

func newDriver(program agents.Program) agents.Driver {
	return &driver{program: program, taken: program.Started}
}

// Report also notices a request that did not come through the hook.
func (d *driver) Report(t *status.Tracker, report status.Report) {
	if report.State == "blocked" && report.Kind == "permission" {
		d.sawDialog(t)
	}
	t.Report(report)
}

func (d *driver) sawDialog(t *status.Tracker) {
	if t.State().Status == status.Working && !d.hooked {
		t.Miss(noApprovals(d.program.ApprovalHook))
	}
}

// Title takes the window's title, which has a spinner during a turn and says when a dialog shows.
func (d *driver) Title(t *status.Tracker, title string) {
	shown := status.Idle
	switch {
	case agents.StartsWithSpinner(title):
		shown = status.Working
	case strings.HasPrefix(title, "[") && strings.Contains(title, "] Action Required"):
		shown = status.Waiting
	}
	if t.Reported() != "" || title == "" || shown == d.title {
		return
	}
	d.title, d.titled = shown, time.Now()
	switch state := t.State(); {
	case shown == status.Working:
		d.notified = false
		t.Work()
	case shown == status.Waiting:
		d.sawDialog(t)
		t.Wait("asks for permission")
	case t.Unready():
		t.Rest(false)
	case t.InTurn() && (d.notified || state.Task == ""): // With no task, it has only connected its tools.
		t.Rest(d.notified)
	}
}

// Post takes a call of the notify program or of the approval hook.
func (d *driver) Post(ctx context.Context, post agents.Post) (agents.Reply, error) {
	var posted struct {
		notice
		permissionHook
	}
	if err := json.Unmarshal(post.Payload, &posted); err != nil {
		return agents.Reply{}, err
	}
	if posted.Event == "PermissionRequest" {
		return d.ask(ctx, posted.permissionHook), nil
	}
	var session string
	d.program.Update(func(t *status.Tracker) { session = t.State().SessionID })
	if posted.endsTerminalTurn() && !posted.isErrand(session, func(thread string) bool { return d.program.Store.File(thread) != "" }) {
		d.program.Update(func(t *status.Tracker) { d.takeNotice(t, posted.notice) })
	}
	return agents.Reply{}, nil
}

func (d *driver) takeNotice(t *status.Tracker, n notice) {
	if n.track(t); t.State().SessionID == n.ThreadID {
		d.program.ConfirmSession()
	}
	if d.notified = true; t.Reported() == "" && d.title == status.Idle && t.State().Status != status.Error {
		t.Rest(true)
	}
}

// Run follows the conversation's file.
func (d *driver) Run(ctx context.Context) {
	agents.FollowRecord(ctx, d.program, func() *record { return new(record) }, func(r *record) {
		d.program.Update(func(t *status.Tracker) { d.takeRecord(t, r, time.Now()) })
	})
}

func (d *driver) takeRecord(t *status.Tracker, r *record, now time.Time) {
	t.Used(r.usage)
	r.showTool(t)
	event, isNew := r.turn.Payload.Type, r.turn.Timestamp.After(d.taken)
	if isNew && event == turnStarted {
		t.PromptBegan()
	}
	switch state := t.State(); {
	case t.Reported() != "":
		// Its report of an error gives no reason.
		if state.Status == status.Error && state.Reason == "" && isNew && r.failed() {
			r.fail(t)
			d.taken = r.turn.Timestamp
		}
	case d.title == status.Working || d.title == status.Waiting:
	case isNew && event == turnStarted:
		// A title that stays the same says nothing, as when the user has chosen what it shows.
		if d.taken = r.turn.Timestamp; d.titled.Before(d.taken) && !t.InTurn() {
			t.Work()
		}
	case isNew:
		d.taken = r.turn.Timestamp
		d.endTurn(t, r)
	case t.InTurn() && d.title == status.Idle && d.titled.After(d.taken) && now.Sub(d.titled) > restLimit:
		t.Rest(false)
	}
}

func (d *driver) endTurn(t *status.Tracker, r *record) {
	t.PromptBegan()
	switch {
	case r.failed():
		if !t.InTurn() {
			t.Work() // It began and ended between two readings.
		}
		r.fail(t)
	case !t.State().Finished:
		t.Rest(r.turn.Payload.Type == turnComplete)
	}
}
