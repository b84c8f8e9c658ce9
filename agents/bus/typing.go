package bus

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"

	"quay/agents/status"
)

// maxRetryPause is the longest pause between pastes that a dialog drops.
const maxRetryPause = 30 * time.Second

// typing is a message on its way into an input box.
type typing struct {
	message *queuedMessage
	// stale counts the copies of the marker that were on screen beforehand.
	stale int
	// pasted is when the prefix was last sent.
	pasted time.Time
	// whole is set once the body has been sent and only Enter is missing.
	whole bool
}

// typeIn pastes the prefix, waits to see it, pastes the body and presses Enter.
// It reports whether Enter was pressed; if not, the message is still queued, or
// has been settled.
func (m *Mailbox) typeIn(msg *queuedMessage) bool {
	t := &typing{message: msg, stale: strings.Count(m.screen(), msg.marker())}
	m.typing = t
	m.bus.advance(msg, stepPrefix)
	if m.pastePrefix(t) && m.readyForBody(t) && m.landedAlone(t) {
		m.pasteBody(t)
	}
	if m.typing == t {
		m.typing = nil
	}
	return m.turn != nil
}

func (m *Mailbox) screen() string { return withoutSpacing(m.terminal.Screen()) }

// echoes counts the copies of the prefix that typing has put on screen.
func (m *Mailbox) echoes(t *typing) int {
	return strings.Count(m.screen(), t.message.marker()) - t.stale
}

// pastePrefix goes on until the prefix shows while the agent is ready for the rest.
func (m *Mailbox) pastePrefix(t *typing) bool {
	over := func() bool { return m.typing != t || m.left }
	ready := func() bool { return m.obstacle(t.message) == "" }
	shown := func() bool { return over() || m.echoes(t) > 0 }
	for tries, pause := 1, m.bus.timing.Echo; ; tries, pause = tries+1, min(2*pause, maxRetryPause) {
		before, state := m.screen(), m.state
		t.pasted = time.Now()
		if !m.send(t.message, paste(t.message.prefix())) {
			return false
		}
		if !m.await(m.bus.timing.Echo, shown) {
			m.pastesIgnored = true
			m.explainHolds()
			m.await(pause-m.bus.timing.Echo, func() bool { return shown() || m.state != state })
			// A CLI that has drawn nothing since may just not have read it yet.
			m.await(forever, func() bool { return shown() || m.state != state || m.screen() != before })
		}
		if tries > 1 {
			// A slow CLI may not have dropped the earlier pastes, and show them one by one.
			m.await(m.bus.timing.Echo, func() bool { return over() || m.echoes(t) >= tries })
		}
		m.await(forever, func() bool { return over() || ready() })
		if over() {
			return false
		}
		if echoes := m.echoes(t); echoes > 0 {
			m.pastesIgnored = false
			m.erase(t, min(echoes, tries)-1)
			return true
		}
	}
}

// announcePrompt lets the agent's owner get ready for a turn.
func (m *Mailbox) announcePrompt() {
	if before := m.peer.BeforePrompt; before != nil {
		m.bus.mu.Unlock()
		defer m.bus.mu.Lock()
		before()
	}
}

// readyForBody judges the mentions, again if the agent has stopped being ready meanwhile.
func (m *Mailbox) readyForBody(t *typing) bool {
	over := func() bool { return m.typing != t || m.left }
	ready := func() bool { return m.obstacle(t.message) == "" }
	prepare := func() {
		m.announcePrompt()
		m.recheckMentions(t.message)
	}
	for prepare(); !over() && !ready(); prepare() {
		m.await(forever, func() bool { return over() || ready() })
	}
	return !over()
}

// landedAlone takes the prefix back if it has joined the user's text, a question
// or a shell command.
func (m *Mailbox) landedAlone(t *typing) bool {
	rows, prefix := m.terminal.Screen(), t.message.prefix()
	if answersQuestion(rows, prefix) || inShellMode(rows, prefix) || m.state.Presumed && !t.message.forced && fillsField(rows, prefix) ||
		m.draft.certainty == unsure && !t.message.forced && joinsDraft(rows, prefix) {
		m.withdraw()
		m.draft.certainty, m.draft.lost, t.message.forced = present, true, false
		return false
	}
	return true
}

