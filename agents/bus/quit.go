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
	for _, l := range b.trail.letters {
		if l.requeued != nil && slices.Contains(cutOff, l.To.ID) {
			b.append(*l.requeued)
			l.requeued = nil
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

// strand fails a queued message because its agent has stopped. The sender of Quay's own sends them again.
func (m *Mailbox) strand(l *letter, reason string) {
	if !l.awaited && l.From != Quay {
		l.requeued = new(l.record())
	}
	l.Stranded = true
	m.discard(l, fmt.Sprintf("%s %s before it was delivered", m.peer.Name, reason))
}

// forgetStranded leaves the messages that failed with an agent's earlier process failed for good.
func (m *Mailbox) forgetStranded() {
	for _, l := range m.bus.trail.letters {
		if l.To.ID == m.peer.ID {
			l.requeued = nil
		}
	}
}

// Expected lists the agents that recovered messages wait for: their targets, and the senders that are owed a reply.
func (b *Bus) Expected() (ids []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, l := range b.unclaimed {
		if l.step >= stepEnter {
			continue
		}
		if ids = append(ids, l.To.ID); l.wanted {
			ids = append(ids, l.From.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// claimAnew gives a message to a later process of its agent. Nothing of it is in that one's box,
// and what the user allowed was about the process before.
func (m *Mailbox) claimAnew(l *letter) {
	l.stale = l.stale || m.peer.Forgot
	if l.Gate == NoGate || l.Gate == Escalation {
		l.Gate = m.gateFor(l)
	}
	m.bus.advance(l, stepNone)
}

// gateFor is the first question that the user has to answer before l is typed.
func (m *Mailbox) gateFor(l *letter) Gate {
	switch {
	case m.escalates(l):
		return Escalation
	case l.stale:
		return Forgotten
	case l.depth > MaxChain:
		return LongChain
	}
	return NoGate
}

// escalates reports whether l goes from an agent that must ask permission to one that need not, without the user's consent.
func (m *Mailbox) escalates(l *letter) bool {
	return m.peer.SkipsPermissions && l.From.ID != "" && l.ReplyTo == 0 && !l.senderSkips && !m.bus.consents[pair{l.From.ID, l.To.ID}]
}

// announceGate tells of the first message that needs the user.
func (m *Mailbox) announceGate() {
	if at := slices.IndexFunc(m.queue, (*letter).isGated); at >= 0 && m.peer.OnGate != nil {
		m.peer.OnGate(m.queue[at].Message)
	}
}

func (l *letter) isGated() bool { return l.Gate != NoGate }

func (b *Bus) findUnclaimed(number int) int {
	return slices.IndexFunc(b.unclaimed, func(l *letter) bool { return l.Number == number })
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
