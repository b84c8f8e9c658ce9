package bus

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
)

// turn is the agent's work on a delivered message.
type turn struct {
	message     *queuedMessage
	submitted   time.Time
	turnsBefore int
	enter       sentEnter

	// recovered is set if an earlier bus submitted the message.
	recovered bool

	began bool
	// end is the state that the turn ended in, or nil while it runs.
	end *status.State
	// userSpoke is set once the user submits a prompt: a later turn is theirs.
	userSpoke bool
	// superseded is set once such a turn has begun.
	superseded bool
	answer     *status.Answer
}

func (t *turn) observe(state status.State) {
	t.began = t.began || state.Turns > t.turnsBefore || state.Status == status.Waiting && !state.Presumed
	running := state.Status == status.Working || state.Status == status.Waiting
	switch {
	case !t.began:
	case !running && t.end == nil, state.Status == status.Error && t.end.Status == status.Error && !t.superseded:
		// The reason for an error can trail it.
		t.end = &state
	case running && t.end != nil && t.userSpoke:
		t.superseded = true
	case running && t.end != nil:
		// Work that nobody else asked for is this turn going on: Codex pauses
		// after connecting its tools, and Claude Code for background tasks.
		t.end = nil
	}
}

func (t *turn) isAnsweredBy(answer status.Answer) bool {
	// The tracker of a recovered turn may have missed its prompt.
	if answer.Anonymous || t.recovered && len(answer.Prompts) == 0 {
		return (t.began || t.recovered) && !t.userSpoke
	}
	// Codex lists the prompts of earlier turns too. Later ones are part of this
	// turn only if they joined it before it ended.
	at := slices.IndexFunc(answer.Prompts, t.message.asks)
	return at >= 0 && (at == len(answer.Prompts)-1 || !t.superseded)
}

// followTurn sees a delivered message through to its answer.
func (m *Mailbox) followTurn() {
	t, name := m.turn, m.peer.Name
	defer func() { m.turn = nil }()
	begun := func() bool { return t.began || t.message.isSettled() }
	began := m.followEnter(&t.enter, begun)
	if !began && m.peer.DropsEarlyEnter {
		// Such a CLI may also take the message, and go on loading before it begins on it.
		began = m.await(loadingStalls*m.bus.timing.Stall, begun)
	}
	if !began && !m.left && !t.message.isSettled() && m.peer.FindAnswer != nil {
		// A turn can be over before the CLI has shown it in its title.
		if text, found := m.findAnswer(t); found {
			t.answer = &status.Answer{Text: text}
			m.finishTurn()
			return
		}
	}
	if !began {
		// The text is probably still in the box, perhaps with the cursor on a fresh line below
		// it, where the next message would look alone and be sent with it. A late turn clears
		// this, unless the user has typed since.
		m.draft.submitted = m.draft.certainty == empty
		m.draft.certainty, m.draft.lost = present, true
		m.bus.settle(t.message, Failed, name+" stalled: the text was typed and Enter pressed, but no turn began")
		return
	}
	if !m.peer.Replies {
		m.bus.settle(t.message, Delivered, cannotReply(m.peer))
		return
	}
	m.followSilentTurn(t)
	for !t.message.isSettled() {
		m.await(forever, func() bool { return t.message.isSettled() || t.end != nil })
		if m.left || t.message.isSettled() {
			return
		}
		if !m.awaitLastWord(t) {
			m.finishTurn()
		}
	}
}

const loadingStalls = 5

// followSilentTurn is for a CLI that can answer but says nothing of its status. Its turn is over once
// its screen has rested. The message is left unsettled if the CLI begins to signal after all.
func (m *Mailbox) followSilentTurn(t *turn) {
	over := func() bool { return m.left || t.began || t.message.isSettled() }
	for moved := true; moved && !over(); {
		before := m.screen()
		moved = m.await(m.bus.timing.Answer, func() bool { return over() || m.screen() != before })
	}
	var text string
	found := false
	if !over() && m.peer.FindAnswer != nil {
		text, found = m.findAnswer(t)
	}
	switch {
	case over():
	case found:
		t.answer = &status.Answer{Text: text}
		m.finishTurn()
	default:
		m.bus.settle(t.message, Delivered, m.peer.Name+" has the message, but its CLI gives no signals, so no reply will come")
	}
}

// awaitLastWord gives an ended turn time to report its answer or to go on, and
// reports whether it did.
func (m *Mailbox) awaitLastWord(t *turn) bool {
	timing := m.bus.timing
	moved := func() bool { return t.message.isSettled() || t.end == nil }
	switch {
	case t.answer != nil:
		return m.await(timing.Background, func() bool { return moved() || t.userSpoke || len(m.queue) > 0 }) && moved()
	case t.end.Status == status.Error && t.end.Reason == "":
		return m.await(timing.Answer, func() bool { return moved() || t.end.Reason != "" }) && moved()
	case !t.end.Finished && !t.recovered:
		return m.await(timing.Quiet, moved)
	case m.peer.FindAnswer == nil:
		return m.await(timing.Answer, moved)
	}
	for began := time.Now(); time.Since(began) < timing.Answer && !m.left; {
		if m.await(2*timing.Settle, moved) {
			return true
		}
		if text, found := m.findAnswer(t); found {
			t.answer = &status.Answer{Text: text}
			return false
		}
	}
	return moved()
}

// findAnswer unlocks the bus while it reads the disk.
func (m *Mailbox) findAnswer(t *turn) (string, bool) {
	find, prefix := m.peer.FindAnswer, strings.TrimSpace(t.message.prefix())
	m.bus.mu.Unlock()
	defer m.bus.mu.Lock()
	return find(prefix, t.submitted)
}

// finishTurn settles the delivered message with what its turn came to.
func (m *Mailbox) finishTurn() {
	t, name := m.turn, m.peer.Name
	switch msg := t.message; {
	case msg.isSettled():
	case t.answer != nil && !t.answer.Provisional:
		msg.Reply = t.answer.Text
		m.bus.settle(msg, Answered, "")
	case t.end.Status == status.Error:
		m.bus.settle(msg, Failed, name+"'s turn ended in an error ("+cmp.Or(t.end.Reason, "it gave no reason")+")")
	case t.end.Status != status.Idle:
		m.bus.settle(msg, Failed, name+" stopped before it answered")
	case t.answer != nil:
		msg.Reply = t.answer.Text + "\n\n(" + name + " still had background tasks running when it wrote this.)"
		m.bus.settle(msg, Answered, "")
	case t.end.Finished && !t.userSpoke:
		m.bus.settle(msg, Failed, name+" finished its turn, but its CLI did not report the answer")
	default:
		m.bus.settle(msg, Failed, name+" was interrupted before it answered")
	}
}
