package bus

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"quay/agents/status"
	"quay/agents/transcript"
)

// Terminal is the part of an agent's terminal that the bus uses. Its methods
// are called with the bus locked, and must not block or call the bus.
type Terminal interface {
	Screen() []string
	// TakesPastes reports whether bracketed paste is on. Without it the letters
	// of a message would be keys, and keys answer dialogs.
	TakesPastes() bool
	Send([]byte) error
}

// Peer describes an agent to the bus.
type Peer struct {
	Party
	Project string
	// Dir is the folder that the agent was started in, and MovedTo the one that it last said it was in.
	Dir, MovedTo string
	// Replies is set for a CLI that reports its answers.
	Replies          bool
	SkipsPermissions bool
	// ShortPastes is set for a CLI that tells its model to distrust a long paste.
	ShortPastes bool
	// AttachesEscaped is set for a CLI that attaches the file of a mention even after a backslash.
	AttachesEscaped bool
	// DropsEarlyEnter is set for a CLI that takes text, and ignores Enter, until it has loaded.
	DropsEarlyEnter bool
	// FindAnswer, if set, looks for an answer that the CLI failed to report.
	FindAnswer func(prefix string, since time.Time) (string, bool)
	// Busy, if set, reads from the screen of a CLI with no status that a turn is running.
	Busy func(rows []string) bool
	// OnFault is told of a panic in the mailbox, which then delivers no more.
	OnFault func(fault any)
	// OnGate, if set, is told when a message for this agent comes to need the user
	// and no other does. It is called with the bus locked.
	OnGate func(Message)
	// BeforePrompt, if set, is waited for before a message is submitted. It is called with the bus unlocked.
	BeforePrompt func()
	// OnSubmit, if set, is told that TakeSubmissions has something. It is called with the bus locked.
	OnSubmit func()
	// OnKeysKept, if set, is told that text which the user typed has waited a while for the input box.
	// It is called with the bus locked.
	OnKeysKept func()
	// Draft is set for an agent that was on an earlier bus.
	Draft *Draft
	// Starting is set while the CLI has yet to show its input box, and Early is what the user has typed for it so far.
	Starting bool
	Early    Early
	// Forgot is set for an agent that could not resume its conversation.
	Forgot bool
}

// Mailbox delivers one agent's messages, in order and one a turn. The agent's
// owner feeds it the agent's state, answers, output and the user's keys.
type Mailbox struct {
	bus      *Bus
	terminal Terminal
	wake     chan struct{}
	// gone is closed when the agent has left.
	gone chan struct{}
	// attentive spares a terminal's output the cost of waking an idle mailbox.
	attentive atomic.Bool

	// The rest is guarded by the bus's lock.
	peer    Peer
	state   status.State
	draft   draft
	startup startup
	queue   []*queuedMessage
	typing  *typing
	turn    *turn
	awaited []*queuedMessage // what this agent's blocked calls wait on
	// unansweredSince is when a turn finished whose answer has yet to come, and answered is set once a turn has had one.
	unansweredSince time.Time
	answered        bool
	// submissions are what the user and the bus have submitted, until they are taken.
	submissions []transcript.Prompt
	// pastesIgnored is set while pastes do not show, which is how dialogs behave.
	pastesIgnored bool
	// restless is set while a CLI with no status is seen to be drawing.
	restless bool
	left     bool
}

