package terminal

import (
	"reflect"
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/cards"
	"quay/panels/store"
	"quay/term/exactjson"
)

// note is what a later Quay needs to go on with a program that is still running. It lives
// only in the keeper's memory. Its field names are part of the keeper's protocol.
type note struct {
	Panel            store.Panel
	Link             agents.Link
	Conversation     conversation
	ResumeWarning    string `json:"Amnesia"`
	SkipsPermissions bool
	Tracker          status.Saved
	// Report is the state of the last OSC 7501 report that Tracker has had.
	Report       string
	Draft        bus.Draft
	Since        time.Time
	Unread       bool
	Typed        api.Typed
	Thread       cards.Thread
	MovedTo      string
	Form         agents.Form
	ApprovalHook bool
}

func (n note) encode() []byte {
	data, _ := exactjson.Marshal(n) // This type always encodes.
	return data
}

func (p *panel) note(r *run) note {
	n := note{
		Panel: p.entry.Saved(), Link: r.link, Conversation: r.conversation, ResumeWarning: p.resumeWarning,
		SkipsPermissions: r.skipsPermissions, Tracker: r.tracker.Save(), Report: string(r.report),
		Since: p.activity.since, Unread: p.terminals.workspace.View.Unread(p.id), Thread: r.thread, MovedTo: r.movedTo,
		Form: r.options.Form, ApprovalHook: r.options.ApprovalHook,
	}
	if p.save(&n.Panel); r.mailbox != nil {
		n.Draft = r.mailbox.Draft()
	}
	if typed := p.typist.state(); typed.Stage == api.TypedAtPrompt {
		n.Typed = typed
	}
	return n
}

// LeaveNotes brings the keeper's notes up to date. It blocks.
func (t *Terminals) LeaveNotes() {
	t.notes.Lock()
	defer t.notes.Unlock()
	for _, p := range t.all() {
		var now note
		p.mu.Lock()
		p.takeSubmissions()
		r := p.run
		alive := r.isAlive()
		if alive {
			now = p.note(r)
		}
		p.mu.Unlock()
		if alive && !reflect.DeepEqual(now, r.noted) {
			r.noted = now
			r.process.SetNote(now.encode())
		}
	}
}

// withdrawNote tells a later Quay to end the program and not to take it up.
func (t *Terminals) withdrawNote(r *run) {
	t.notes.Lock()
	defer t.notes.Unlock()
	r.process.SetNote(nil)
}
