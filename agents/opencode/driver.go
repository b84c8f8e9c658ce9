package opencode

import (
	"cmp"
	"context"
	"fmt"

	"quay/agents"
	"quay/agents/status"
)

type driver struct {
	agents.DefaultDriver
	panel  agents.Panel
	server apiServer
	// dialogs holds the ids of those that are open.
	dialogs map[string]bool
}

func newDriver(program agents.Program) agents.Driver {
	return &driver{panel: program.Panel, server: apiServer{program.Link.ServerPort, program.Link.ServerPassword}, dialogs: map[string]bool{}}
}

// Run follows the server's events.
func (d *driver) Run(ctx context.Context) {
	busy := ""
	d.panel.Update(func(t *status.Tracker) {
		if state := t.State(); state.Status == status.Working || state.Status == status.Waiting {
			busy = state.SessionID
		}
	})
	d.server.Follow(ctx, busy, func(event streamEvent) { d.handle(ctx, event) }, func(error) {
		d.panel.Update(func(t *status.Tracker) {
			t.Fail("OpenCode's server does not answer; its port may be taken. Close it and start it again.")
		})
	})
}

func (d *driver) handle(ctx context.Context, event streamEvent) {
	if event.Type == "server.connected" {
		d.moveSession(ctx)
	}
	d.panel.Update(func(t *status.Tracker) {
		d.track(t, event)
		switch about := event.Properties; {
		case event.Type == permissionAsked && !t.Approvals.ByMode:
			// It is asked again each time that the stream reconnects.
			d.panel.Withdraw(about.ID)
			go d.passOnDecision(ctx, about.ID, d.panel.Ask(about.ID, event.Request()))
		case event.Type == permissionReplied:
			d.panel.Withdraw(about.RequestID)
		}
	})
}

func (d *driver) passOnDecision(ctx context.Context, id string, await func(context.Context) status.Decision) {
	decision := await(ctx)
	if decision == status.Undecided {
		return
	}
	if err := d.server.Decide(ctx, id, decision); err != nil {
		d.panel.Notice("OpenCode did not take your answer (" + err.Error() + "). Answer in its terminal.")
	}
}

// moveSession comes before the agent counts as ready, so that no prompt runs in a folder that its project has left.
func (d *driver) moveSession(ctx context.Context) {
	var session string
	d.panel.Update(func(t *status.Tracker) { session = t.State().SessionID })
	dir, former := d.panel.Folders()
	if len(former) == 0 || session == "" {
		return
	}
	if err := d.server.MoveSession(ctx, session, former, dir); err != nil && ctx.Err() == nil {
		d.panel.Notice(fmt.Sprintf("OpenCode could not move the conversation of %s to %s (%v). Begin a new one with /new.", d.panel.Name(), dir, err))
	}
}

// track takes an event of OpenCode's stream.
func (d *driver) track(t *status.Tracker, event streamEvent) {
	if t.State().Status == status.Exited {
		return
	}
	about := event.Properties
	// A subagent's dialogs and edits are the terminal's; its turns are not.
	switch event.Type {
	case "server.connected":
		if t.Unready() || t.State().Status == status.Error {
			t.Rest(false)
		}
	case permissionAsked:
		d.openDialog(t, about.ID, "asks to use "+about.Permission)
	case "question.asked":
		question := "has a question"
		if len(about.Questions) > 0 {
			question = cmp.Or(about.Questions[0].Question, question)
		}
		d.openDialog(t, about.ID, question)
	case permissionReplied, "question.replied", "question.rejected":
		delete(d.dialogs, about.RequestID)
		if len(d.dialogs) == 0 {
			t.ApprovalSettled()
		}
	case "file.edited":
		t.Touched(about.File)
	default:
		if !event.Subagent {
			d.trackTurn(t, event)
		}
	}
}

func (d *driver) openDialog(t *status.Tracker, id, reason string) {
	d.dialogs[id] = true
	t.Wait(reason)
}

func (d *driver) trackTurn(t *status.Tracker, event streamEvent) {
	about := event.Properties
	if event.Type == "session.status" {
		t.Recognised(about.SessionID, "")
	}
	if event.Answer != nil {
		for _, prompt := range event.Answer.Prompts {
			t.Prompted(prompt)
		}
	}
	switch {
	case event.Type == "session.error":
		clear(d.dialogs)
		if about.Error.Name == "MessageAbortedError" {
			t.Rest(false)
		} else {
			t.Fail(cmp.Or(about.Error.Data.Message, about.Error.Name))
		}
	case event.Type == "message.part.updated" && about.Part.Type == "tool" && t.InTurn():
		t.UseTool("", nil)
		if about.Part.State.Status == "running" {
			t.UseTool(about.Part.Tool, about.Part.State.Input)
		}
	case event.Type != "session.status":
	case about.Status.Type != "idle":
		// The status stays busy while a dialog waits.
		if len(d.dialogs) == 0 {
			t.Work()
		}
	case t.InTurn():
		clear(d.dialogs)
		if event.Answer != nil && !event.Answer.Provisional {
			t.Answered(*event.Answer)
		}
		t.Rest(event.Answer == nil || !event.Answer.Provisional)
	}
}
