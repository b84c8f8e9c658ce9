package bus

import (
	"fmt"
	"slices"
)

// Quit comes before the agents leave because Quay is quitting. From then on their queued messages
// stay as they are in the journal, for the next bus, and those who wait for one are released.
//
// cutOff are agents that the same shutdown has ended already. The messages that failed with them are
// queued again in the journal, but for those whose sender has been told, and may have acted on that.
func (b *Bus) Quit(cutOff ...string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.isQuitting() {
		close(b.quitting)
	}
	for _, msg := range b.trail.messages {
		if msg.requeued != nil && slices.Contains(cutOff, msg.To.ID) {
			b.append(*msg.requeued)
			msg.requeued = nil
		}
	}
}

func (b *Bus) isQuitting() bool {
	select {
	case <-b.quitting:
		return true
	default:
		return false
	}
}

func errKept(m Message) error {
	return fmt.Errorf("Quay is quitting. Message #%d stays queued, and reaches %s when Quay starts again.", m.Number, m.To.Name)
}

// failUntyped fails a queued message because its agent has stopped. The sender of Quay's own sends them again.
func (m *Mailbox) failUntyped(msg *queuedMessage, reason string) {
	if !msg.awaited && msg.From != Quay {
		msg.requeued = new(msg.record())
	}
	msg.Stranded = true
	m.discard(msg, fmt.Sprintf("%s %s before it was delivered", m.peer.Name, reason))
}

// forgetStranded leaves the messages that failed with an agent's earlier process failed for good.
func (m *Mailbox) forgetStranded() {
	for _, msg := range m.bus.trail.messages {
		if msg.To.ID == m.peer.ID {
			msg.requeued = nil
		}
	}
}

// Expected lists the agents that recovered messages wait for: their targets, and the senders that are owed a reply.
func (b *Bus) Expected() (ids []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, msg := range b.unclaimed {
		if msg.step >= stepEnter {
			continue
		}
		if ids = append(ids, msg.To.ID); msg.wanted {
			ids = append(ids, msg.From.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// claimAnew gives a message to a later process of its agent. Nothing of it is in that one's box,
// and what the user allowed was about the process before.
func (m *Mailbox) claimAnew(msg *queuedMessage) {
	msg.stale = msg.stale || m.peer.Forgot
	if msg.Gate == NoGate || msg.Gate == Escalation {
		msg.Gate = m.gateFor(msg)
	}
	m.bus.advance(msg, stepNone)
}

// gateFor is the first question that the user has to answer before msg is typed.
func (m *Mailbox) gateFor(msg *queuedMessage) Gate {
	switch {
	case m.escalates(msg):
		return Escalation
	case msg.stale:
		return Forgotten
	case msg.depth > MaxChain:
		return LongChain
	}
	return NoGate
}

// escalates reports whether msg goes from an agent that must ask permission to one that need not, without the user's consent.
func (m *Mailbox) escalates(msg *queuedMessage) bool {
	return m.peer.SkipsPermissions && msg.From.ID != "" && msg.ReplyTo == 0 && !msg.senderSkips && !m.bus.consents[pair{msg.From.ID, msg.To.ID}]
}

// announceGate tells of the first message that needs the user.
func (m *Mailbox) announceGate() {
	if at := slices.IndexFunc(m.queue, (*queuedMessage).isGated); at >= 0 && m.peer.OnGate != nil {
		m.peer.OnGate(m.queue[at].Message)
	}
}

func (msg *queuedMessage) isGated() bool { return msg.Gate != NoGate }

func (b *Bus) findUnclaimed(number int) int {
	return slices.IndexFunc(b.unclaimed, func(msg *queuedMessage) bool { return msg.Number == number })
}

func (b *Bus) dropUnclaimed(number int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := b.findUnclaimed(number)
	if at >= 0 {
		b.settle(b.unclaimed[at], Failed, "the user dropped it")
		b.unclaimed = slices.Delete(b.unclaimed, at, at+1)
	}
	return at >= 0
}