func (m *Mailbox) pasteBody(t *typing) {
	msg, before := t.message, m.screen()
	m.bus.advance(msg, stepBody)
	body := msg.body(m.peer.ShortPastes)
	if m.peer.AttachesEscaped {
		body = bytes.ReplaceAll(body, []byte(`\@`), []byte(`\@\`))
	}
	if !m.send(msg, body) {
		return
	}
	t.whole = true
	over := func() bool { return m.typing != t }
	// Some CLIs take an Enter that comes with a paste for a line break. A CLI
	// that replies is past the paste once it shows the end of it; a long paste
	// may show only as a placeholder, and then the screen must come to rest.
	ending := msg.ending()
	seen := strings.Count(before, ending)
	pasteIsOver := func() bool { return over() || m.peer.Replies && strings.Count(m.screen(), ending) > seen }
	// A spinner moves the screen too; only a change beside the prefix shows that the paste was read.
	m.await(m.bus.timing.Stall, func() bool { return pasteIsOver() || msg.textAfterPrefix(m.screen()) != msg.textAfterPrefix(before) })
	m.awaitStill(m.bus.timing.Settle, m.bus.timing.Echo, pasteIsOver)
	m.pressEnter(t)
}

// pressEnter waits until that is safe.
func (m *Mailbox) pressEnter(t *typing) {
	if m.pastesIgnored = m.typing == t && m.isCovered(t); m.pastesIgnored {
		m.explainHolds()
	}
	if m.await(forever, func() bool { return m.typing != t || m.takesEnter(t) }) && m.typing == t {
		m.submit(t)
	}
}

func (m *Mailbox) takesEnter(t *typing) bool {
	return m.obstacle(t.message) == "" && !m.isCovered(t) && (t.message.forced || !m.looksBusy())
}

// isCovered reports whether typed text has left the screen of a CLI that would
// not report a dialog in its place.
func (m *Mailbox) isCovered(t *typing) bool {
	if !m.state.IsGuessed() || m.echoes(t) > 0 {
		return false
	}
	// A tall body can push its prefix out of the box.
	ending := t.message.ending()
	return len(ending) < endingBytes || !strings.Contains(m.screen(), ending)
}

// textAfterPrefix is the lowest copy of the marker on a squeezed screen with the
// little that follows it, or "" once it has scrolled away.
func (msg *queuedMessage) textAfterPrefix(screen string) string {
	at := strings.LastIndex(screen, msg.marker())
	if at < 0 {
		return ""
	}
	return cutAt(screen[at:], len(msg.marker())+4)
}

const endingBytes = 24

// ending is the end of the body as it shows in a squeezed screen.
func (msg *queuedMessage) ending() string {
	text := withoutSpacing([]string{msg.typed()})
	return text[max(0, len(text)-endingBytes):]
}

// awaitStill waits until the screen has not changed for pause, or done holds,
// or limit has passed.
func (m *Mailbox) awaitStill(pause, limit time.Duration, done func() bool) {
	for began := time.Now(); time.Since(began) < limit && !done(); {
		before := m.screen()
		if !m.await(pause, func() bool { return done() || m.screen() != before }) {
			return
		}
	}
}

func (m *Mailbox) submit(t *typing) {
	msg, rows := t.message, m.terminal.Screen()
	m.typing, m.pastesIgnored, m.startup.over = nil, false, true
	msg.Stage, msg.Note = Delivered, ""
	m.bus.advance(msg, stepEnter)
	m.noteSubmission(msg.prefix()+msg.typed(), "")
	if !m.send(msg, []byte{'\r'}) {
		return
	}
	m.queue = without(m.queue, msg)
	m.turn = &turn{message: msg, submitted: time.Now(), turnsBefore: m.state.Turns, enter: sentEnter{msg, msg.marker(), rows, m.draft.lastKey}}
	m.draft.clear()
	m.explainHolds()
	m.bus.onChange()
}

// yieldToUser clears the way for a key of the user's: a whole message is
// submitted ahead of it, and a lone prefix is taken back.
func (m *Mailbox) yieldToUser() {
	if t := m.typing; t != nil && t.whole && m.takesEnter(t) {
		m.submit(t)
	} else if t != nil {
		m.withdraw()
	}
}

// withdraw stops typing. A prefix is erased; a body cannot be counted back out,
// so it is left to the user as their draft and is not typed again.
func (m *Mailbox) withdraw() {
	t := m.typing
	m.typing = nil
	switch {
	case t.whole:
		m.draft.certainty, m.draft.lost = present, true
		m.queue = without(m.queue, t.message)
		m.bus.settle(t.message, Failed, "it was typed into "+m.peer.Name+" but not submitted")
	case m.state.Status == status.Waiting && (!m.state.Presumed || m.echoes(t) == 0):
		m.draft.doubt()
	case m.echoes(t) > 0, !m.pastesIgnored && m.draft.certainty == empty && time.Since(t.pasted) < m.bus.timing.Echo:
		m.erase(t, 1)
	}
	if !t.whole && !t.message.isProbe() {
		m.bus.advance(t.message, stepNone)
	}
}

func (m *Mailbox) erase(t *typing, copies int) {
	if copies > 0 {
		// A terminal that takes no input has lost the prefix along with its program.
		_ = m.terminal.Send(bytes.Repeat([]byte{0x7f}, copies*utf8.RuneCountInString(t.message.prefix())))
	}
}

func (m *Mailbox) send(msg *queuedMessage, data []byte) bool {
	err := m.terminal.Send(data)
	if err != nil {
		m.typing = nil
		m.discard(msg, m.peer.Name+" is not reading its input")
	}
	return err == nil
}
