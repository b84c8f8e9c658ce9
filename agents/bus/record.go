package bus

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"quay/agents/status"
)

// Step is the last thing that the bus set out to do with a message. Each is
// recorded before it is taken, so a later bus may find it not done, but never
// finds more done, and so never types a message twice.
type Step int

const (
	stepNone Step = iota
	stepPrefix
	stepBody
	stepEnter
	stepTurn // the turn was seen to begin
	stepSettled
)

// Record is a message's whole state, as a journal keeps it. Only the first
// record of a message has its Text.
type Record struct {
	Message
	Step  Step `json:",omitempty"`
	Depth int  `json:",omitempty"`
	// Wanted is set if the sending agent waits for the reply, or was promised it. A settled
	// message keeps it until its call has returned, or beside the message that carries the reply.
	Wanted bool `json:",omitempty"`
	// SenderSkips is set if the sender ran without permission checks, and Stale while the Forgotten gate is yet to be passed.
	SenderSkips, Stale bool `json:",omitempty"`
}

func (msg *queuedMessage) record() Record {
	return Record{Message: msg.Message, Step: msg.step, Depth: msg.depth, Wanted: msg.wanted, SenderSkips: msg.senderSkips, Stale: msg.stale}
}

// IsOpen reports whether more may happen to the message.
func (r Record) IsOpen() bool { return r.Step != stepSettled }

// Fail makes r the last record of a message that cannot go on.
func (r *Record) Fail(why string) {
	r.Stranded = r.Step < stepEnter
	r.Step, r.Stage, r.Gate, r.Note, r.Reply = stepSettled, Failed, NoGate, why, ""
}

// Journal keeps records. Its method is called with the bus locked. unsettled
// gives whole records of the open messages, for a journal that starts afresh.
type Journal interface {
	Append(record Record, unsettled func() []Record)
}

func (b *Bus) append(record Record) {
	if b.journal != nil {
		b.journal.Append(record, b.unsettled)
	}
}

// advance records that msg is about to take a step, or has changed.
func (b *Bus) advance(msg *queuedMessage, step Step) {
	msg.step = step
	record := msg.record()
	record.Text = ""
	b.append(record)
}

func (b *Bus) unsettled() (records []Record) {
	for _, msg := range b.trail.messages {
		if !msg.isSettled() {
			records = append(records, msg.record())
		}
	}
	return records
}

// Recover fills an unused bus from an earlier one's records, and has it keep its
// own from now on. Agents that Join get their open messages back; Abandon fails the rest.
func (b *Bus) Recover(records []Record, journal Journal) {
	b.mu.Lock()
	defer b.mu.Unlock()
	latest, told := map[int]Record{}, map[int]bool{}
	for _, record := range records {
		b.numbered, told[record.ReplyTo] = max(b.numbered, record.Number), true
		if record.Text = cmp.Or(record.Text, latest[record.Number].Text); record.Text != "" {
			latest[record.Number] = record
		}
	}
	for _, number := range slices.Sorted(maps.Keys(latest)) {
		record := latest[number]
		// A call that waited was cut off with the earlier bus, so its reply is owed.
		msg := &queuedMessage{Message: record.Message, step: record.Step, depth: record.Depth, wanted: record.Wanted, replyPromised: record.Wanted, settled: make(chan struct{})}
		msg.recovered, msg.awaited, msg.senderSkips, msg.stale = true, record.Wanted, record.SenderSkips, record.Stale
		if b.trail.add(msg); msg.step == stepSettled {
			close(msg.settled)
			if b.trail.settled(msg); msg.wanted && !told[number] {
				b.unreported = append(b.unreported, msg)
			}
		} else {
			b.unclaimed = append(b.unclaimed, msg)
		}
	}
	b.journal = journal
}

// Abandon fails the recovered messages whose agent has not come back, and sends the
// replies that the earlier bus still owed. Messages for the spared agents wait on for them.
func (b *Bus) Abandon(spared ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.isQuitting() {
		return
	}
	for _, msg := range b.unreported {
		b.tellSender(msg)
	}
	b.unreported = nil
	b.unclaimed = slices.DeleteFunc(b.unclaimed, func(msg *queuedMessage) bool {
		if msg.step < stepEnter && slices.Contains(spared, msg.To.ID) {
			msg.Note = msg.To.Name + " could not be started again"
			return false
		}
		msg.Stranded = msg.step < stepEnter
		b.settle(msg, Failed, msg.To.Name+" stopped while Quay was away")
		return true
	})
	b.onChange()
}

