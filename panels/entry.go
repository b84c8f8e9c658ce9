package panels

import (
	"cmp"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"

	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/feature"
	"quay/panels/store"
)

// entry implements feature.Entry.
type entry struct {
	workspace *Workspace
	id        string
	// announce has the event of its opening come before any other, although its program starts before it is listed.
	announce sync.Once

	// The rest is guarded by the workspace's lock.
	name, project string
	// spec has nothing that applies only to the first start.
	spec api.Spec
	// panel is set as the entry is listed.
	panel feature.Panel
}

func (e *entry) ID() string { return e.id }

func (e *entry) Name() string { return e.Saved().Name }

func (e *entry) Spec() api.Spec { return e.Saved().Spec }

func (e *entry) Project() string {
	e.workspace.mu.Lock()
	defer e.workspace.mu.Unlock()
	return e.project
}

func (e *entry) Saved() store.Panel {
	e.workspace.mu.Lock()
	defer e.workspace.mu.Unlock()
	return store.Panel{ID: e.id, Name: e.name, Spec: e.spec, Unread: e.workspace.shared.View.Unread(e.id)}
}

func (e *entry) publish(what api.EventType, text string) {
	shared, event := e.workspace.shared, api.Event{Type: api.EventOpened, ID: e.id, Name: e.Name(), Project: e.Project()}
	e.announce.Do(func() { shared.Feed.Publish(event) })
	if what != api.EventOpened {
		event.Type, event.Text = what, shared.Mask(text)
		shared.Feed.Publish(event)
	}
}

func (e *entry) StatusChanged(state status.State, kindTitle string) {
	shared := e.workspace.shared
	shared.View.SetUnread(e.id, state.Finished)
	shared.Attention.Withdraw(e.id)
	notify := func(what api.EventType, kind attention.Kind, news, text string) {
		e.publish(what, text)
		shared.Attention.NotifySoon(e.id, attention.Notification{Title: e.Name() + " " + news, Body: text, Kind: kind})
	}
	switch {
	case state.Status == status.Working:
		e.publish(api.EventWorking, "") // Most CLIs name the prompt later, so Task may be the last turn's.
	case state.Status == status.Exited:
		e.publish(api.EventExited, state.Reason)
	case state.Status == status.Waiting:
		notify(api.EventNeedsYou, attention.NeedsUser, "needs you", state.Reason)
	case state.Status == status.Error:
		notify(api.EventFailed, attention.NeedsUser, "hit an error", state.Reason)
	case state.Finished:
		notify(api.EventDone, attention.Done, "is done", cmp.Or(state.Task, kindTitle))
	}
}

func (e *entry) Fault(fault any) {
	const reason = "was stopped by a bug in Quay"
	slog.Error("a panel failed", "panel", e.id, "fault", fmt.Sprint(fault), "stack", string(debug.Stack()))
	if p := e.workspace.panel(e.id); p != nil {
		p.Stop(reason)
		e.workspace.shared.Feed.Notice(e.Name() + " " + reason + ". The log has the details, and the other panels are not affected.")
	}
}
