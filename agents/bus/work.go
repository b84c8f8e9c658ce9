package bus

import "time"

// Work is what an agent has been given and its status does not show yet.
type Work struct {
	// Open is set while there is any. Held says why it does not get on, if it does not.
	Open bool
	Held string
	// Until, if set, is when it stops counting although nothing else has changed.
	Until time.Time
}

// Work covers queued messages, kept keys, a prompt whose turn has yet to begin and an answer that trails its turn.
func (m *Mailbox) Work() Work {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	timing, now := m.bus.timing, time.Now()
	// An Enter that may only have closed a menu is given less time than one that sent a prompt.
	begins := m.draft.lastKey.Add(timing.Echo)
	if m.draft.prompt != "" && m.peer.Replies {
		begins = m.draft.lastKey.Add(timing.Stall)
	}
	switch answers := m.unansweredSince.Add(timing.Answer); {
	case len(m.queue) > 0:
		return Work{Open: true, Held: m.queue[0].Note}
	case m.turn != nil && !m.turn.message.isSettled():
		return Work{Open: true}
	case m.startup.keepsKeys():
		return Work{Open: true, Held: m.peer.Name + " is not taking text yet", Until: now.Add(timing.Quiet)}
	case m.draft.submitted && now.Before(begins):
		return Work{Open: true, Until: begins}
	case now.Before(answers):
		return Work{Open: true, Until: answers}
	}
	return Work{}
}

// IsSettled reports whether nothing more will happen to a message.
func (m Message) IsSettled() bool {
	return m.Stage == Answered || m.Stage == Failed || m.Stage == Delivered && m.Note != ""
}