// claim gives a joining agent its recovered messages.
func (m *Mailbox) claim() {
	m.bus.unclaimed = slices.DeleteFunc(m.bus.unclaimed, func(msg *queuedMessage) bool {
		switch {
		case msg.To.ID != m.peer.ID:
			return false
		case m.peer.Draft == nil && msg.step >= stepEnter: // Its turn ended with the process before.
			return false
		case m.peer.Draft == nil:
			m.claimAnew(msg)
			m.queue = append(m.queue, msg)
		case msg.step >= stepEnter:
			m.turn = &turn{message: msg, submitted: msg.Sent, turnsBefore: m.state.Turns, enter: sentEnter{message: msg}, recovered: true}
		default:
			m.queue = append(m.queue, msg)
		}
		return true
	})
	if m.changed(); m.peer.Draft == nil {
		m.announceGate()
	}
}

// resume takes up whatever an earlier bus was in the middle of.
func (m *Mailbox) resume() {
	at := slices.IndexFunc(m.queue, func(msg *queuedMessage) bool { return msg.step != stepNone })
	if m.turn == nil && at < 0 {
		return
	}
	if m.turn != nil {
		m.recheckMentions(m.turn.message)
	} else {
		m.recheckMentions(m.queue[at])
	}
	// What was sent just before is still to be drawn.
	m.attentive.Store(true)
	m.awaitStill(m.bus.timing.Quiet, m.bus.timing.Echo, func() bool { return m.left })
	if m.turn != nil {
		m.resumeTurn(m.turn)
	} else if at = slices.IndexFunc(m.queue, func(msg *queuedMessage) bool { return msg.step != stepNone }); at >= 0 {
		m.resumeTyping(m.queue[at])
	}
	if m.turn != nil {
		m.followTurn()
	}
}

func (m *Mailbox) resumeTurn(t *turn) {
	if t.message.isSettled() {
		return
	}
	if t.message.step == stepEnter && !t.began && !t.userSpoke && m.state.Status == status.Idle && m.obstacle(t.message) == "" && m.showsWhole(t.message) {
		// The Enter may have been lost. If it was not, this one meets an empty box.
		_ = m.terminal.Send([]byte{'\r'})
	}
	t.began = true
	t.observe(m.state)
}

func (m *Mailbox) showsWhole(msg *queuedMessage) bool {
	screen := m.screen()
	if at := strings.LastIndex(screen, msg.marker()); at >= 0 {
		return strings.Contains(screen[at:], msg.ending())
	}
	// Only a body that is too tall for the screen can have pushed its prefix off it.
	return len(msg.Text) > shortPaste && strings.Contains(screen, msg.ending())
}

func (m *Mailbox) resumeTyping(msg *queuedMessage) {
	t := &typing{message: msg}
	_, after, _ := beside(m.terminal.Screen(), msg.prefix())
	m.typing = t
	switch shown := m.echoes(t) > 0; {
	case msg.step == stepBody && m.showsWhole(msg):
		t.whole = true
		m.pressEnter(t)
	case msg.step == stepBody && (!shown || after != ""):
		t.whole = true
		m.withdraw()
	case shown:
		m.withdraw() // A lone prefix is taken back, and the message begun again.
		m.await(m.bus.timing.Echo, func() bool { return m.echoes(t) == 0 })
	}
	m.typing = nil
}

// Consent is the user's answer to an Escalation.
type Consent struct {
	From, To string
	Allowed  bool
}

// Consents returns the answers that hold, in order.
func (b *Bus) Consents() (consents []Consent) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for pair, allowed := range b.consents {
		consents = append(consents, Consent{pair.from, pair.to, allowed})
	}
	slices.SortFunc(consents, func(a, b Consent) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return consents
}

// RecoverConsents honours an earlier bus's answers where both agents have joined this one.
// As ever, an answer ends with either of them.
func (b *Bus) RecoverConsents(consents []Consent) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range consents {
		if b.mailboxes[c.From] != nil && b.mailboxes[c.To] != nil {
			b.consents[pair{c.From, c.To}] = c.Allowed
		}
	}
}

// Draft is what a later bus needs to know of the user's draft.
type Draft struct {
	Present, Multiline bool
	Early              Early
}

// Draft returns what to pass to Join after a restart.
func (m *Mailbox) Draft() Draft {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	return Draft{m.draft.certainty == present, m.draft.multiline, m.startup.early}
}

// recovered is in doubt at best: keys may have followed the last note of it.
func (d *Draft) recovered() draft {
	switch {
	case d == nil:
		return draft{}
	case d.Present:
		return draft{certainty: present, lost: true, multiline: d.Multiline}
	}
	return draft{certainty: unsure, lost: true}
}
