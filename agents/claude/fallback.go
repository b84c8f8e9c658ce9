package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/status"
)

// Older versions send no OSC 7501, and no hook tells of Esc or of an answer in the terminal.
// Those are learnt from the file that Claude Code keeps on its process, or else from the
// title, or else from the conversation's file.

// A sign is one of those sources' latest word.
type sign struct {
	status status.Status
	reason string
	at     time.Time
	// mayBeDialog is set if the source cannot tell a dialog from rest.
	mayBeDialog bool
}

// restDelay lets a hook or the conversation's file say how a turn ended, before a sign says only that it did.
const restDelay = 700 * time.Millisecond

// Title takes the window's title, whose first character is a spinner during a turn.
func (d *driver) Title(_ *status.Tracker, title string) {
	now := sign{at: time.Now(), mayBeDialog: true}
	if agents.StartsWithSpinner(title) {
		now.status = status.Working
	} else if strings.HasPrefix(title, "✳") {
		now.status = status.Idle
	}
	if now.status != d.title.status {
		d.title = now
	}
}

// readProcessSign reads sessions/PID.json in Claude Code's folder.
func readProcessSign(folder string, pid int) sign {
	var process struct {
		Status, WaitingFor string
		StatusUpdatedAt    int64
	}
	data, err := os.ReadFile(filepath.Join(folder, "sessions", strconv.Itoa(pid)+".json"))
	if err != nil || json.Unmarshal(data, &process) != nil || process.Status == "" {
		return sign{}
	}
	known := map[string]status.Status{"busy": status.Working, "waiting": status.Waiting}
	return sign{status: cmp.Or(known[process.Status], status.Idle), reason: process.WaitingFor, at: time.UnixMilli(process.StatusUpdatedAt)}
}

// Run follows the files.
func (d *driver) Run(ctx context.Context) {
	agents.FollowRecord(ctx, d.program, newRecord, func(r *record) {
		var process sign
		pid := 0
		d.program.Update(func(t *status.Tracker) {
			if t.Reported() == "" {
				pid = cmp.Or(t.Owner.PID, d.program.PID)
			}
		})
		if pid != 0 {
			process = readProcessSign(d.program.Store.Root, pid)
		}
		d.program.Update(func(t *status.Tracker) { d.takeFiles(t, r, process, time.Now()) })
	})
}

func (d *driver) takeFiles(t *status.Tracker, r *record, process sign, now time.Time) {
	t.Used(r.total)
	if t.Reported() == "" {
		switch {
		case process.status != "":
			d.follow(t, process, r.last, now)
		case d.title.status != "":
			d.follow(t, d.title, r.last, now)
		case r.last.isInterrupt():
			d.follow(t, sign{status: status.Idle, at: r.last.Timestamp}, r.last, now)
		}
	}
	state := t.State()
	if state.Status == status.Error && r.last.reachedLimit() {
		t.ReachLimit(cmp.Or(status.UnixTime(r.last.Quota.ResetsAt), t.Usage().ResetsAt))
	}
	// A turn's first hook has returned long before its answer is stored.
	if state.Finished && d.hooked.IsZero() && t.Owner.PID == 0 {
		t.Miss(noHooks("Claude Code does not run Quay's hooks.", "Type /hooks in it to see why."))
	}
}

// follow acts on a sign that is newer than the latest hook.
func (d *driver) follow(t *status.Tracker, s sign, last recordLine, now time.Time) {
	state, unhooked := t.State(), d.hooked.IsZero() && t.Owner.PID == 0
	switch {
	case s.at.Before(d.hooked.Truncate(time.Millisecond)), state.Status == status.Exited:
	case state.Status == status.Starting && !t.Misses(status.RunsHooks):
		// The first hook comes once Quay's tools are connected.
	case s.status == status.Working && unhooked:
		t.PromptBegan()
		t.Work()
	case s.status == status.Working:
		t.ApprovalSettled()
	case s.status == status.Waiting:
		if state.Status == status.Working {
			t.Wait(cmp.Or(s.reason, "shows a dialog"))
		}
	case t.Unready():
		t.Rest(false)
	case !t.InTurn() || now.Sub(s.at) < restDelay:
	case s.mayBeDialog && state.Status == status.Waiting && (!last.isInterrupt() || last.Timestamp.Before(d.hooked)):
	case unhooked && last.Failed:
		t.Fail(last.text())
	default:
		t.Rest(d.answered || unhooked && last.Message.StopReason == "end_turn")
	}
}
