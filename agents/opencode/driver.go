package opencode

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"quay/agents"
	"quay/agents/status"
)

type driver struct {
	agents.DefaultDriver
	panel  agents.Program
	server protocol
	// serverIsFirst is set if the server runs before the screen does, so that only a report says that the agent is ready.
	serverIsFirst bool
	// connected is set while the server's events are the source of the status. OSC 7501 tells neither an error nor an interrupt from a turn's end.
	connected, reportedReady bool
	// modelUnchecked is set until a screen that chooses its own model is seen to have the right one.
	modelUnchecked bool
	// drawn has a value once that screen can be looked at.
	drawn chan struct{}
	// dialogs holds the ids of those that are open.
	dialogs map[string]bool
}

func newDriver(program agents.Program) agents.Driver {
	server := apiServer{program.Link.ServerPort, program.Link.ServerPassword}
	d := &driver{panel: program, server: version1{server}, dialogs: map[string]bool{}, drawn: make(chan struct{}, 1)}
	if program.Form == secondVersion {
		d.server, d.serverIsFirst = version2{server}, true
		// A conversation that is reopened has its own model.
		d.modelUnchecked = !agents.Flags(program.Args).On(pickers...)
	}
	return d
}

// Report is followed only once the server is lost. Before that, it says only that the screen is ready.
func (d *driver) Report(t *status.Tracker, report status.Report) {
	switch d.reportedReady = true; {
	case t.Misses(status.ApprovesInQuay) || report.State == "clear":
		t.Report(report)
	case t.Unready() && report.State == "idle":
		d.becomeReady(t)
	}
}

// becomeReady is called as the screen and the server each say that they are.
func (d *driver) becomeReady(t *status.Tracker) {
	switch {
	case d.modelUnchecked && t.State().Turns == 0:
		t.Prepare("loading its model")
		select {
		case d.drawn <- struct{}{}:
		default:
		}
	case d.connected:
		t.Rest(false)
	}
}

func (d *driver) checkModel(ctx context.Context, ask func(context.Context) (modelChoice, error)) {
	d.panel.Update(func(t *status.Tracker) {
		// After a restart of Quay, the screen does not say again that it is ready.
		if t.Preparing() {
			d.reportedReady = true
			d.becomeReady(t)
		}
	})
	select {
	case <-d.drawn:
	case <-ctx.Done():
		return
	}
	d.awaitConfiguredModel(ctx, ask)
	d.panel.Update(func(t *status.Tracker) {
		if d.modelUnchecked = false; ctx.Err() == nil && t.State().Turns == 0 {
			d.becomeReady(t)
		}
	})
}

// Run follows the server's events.
func (d *driver) Run(ctx context.Context) {
	go followContextShare(ctx, d.panel)
	if server, isSecond := d.server.(version2); isSecond {
		go d.checkModel(ctx, server.modelChoice)
	}
	busy := ""
	d.panel.Update(func(t *status.Tracker) {
		if t.InTurn() {
			busy = t.State().SessionID
		}
	})
	follow(ctx, d.server, busy, func(event streamEvent) { d.handle(ctx, event) }, func() { d.panel.Update(d.loseServer) })
}

func (d *driver) loseServer(t *status.Tracker) {
	const why, advice = "OpenCode's server does not answer; its port may be taken.", "Close it and start it again."
	if d.connected = false; !d.reportedReady {
		t.Fail(why + " " + advice)
		return
	}
	t.Miss(status.Lack{Ability: status.ApprovesInQuay, Missing: "Quay gets neither this agent's answers nor its approvals.", Why: why, Advice: advice})
	t.LostSignals("")
}

func (d *driver) handle(ctx context.Context, event streamEvent) {
	if event.Type == serverConnected {
		d.moveSession(ctx)
	}
	d.panel.Update(func(t *status.Tracker) {
		d.track(t, event)
		switch about := event.Properties; {
		case event.BeginsTurn:
			go d.readPrompt(ctx, about.SessionID, t.State().Turns)
		case event.Type == permissionAsked && !t.Approvals.ByMode:
			// It is asked again each time that the stream reconnects.
			d.panel.Withdraw(about.ID)
			go d.passOnDecision(ctx, about.SessionID, about.ID, d.panel.Ask(about.ID, event.Request()))
		case event.Type == permissionReplied:
			d.panel.Withdraw(about.RequestID)
		}
	})
}

// readPrompt names the task of a turn that has begun, unless it has ended meanwhile.
func (d *driver) readPrompt(ctx context.Context, session string, turn int) {
	if asked := lastTurn(ctx, d.server, session); asked != nil {
		d.panel.Update(func(t *status.Tracker) {
			if t.InTurn() && t.State().Turns == turn {
				t.Prompted(asked.Prompts[0])
			}
		})
	}
}

func (d *driver) passOnDecision(ctx context.Context, session, id string, await func(context.Context) status.Verdict) {
	verdict := await(ctx)
	if verdict.Decision == status.Undecided {
		return
	}
	if err := d.server.Decide(ctx, session, id, verdict); err != nil {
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
	case serverConnected:
		d.connected = true
		t.Has(status.ApprovesInQuay)
		if (t.Unready() || t.State().Status == status.Error && !t.Usage().LimitReached) && (d.reportedReady || !d.serverIsFirst) {
			d.becomeReady(t)
		}
	case permissionAsked:
		d.openDialog(t, about.ID, "asks to use "+about.Permission)
	case questionAsked:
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
	if event.Type == sessionStatus {
		t.Recognised(about.SessionID, "")
	}
	if about.Info.ID != "" && about.Info.ID == t.State().SessionID {
		t.Used(about.Info.usage())
	}
	if event.Answer != nil {
		for _, prompt := range event.Answer.Prompts {
			t.Prompted(prompt)
		}
	}
	switch {
	case event.Type == sessionError:
		clear(d.dialogs)
		if about.Error.Name == abortedError {
			t.Rest(false)
		} else {
			t.Fail(cmp.Or(about.Error.Data.Message, about.Error.Name))
		}
	case event.Type == "message.part.updated" && about.Part.Type == "tool" && t.InTurn():
		t.UseTool("", nil)
		if about.Part.State.Status == "running" {
			t.UseTool(about.Part.Tool, about.Part.State.Input)
		}
	case event.Type != sessionStatus:
	case about.Status.Type == "retry" && strings.HasSuffix(about.Status.Action.Reason, "_limit"):
		t.ReachLimit(status.UnixTime(about.Status.Next / 1000))
	case about.Status.Type != "idle":
		// The status stays busy while a dialog waits.
		if t.PromptBegan(); len(d.dialogs) == 0 {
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
