package opencode

import (
	"cmp"
	"context"
	"maps"
	"time"

	"quay/agents/status"
)

// A protocol is one major version of the server's API. Both give their events in version 1's terms.
type protocol interface {
	// Stream passes on events until the stream breaks.
	Stream(ctx context.Context, handle func(streamEvent)) error
	// Statuses gives the status of each session that is not idle.
	Statuses(context.Context) (map[string]string, error)
	IsSubagent(ctx context.Context, session string) (bool, error)
	// OpenDialogs gives the events that opened them.
	OpenDialogs(context.Context) []streamEvent
	// Messages gives a session's newest, oldest first.
	Messages(ctx context.Context, session string, limit int) ([]storedMessage, error)
	// Decide passes on the user's answer to a permission request.
	Decide(ctx context.Context, session, request string, verdict status.Verdict) error
	// MoveSession has OpenCode carry a session on in dir, if it is still in one of the former folders.
	// OpenCode runs a session where it began, and no turn starts once that folder is gone.
	MoveSession(ctx context.Context, session string, former []string, dir string) error
	// CopySession returns the id and the folder of a copy, which is that of the original.
	CopySession(ctx context.Context, session string) (id, dir string, err error)
	// FolderOf is where a session works.
	FolderOf(ctx context.Context, session string) (string, error)
}

// replyWords are the same in both versions.
var replyWords = map[status.Decision]string{status.Allow: "once", status.AllowAlways: "always", status.Deny: "reject"}

// follower adds to events what the stream leaves out.
type follower struct {
	server    protocol
	subagents map[string]bool
	busy      map[string]bool
}

// follow passes on the server's events until ctx ends, connecting again
// whenever the stream breaks. lost is called when it has been away too long.
// busy is the session that was last known to be in a turn, if any.
//
// Nothing is asked of the server between an agent's being ready and the start of its next turn.
// That would hold up the event by which the bus sees that its message was taken.
func follow(ctx context.Context, server protocol, busy string, handle func(streamEvent), lost func()) {
	f := follower{server: server, subagents: map[string]bool{}, busy: map[string]bool{}}
	if busy != "" {
		f.busy[busy] = true
	}
	lastHeard, pause := time.Now(), retryPause
	for {
		_ = server.Stream(ctx, func(event streamEvent) { // Every way of breaking has the same remedy.
			lastHeard, pause = time.Now(), retryPause
			events := []streamEvent{event}
			if event.Type == serverConnected {
				events = append(events, f.catchUp(ctx)...)
			}
			for _, event := range events {
				handle(f.complete(ctx, event))
			}
		})
		if pause == retryPause && time.Since(lastHeard) > absenceLimit {
			pause = absenceLimit / 4
			lost()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

func (f *follower) complete(ctx context.Context, event streamEvent) streamEvent {
	about := event.Properties
	if event.Type == "session.created" || event.Type == "session.updated" {
		f.subagents[about.Info.ID] = about.Info.ParentID != ""
	}
	event.Subagent = f.subagents[cmp.Or(about.SessionID, about.Info.ID)]
	if event.Type != sessionStatus || event.Subagent {
		return event
	}
	if busy := about.Status.Type != "idle"; busy != f.busy[about.SessionID] {
		if f.busy[about.SessionID], event.BeginsTurn = busy, busy; !busy {
			event.Answer = lastTurn(ctx, f.server, about.SessionID)
		}
	}
	return event
}

// catchUp asks for what the stream would have told while it was not followed.
func (f *follower) catchUp(ctx context.Context) (missed []streamEvent) {
	ctx, cancel := context.WithTimeout(ctx, callTime/3)
	defer cancel()
	statuses, err := f.server.Statuses(ctx)
	if err != nil {
		return nil
	}
	sessions := maps.Clone(f.busy)
	for id := range statuses {
		if _, known := sessions[id]; known {
			continue
		}
		if isSubagent, err := f.server.IsSubagent(ctx, id); err == nil {
			f.subagents[id], sessions[id] = isSubagent, true
		}
	}
	for id, wasBusy := range sessions {
		if now := cmp.Or(statuses[id], "idle"); wasBusy || now != "idle" {
			missed = append(missed, statusEvent(id, now))
		}
	}
	if len(statuses) == 0 {
		return missed // Only a turn opens a dialog.
	}
	return append(missed, f.server.OpenDialogs(ctx)...)
}

func statusEvent(session, now string) streamEvent {
	event := streamEvent{Type: sessionStatus}
	event.Properties.SessionID, event.Properties.Status.Type = session, now
	return event
}