// Join puts an agent on the bus until its mailbox's Leave, or until it joins again.
func (b *Bus) Join(peer Peer, terminal Terminal, state status.State) *Mailbox {
	m := &Mailbox{bus: b, terminal: terminal, peer: peer, state: state, draft: peer.Draft.recovered(), wake: make(chan struct{}, 1), gone: make(chan struct{})}
	m.startup = startup{early: peer.Early, over: !peer.Starting}
	if m.startup.observe(status.State{}, state); peer.Draft != nil {
		m.startup.early = peer.Draft.Early
	} else {
		m.startup.blank = m.screen()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if earlier := b.mailboxes[peer.ID]; earlier != nil {
		m.takeOver(earlier)
	}
	b.mailboxes[peer.ID] = m
	m.forgetStranded()
	m.claim()
	go m.run()
	switch {
	case !peer.Starting:
		m.startup.drawn = time.Now()
	case state.Status == status.Unknown && peer.Busy == nil:
		go m.watchStartup(3 * b.timing.Echo)
	default:
		go m.watchStartup(b.timing.slowStart())
	}
	m.startup.textOnly = m.startup.early.Text != ""
	m.beginWatchingKeptKeys()
	return m
}

// takeOver goes on from the mailbox of a program that refused its command line, and so was typed nothing.
func (m *Mailbox) takeOver(earlier *Mailbox) {
	m.queue, m.startup.early = earlier.queue, earlier.startup.early
	earlier.queue, earlier.typing, earlier.left = nil, nil, true
	close(earlier.gone)
	earlier.nudge()
	for _, msg := range m.queue {
		m.claimAnew(msg)
	}
}

// Leave takes the agent off the bus, and fails its messages with the reason,
// such as "exited". After Quit, those that are queued are kept for the next bus.
func (m *Mailbox) Leave(reason string) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	if m.left {
		return
	}
	m.saveEarly()
	m.left = true
	close(m.gone)
	delete(m.bus.mailboxes, m.peer.ID)
	for key := range m.bus.consents {
		if key.from == m.peer.ID || key.to == m.peer.ID {
			delete(m.bus.consents, key)
		}
	}
	if m.turn != nil {
		m.bus.settle(m.turn.message, Failed, fmt.Sprintf("%s %s before it answered", m.peer.Name, reason))
	}
	if m.bus.isQuitting() {
		m.queue, m.typing = nil, nil
	}
	for len(m.queue) > 0 {
		m.failUntyped(m.queue[0], reason)
	}
	m.changed()
}

// Describe changes what may change about a running agent.
func (m *Mailbox) Describe(name string, skipsPermissions bool) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	m.peer.Name, m.peer.SkipsPermissions = name, skipsPermissions
	// A CLI may tell of its mode only after messages have been queued.
	asked := slices.ContainsFunc(m.queue, (*queuedMessage).isGated)
	for _, msg := range m.queue {
		if msg.step == stepNone && msg.Gate != Escalation && m.escalates(msg) {
			msg.Gate = Escalation
			m.bus.advance(msg, stepNone)
		}
	}
	if m.changed(); !asked {
		m.announceGate()
	}
}

// Observe takes the agent's state after each change.
func (m *Mailbox) Observe(state status.State) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	if state.Turns > m.state.Turns {
		m.draft.turnBegan()
		m.answered, m.unansweredSince = false, time.Time{}
	}
	if state.Finished && !m.state.Finished && m.peer.Replies && !m.answered {
		m.unansweredSince = time.Now()
	}
	if m.turn != nil {
		if m.turn.observe(state); m.turn.began && m.turn.message.step == stepEnter {
			m.bus.advance(m.turn.message, stepTurn)
		}
	}
	m.startup.observe(m.state, state)
	m.state = state
	m.changed()
}

// Answered takes an answer. One to any other prompt is ignored.
func (m *Mailbox) Answered(answer status.Answer) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	m.answered, m.unansweredSince = true, time.Time{}
	if m.turn == nil || !m.turn.isAnsweredBy(answer) {
		return
	}
	m.turn.answer = &answer
	if !answer.Provisional {
		m.finishTurn()
	}
	m.changed()
}

