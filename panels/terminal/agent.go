package terminal

import (
	"time"

	"quay/agents"
	"quay/agents/bus"
	"quay/agents/status"
	"quay/panels/api"
	"quay/panels/attention"
	"quay/panels/cards"
	"quay/term"
)

// busTerminal is a terminal as the bus sees it.
type busTerminal struct{ *term.Terminal }

func (t busTerminal) TakesPastes() bool { return t.Modes().BracketedPaste }

// beginAgent puts a started agent on the bus and follows its signals.
func (p *panel) beginAgent(r *run) {
	t := p.terminals
	peer := bus.Peer{
		Party: bus.Party{ID: p.id, Name: p.entry.Name()}, Project: p.entry.Project(),
		Replies: p.cli.Level >= agents.Responder, SkipsPermissions: r.skipsPermissions,
		ShortPastes: p.cli.ShortPastes, DropsEarlyEnter: p.cli.DropsEarlyEnter,
		AttachesEscaped: p.cli.AttachesEscaped,
		Busy:            p.cli.Busy, Draft: r.draft, OnSubmit: t.finder.nudge,
		Dir: p.entry.Spec().Dir, MovedTo: r.movedTo, Forgot: r.forgot, Early: p.early,
		Starting: r.draft == nil || r.tracker.State().Status == status.Starting,
		OnFault:  p.entry.Fault,
	}
	p.early = bus.Early{}
	if read, store := p.cli.StoredAnswer, r.conversation.Store; read != nil {
		peer.FindAnswer = func(prefix string, since time.Time) (string, bool) {
			return status.StoredAnswer(store, read, prefix, since)
		}
	}
	name := peer.Name
	peer.OnKeysKept = func() {
		t.workspace.Feed.Notice(keptKeysNote(name) + " Answer its dialog if it shows one. Ctrl+C drops the text.")
	}
	peer.BeforePrompt = func() { <-t.parts.Turns.Prompting(p.id) }
	peer.OnGate = func(held bus.Message) {
		text := "A message from " + held.From.Name + " is held: " + held.Note
		t.workspace.Feed.Publish(api.Event{Type: api.EventNeedsYou, ID: p.id, Name: held.To.Name, Project: held.Project, Text: t.workspace.Mask(text)})
		t.workspace.Attention.Notify(attention.Notification{Panel: p.id, Kind: attention.NeedsUser, Title: held.To.Name + " needs you", Body: text})
	}
	r.mailbox = t.parts.Bus.Join(peer, busTerminal{r.terminal}, r.tracker.State())
	r.tracker.Mask = t.workspace.Mask
	r.tracker.OnAnswer = func(answer status.Answer) {
		p.activity.noteAnswer(answer.Text, r.tracker, p.terminals.workspace.Mask)
		r.mailbox.Answered(answer)
		p.changed() // It can come after its turn's end, and the session's record must have it.
	}
	r.tracker.OnSessionEnd = func(ended status.Session) { t.parts.Sessions.Conclude(p.session(r, ended)) }
	if pending, _ := r.tracker.ExpectsPrompt(); pending || r.tracker.Unready() {
		p.background(func() { p.watchStart(r) })
	}
	if r.reloading {
		p.background(func() { p.awaitLoad(r) })
	}
	p.background(func() { r.driver.Run(r.alive) })
}

func (p *panel) describeToBus() {
	if p.run.mailbox != nil {
		p.run.mailbox.Describe(p.entry.Name(), p.run.skipsPermissions)
	}
}

// session shows memory one of r's sessions.
func (p *panel) session(r *run, seen status.Session) cards.Session {
	session := cards.Session{
		Session: seen, Thread: &r.thread, Turns: r.tracker.State().Turns,
		Panel: p.entry.Name(), Project: p.entry.Project(), Dir: p.entry.Spec().Dir, Kind: p.cli.Kind, KindTitle: p.cli.Title,
		InTurn: r.tracker.InTurn(), Prompted: r.prompted, Archive: p.cli.Archive, Store: r.conversation.Store,
	}
	if p.checkout.IsWorktree() {
		session.Worktree = p.checkout.Checkout
	}
	if read, store := p.cli.StoredFiles, r.conversation.Store; read != nil {
		session.StoredFiles = func(conversation string) []string { return read(store, conversation) }
	}
	return session
}

// awaitLoad holds back a resumed agent's status until its conversation shows.
func (p *panel) awaitLoad(r *run) {
	historyBefore := r.terminal.HistoryRows()
	for began := time.Now(); r.isAlive() && time.Since(began) < startLimit; time.Sleep(100 * time.Millisecond) {
		// The marks of long turns scroll away.
		if r.command.Loaded(r.terminal.Screen()) || r.terminal.HistoryRows() != historyBefore {
			break
		}
	}
	p.signal(r, func() {
		r.reloading = false
		r.driver.Title(r.tracker, r.terminal.Title())
	})
}

func (p *panel) report(event term.StatusEvent) {
	r := p.run
	wasBlocked := r.report == term.StateBlocked
	if r.report = event.State; wasBlocked && r.report != term.StateBlocked {
		// The dialog was answered in the terminal.
		p.approvals.withdrawAll()
	}
	if event.State == term.StateClear && !p.cli.IsAgent() {
		// A program run from a shell has left, and the shell reports nothing.
		r.tracker.LostSignals("")
	} else {
		r.driver.Report(r.tracker, status.Report{State: string(event.State), Kind: event.Kind, Message: event.Message})
	}
	p.observe()
}
