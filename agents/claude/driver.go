package claude

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"quay/agents"
	"quay/agents/status"
)

type driver struct {
	agents.DefaultDriver
	program agents.Program
	// tasks ran at the last Stop, and earlierTasks before the present turn.
	tasks, earlierTasks []backgroundTask
	// hooked is when the latest hook came, and answered is set if that was a Stop.
	hooked   time.Time
	answered bool
	title    sign
}

func newDriver(program agents.Program) agents.Driver { return &driver{program: program} }

// Post takes a hook, or what the status line is given.
func (d *driver) Post(ctx context.Context, post agents.Post) (agents.Reply, error) {
	var h hook
	if err := json.Unmarshal(post.Payload, &h); err != nil {
		return agents.Reply{}, err
	}
	if h.Event == "" {
		return agents.Reply{}, d.takeStatusLine(post.Payload)
	}
	request, asks := h.request()
	var await func(context.Context) status.Verdict
	own, isSubagent := false, h.AgentID != ""
	d.program.Update(func(t *status.Tracker) {
		if own = isOwn(t, h, post.PID); !own {
			return
		}
		if h.Cwd != "" && !isSubagent {
			d.program.MovedTo(h.Cwd)
		}
		d.track(t, h)
		if h.PermissionMode != "" && !isSubagent {
			// The user can change mode from inside Claude Code.
			d.program.SetSkipsPermissions(t.Approvals.Skipped())
		}
		call := h.ToolName + string(h.ToolInput)
		switch {
		case asks && !d.program.SkipPermissions:
			await = d.program.Ask(call, request)
		case h.Event == hookAfterTool || h.Event == hookToolFailed:
			d.program.Withdraw(call)
		}
	})
	switch {
	case own && h.Event == hookPrompt && !isSubagent:
		return agents.Reply{Body: withContext(d.program.MissedBrief())}, nil
	case await != nil:
		return agents.Reply{Body: h.reply(await(ctx))}, nil
	}
	return agents.Reply{AwaitTools: post.PID != 0 && h.Event == hookSessionStart}, nil
}

func (d *driver) takeStatusLine(payload []byte) error {
	var line statusLine
	err := json.Unmarshal(payload, &line)
	d.program.Update(func(t *status.Tracker) {
		if id := t.Session().ID; err == nil && (id == "" || id == line.SessionID) {
			t.Used(line.usage())
		}
	})
	return err
}

// isOwn reports whether a hook is from the terminal's own Claude Code. Any other is to be ignored.
func isOwn(t *status.Tracker, h hook, pid int) bool {
	if !t.Owner.Admits(pid, h.Event == hookSessionStart) {
		return false
	}
	t.Owner.Leaving = h.Event == hookSessionEnd && h.Reason != "clear" && h.Reason != "resume"
	return true
}

// track takes one of Claude Code's hook events.
func (d *driver) track(t *status.Tracker, h hook) {
	if t.State().Status == status.Exited {
		return
	}
	if h.Event == hookAfterTool {
		t.Touched(h.editedFile())
	}
	if h.AgentID != "" {
		return
	}
	t.Has(status.RunsHooks)
	d.hooked, d.answered = time.Now(), h.Event == hookStop
	if h.PermissionMode != "" {
		t.Approvals.ByMode = h.PermissionMode == bypassMode
	}
	switch h.Event {
	case hookSessionStart:
		if t.EnterSession(h.SessionID); h.Source == "resume" {
			t.Recognised(h.SessionID, "") // It has turns already.
		}
		if t.Unready() {
			t.Rest(false)
		}
	case hookPrompt:
		t.EnterSession(h.SessionID)
		d.prompted(t, h.Prompt, h.TurnID)
	case hookBeforeTool:
		if t.InTurn() {
			t.UseTool(shortToolName(h.ToolName), h.ToolInput)
		}
	case hookPermissionRequest:
		if t.State().Status != status.Waiting && !reportsRest(t) {
			t.Wait("asks to use " + shortToolName(h.ToolName))
		}
	case hookAfterTool, hookToolFailed:
		t.UseTool("", nil)
		t.ApprovalSettled()
	case hookStop:
		d.stopped(t, h)
	case hookStopFailure:
		t.Fail(h.LastMessage)
	case hookSessionEnd:
		// After /clear the old conversation's end can trail the new one's start.
		if h.SessionID == t.Session().ID {
			t.EndSession()
		}
	}
}

// taskNotification opens the prompt by which a background task's result goes on with the turn that started the task.
const taskNotification = "<task-notification>"

func (d *driver) prompted(t *status.Tracker, prompt, turnID string) {
	if strings.HasPrefix(prompt, taskNotification) {
		t.Pending.TurnID = turnID
	} else {
		if t.Pending.Stale {
			t.Pending.Prompts, d.earlierTasks = nil, d.tasks
		}
		if t.Pending.Prompts = append(t.Pending.Prompts, prompt); len(t.Pending.Prompts) == 1 {
			t.Pending.TurnID = turnID
		}
		t.Prompted(prompt)
	}
	t.PromptBegan()
	t.Pending.Stale = false
	if t.Reported() != status.Waiting && !reportsRest(t) {
		t.Work()
	}
}

// reportsRest is true where a hook must not begin a turn. If the hook is early, a report is about to.
// If it is late, or a restarted Quay finds the same report as before, nothing would end that turn.
func reportsRest(t *status.Tracker) bool {
	return t.Reported() == status.Idle || t.Reported() == status.Error
}

// stopped answers the oldest prompt: one typed during a turn is announced at
// once, but gets a Stop of its own.
func (d *driver) stopped(t *status.Tracker, h hook) {
	// A server that an earlier turn left running says nothing about this one.
	isNew := func(task backgroundTask) bool { return task.ID == "" || !slices.Contains(d.earlierTasks, task) }
	d.tasks = h.BackgroundTasks
	answer := status.Answer{Text: h.LastMessage, Provisional: slices.ContainsFunc(d.tasks, isNew)}
	if len(t.Pending.Prompts) > 1 && t.Pending.TurnID != "" && h.TurnID != t.Pending.TurnID {
		// Esc goes straight on to a queued prompt, with no Stop and no report.
		t.Pending.Prompts, t.Pending.TurnID = t.Pending.Prompts[1:], h.TurnID
	}
	if len(t.Pending.Prompts) > 0 {
		answer.Prompts = []string{t.Pending.Prompts[0]}
		if !answer.Provisional {
			t.Pending.Prompts, t.Pending.TurnID = t.Pending.Prompts[1:], ""
		}
	}
	t.Answered(answer)
	if t.InTurn() && !answer.Provisional && t.Reported() != status.Working && t.Reported() != status.Waiting {
		t.Rest(true)
	}
}