// Keys takes the user's input, and calls pass to send it on to the program. So a half-typed
// message gets out of its way first, and a message that it sets free cannot overtake it.
// Keys that could meet a dialog which the user has not seen are kept instead, and pass is called later or never.
// heldSince is set for keys that Quay has held back since then.
func (m *Mailbox) Keys(pass func() error, heldSince time.Time, keys ...Keystroke) (kept bool) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	if m.startup.keepsKeys() {
		m.releaseToPlainProgram() // These keys must not overtake those.
	}
	if !m.left && m.mustKeep(keys, heldSince) {
		m.startup.withheld = append(m.startup.withheld, pass)
		m.keep(keys)
		return true
	}
	if m.startup.over = true; m.startup.early.Text == "" {
		m.startup.withheld = nil // Keys with no text, such as Enter, were for what the user now answers.
	}
	if m.state.Status != status.Waiting || m.state.Presumed {
		m.yieldToUser()
	}
	dialog := m.pastesIgnored || m.state.Status == status.Unknown || m.state.Status == status.Starting
	for _, key := range keys {
		if key.Effect == Submit && m.state.Status != status.Waiting {
			m.userSubmits()
		}
		m.draft.take(key, m.state, dialog)
	}
	if pass() != nil {
		m.draft.doubt()
	}
	m.changed()
	return false
}

// userSubmits is called as the user's Enter is about to reach an input box.
func (m *Mailbox) userSubmits() {
	if m.turn != nil {
		m.turn.userSpoke = true
	}
	switch text := m.draft.text; {
	case m.draft.lost || strings.Contains(text, "@"): // A completion follows "@".
		m.noteSubmission(text, strings.Join(m.terminal.Screen(), "\n"))
	case text != "":
		m.noteSubmission(text, "")
	}
}

func (m *Mailbox) noteSubmission(text, screen string) {
	if m.peer.OnSubmit != nil {
		m.submissions = append(m.submissions, transcript.Prompt{At: time.Now(), Text: text, Screen: screen})
		m.peer.OnSubmit()
	}
}

// TakeSubmissions returns what has been submitted to the agent since the last call, oldest first.
func (m *Mailbox) TakeSubmissions() (taken []transcript.Prompt) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	taken, m.submissions = m.submissions, nil
	return taken
}

// ScreenChanged takes note of output. It takes no lock.
func (m *Mailbox) ScreenChanged() {
	if m.attentive.Load() {
		m.nudge()
	}
}

// Prompt is what was last submitted to the agent, as far as the bus knows.
func (m *Mailbox) Prompt() string {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	if m.turn != nil && !m.turn.userSpoke {
		return m.turn.message.prefix() + m.turn.message.typed()
	}
	return m.draft.prompt
}

// Queue returns the messages that wait for this agent, next first.
func (m *Mailbox) Queue() []Message {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	var messages []Message
	for _, msg := range m.queue {
		messages = append(messages, msg.Message)
	}
	return messages
}

func (m *Mailbox) run() {
	defer func() {
		if fault := recover(); fault != nil {
			m.peer.OnFault(fault)
		}
	}()
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	m.resume()
	for !m.left {
		m.attentive.Store(false)
		m.await(forever, func() bool { return len(m.queue) > 0 || m.startup.early.Text != "" })
		m.attentive.Store(true)
		m.typeEarly()
		if msg := m.awaitDeliverable(); msg != nil && m.typeIn(msg) {
			m.followTurn()
		}
	}
}

// awaitDeliverable returns nil if the queue empties, or the user types early, first.
func (m *Mailbox) awaitDeliverable() *queuedMessage {
	defer func() { m.restless = false }()
	for rested := false; !m.left && len(m.queue) > 0 && m.startup.early.Text == ""; {
		msg, justRested := m.next(), rested
		rested = false
		switch quiet := time.Until(m.draft.lastKey.Add(m.bus.timing.Quiet)); {
		case msg == nil || m.obstacle(msg) != "":
			m.explainHolds()
			m.sleep(forever)
		case quiet > 0 && (!msg.forced || m.draft.submitted):
			// The user may type on, or their own turn be about to begin.
			m.sleep(quiet)
		case m.state.IsGuessed() && !justRested && !msg.forced:
			// A screen at rest is the only sign that no turn is running, and a
			// turn can open a dialog between any look and the Enter.
			before := m.screen()
			m.restless = m.await(m.bus.timing.Quiet, func() bool { return m.screen() != before })
			m.restless = m.restless || m.looksBusy()
			rested = !m.restless
			m.explainHolds()
		default:
			return msg
		}
	}
	return nil
}

// looksBusy holds where the screen's rest misleads: a CLI that is short of processor time stops drawing.
func (m *Mailbox) looksBusy() bool {
	return m.state.IsGuessed() && m.peer.Busy != nil && m.peer.Busy(m.terminal.Screen())
}

// next is the oldest message that no gate holds. A gate also holds what its
// sender sent after it, so that each sender's order is kept.
func (m *Mailbox) next() *queuedMessage {
	var gated []string
	for _, msg := range m.queue {
		if msg.Gate != NoGate {
			gated = append(gated, msg.From.ID)
		} else if !slices.Contains(gated, msg.From.ID) {
			return msg
		}
	}
	return nil
}

// obstacle says what about the agent keeps msg from being typed now, if anything.
func (m *Mailbox) obstacle(msg *queuedMessage) string {
	name := m.peer.Name
	switch m.state.Status {
	case status.Starting, status.Exited:
		return name + " is not ready"
	case status.Working:
		if !msg.isProbe() { // A box takes text during a turn.
			return name + " is working"
		}
	case status.Waiting:
		if !m.state.Presumed { // A guess must not strand a message. The echo tells a dialog from an input box.
			return name + " is waiting for the user"
		}
	case status.Error:
		if !msg.forced && !msg.isProbe() {
			return name + "'s last turn failed"
		}
	case status.Idle, status.Unknown:
	}
	if m.draft.certainty == present && !msg.forced && !msg.isProbe() {
		return "the user has a draft in " + name
	}
	if !m.terminal.TakesPastes() {
		return name + " is not showing an input box"
	}
	return ""
}

// explainHolds keeps the note of each queued message current.
func (m *Mailbox) explainHolds() {
	next, anyChanged := m.next(), false
	for _, msg := range m.queue {
		note := m.obstacle(msg)
		switch {
		case msg.Gate == Escalation:
			note = fmt.Sprintf("the user must allow it, because %s runs without permission checks", m.peer.Name)
		case msg.Gate == LongChain:
			note = fmt.Sprintf("the user must allow it, because %d messages have followed one another", MaxChain)
		case msg.Gate == Forgotten:
			note = fmt.Sprintf("the user must allow it, because %s is no longer in the conversation that it was written for", m.peer.Name)
		case msg.Gate == Unfinished:
			note = "the user must allow it, because they had not finished typing it"
		case note != "":
		case m.pastesIgnored:
			note = m.peer.Name + " is not taking text and may be showing a dialog"
		case m.restless:
			note = m.peer.Name + "'s screen is moving, so it may be working"
		case msg != next || m.turn != nil:
			note = "an earlier message comes first"
		}
		anyChanged = anyChanged || msg.Note != note
		msg.Note = note
	}
	if anyChanged {
		m.bus.onChange()
	}
}

func (m *Mailbox) discard(msg *queuedMessage, why string) {
	if m.typing != nil && m.typing.message == msg {
		m.withdraw()
	}
	m.queue = without(m.queue, msg)
	m.bus.settle(msg, Failed, why)
}

// turnDepth is the place in its chain of the message that began the present turn.
func (m *Mailbox) turnDepth() int {
	if m.turn == nil {
		return 0
	}
	return m.turn.message.depth
}

func (m *Mailbox) changed() {
	if len(m.queue) > 0 {
		m.explainHolds()
		m.bus.onChange()
	}
	m.nudge()
}

func (m *Mailbox) nudge() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

const forever = time.Duration(1 << 62)

// await reports whether condition came to hold within limit. The bus is
// unlocked between looks, so anything about the mailbox may change across it.
func (m *Mailbox) await(limit time.Duration, condition func() bool) bool {
	for began := time.Now(); !m.left; {
		if condition() {
			return true
		}
		left := limit - time.Since(began)
		if left <= 0 {
			break
		}
		m.sleep(left)
	}
	return false
}

// sleep unlocks the bus until something changes or limit passes.
func (m *Mailbox) sleep(limit time.Duration) {
	m.bus.mu.Unlock()
	defer m.bus.mu.Lock()
	select {
	case <-m.wake:
	case <-time.After(limit):
	}
}
