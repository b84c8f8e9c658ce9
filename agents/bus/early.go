package bus

import (
	"strings"
	"time"
	"unicode/utf8"

	"quay/agents/status"
)

// Keys that are typed before a CLI shows anything would be read by whatever it shows first, and that is
// often a dialog, such as whether to trust the folder. So they are kept here as text, which goes into
// the input box once that is seen to take pastes. Meanwhile the user can answer a dialog that they have seen.

// Early is text that the user typed too early, with "\r" for each Enter.
type Early struct {
	Text string `json:",omitempty"`
	// Unsure is set if the last line has had a key whose effect is not known. Such a line is never submitted.
	Unsure bool `json:",omitempty"`
}

// Take follows the user's keys.
func (e *Early) Take(keys ...Keystroke) {
	for _, key := range keys {
		line := e.Text[strings.LastIndexByte(e.Text, '\r')+1:]
		switch key.Effect {
		case Insert:
			e.Text += Printable(key.Text)
		case Submit:
			if e.Unsure || strings.HasSuffix(line, `\`) {
				e.Text, e.Unsure = e.Text+"\n", true
			} else if line != "" {
				e.Text += "\r"
			}
		case Backspace:
			_, size := utf8.DecodeLastRuneInString(line)
			e.Text = e.Text[:len(e.Text)-size]
		case EraseLine:
			e.Text, e.Unsure = strings.TrimSuffix(e.Text, line), false
		case Cancel:
			*e = Early{}
		case Escape:
		case Move, Recall, Edit:
			e.Unsure = line != ""
		}
	}
}

// plain is the text with a line break for each Enter but a last one.
func (e Early) plain() string {
	return strings.ReplaceAll(strings.TrimSuffix(e.Text, "\r"), "\r", "\n")
}

// startup is what a mailbox knows of its CLI's way to the input box.
type startup struct {
	early Early
	// over is set once the CLI has shown its input box, or the user has begun to answer what it shows.
	over bool
	// blank is the screen before the CLI drew on it, and drawn when it was first seen to differ.
	blank string
	drawn time.Time
	// kept is when a key was last kept, and asked when the CLI last began to report a dialog.
	kept, asked time.Time
	// entering is set while text that had an Enter after it is in the box, waiting for that Enter.
	entering bool
	// withheld sends the kept keys byte for byte, unless textOnly is set: some came with no terminal to send them to.
	withheld []func() error
	textOnly bool
	// tookPastes is set once the program has been seen to take pastes, and watched while watchKeptKeys runs.
	tookPastes, watched bool
}

func (s *startup) observe(before, now status.State) {
	if now.Status == status.Waiting && !now.Presumed && (before.Status != status.Waiting || before.Presumed) {
		s.asked = time.Now()
	}
	s.over = s.over || now.Status == status.Idle || now.Status == status.Working || now.Status == status.Error
}

// TypeEarly takes keys that were meant for this agent before it had a terminal.
func (m *Mailbox) TypeEarly(keys ...Keystroke) {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	m.startup.textOnly = true
	m.keep(keys)
}

func (m *Mailbox) keep(keys []Keystroke) {
	m.startup.early.Take(keys...)
	m.startup.kept = time.Now()
	m.beginWatchingKeptKeys()
	if m.typing != nil && !m.typing.message.isProbe() {
		m.yieldToUser()
	}
	m.changed()
}

// mustKeep reports whether keys, typed at some time since typedSince, may not go to the program now.
func (m *Mailbox) mustKeep(keys []Keystroke, typedSince time.Time) bool {
	s, quiet := &m.startup, m.bus.timing.Quiet
	pending := s.early.Text != "" || s.entering
	asking := m.state.Status == status.Waiting && !m.state.Presumed
	switch {
	case len(keys) == 1 && keys[0].Effect == Cancel: // A start that hangs can always be interrupted.
		s.early, s.entering, s.withheld, s.textOnly = Early{}, false, nil, false
		return false
	case asking && !typedSince.IsZero() && s.asked.After(typedSince):
		return true
	case s.over && !pending:
		return false
	case m.state.Status == status.Working && (m.turn != nil || s.entering):
		// The turn may be long, and the box takes text meanwhile.
		if text := s.early.plain(); text != "" && s.entering {
			m.pasteEarly("\n" + text)
		} else if text != "" {
			m.pasteEarly(text)
		}
		s.early, s.entering, s.withheld = Early{}, false, nil
		return false
	case pending && time.Since(s.kept) < quiet: // The user is still typing the same thing.
		return true
	case asking:
		return time.Since(s.asked) < quiet
	case m.state.Presumed:
		return false
	case m.state.Status == status.Starting, !pending, m.pastesIgnored, !m.terminal.TakesPastes():
		return !m.screenIsSeen()
	}
	return true
}

// screenIsSeen reports whether a CLI that has made no report has shown something for long enough to be read.
func (m *Mailbox) screenIsSeen() bool {
	timing, drawn := m.bus.timing, m.startup.drawn
	if drawn.IsZero() {
		return false
	}
	// Until it takes pastes, what it has drawn may be only a word from its launcher.
	return m.pastesIgnored || time.Since(drawn) >= 2*timing.Echo ||
		(m.terminal.TakesPastes() || m.showsQuestion()) && time.Since(drawn) >= timing.Quiet
}

// watchStartup notes when the CLI first draws. A program may draw nothing at all, so that is not awaited for ever.
func (m *Mailbox) watchStartup(limit time.Duration) {
	for began, drawn := time.Now(), false; !drawn; {
		time.Sleep(m.bus.timing.Settle)
		m.bus.mu.Lock()
		if drawn = m.left || time.Since(began) >= limit || m.screen() != m.startup.blank; drawn {
			m.startup.drawn = time.Now()
		}
		m.bus.mu.Unlock()
	}
}

// isProbe is true of an entry that is no message: only its prefix is pasted, to see whether an input box listens.
func (msg *queuedMessage) isProbe() bool { return msg.Number == 0 }

func newProbe(text string) *queuedMessage {
	probe := &queuedMessage{Message: Message{From: User, Text: text}, settled: make(chan struct{})}
	close(probe.settled)
	return probe
}

// typeEarly gives the input box what was typed early, a line at a time.
func (m *Mailbox) typeEarly() {
	s := &m.startup
	for !m.left && s.early.Text != "" && m.boxListens() && s.early.Text != "" {
		line, rest, entered := strings.Cut(s.early.Text, "\r")
		before := m.screen()
		s.over, s.early.Text, s.entering, s.tookPastes = true, rest, entered, true
		if m.pasteEarly(line); entered {
			m.enterEarly(line, before)
		}
	}
}

// boxListens pastes a prefix until it shows, and takes it back.
func (m *Mailbox) boxListens() bool {
	probe := newProbe("")
	// A key that went to a dialog may be about to close it.
	for !m.left && m.startup.early.Text != "" {
		if quiet := time.Until(m.draft.lastKey.Add(m.bus.timing.Quiet)); m.obstacle(probe) != "" {
			m.sleep(forever)
		} else if quiet > 0 && m.state.Status != status.Idle {
			m.sleep(quiet)
		} else {
			return m.probe(probe)
		}
	}
	return false
}

func (m *Mailbox) probe(msg *queuedMessage) bool {
	t := &typing{message: msg, stale: strings.Count(m.screen(), msg.marker())}
	m.typing = t
	if !m.pastePrefix(t) {
		m.await(m.bus.timing.Settle, func() bool { return false })
		return false
	}
	question := answersQuestion(m.terminal.Screen(), msg.prefix())
	m.typing = nil
	m.erase(t, 1)
	m.await(m.bus.timing.Echo, func() bool { return m.echoes(t) == 0 })
	if m.pastesIgnored = question; question {
		lastKey := m.draft.lastKey
		m.await(forever, func() bool {
			return m.draft.submitted && !m.draft.lastKey.Equal(lastKey) || m.state.Status == status.Idle
		})
	}
	return !question && !m.left && m.obstacle(msg) == ""
}

func (m *Mailbox) pasteEarly(text string) {
	_ = m.terminal.Send(pastes(text, m.peer.ShortPastes)) // A terminal that takes no input has lost its program.
	m.draft.take(Keystroke{Insert, text}, status.State{}, false)
}

// enterEarly submits a line once it shows in the box of an agent that is ready for it. Failing that, the line is left as a draft.
func (m *Mailbox) enterEarly(line, before string) {
	s, timing := &m.startup, m.bus.timing
	ending := newProbe(line).ending()
	shown := func() bool { return strings.Count(m.screen(), ending) > strings.Count(before, ending) }
	ready := func() bool {
		if m.state.Status == status.Idle || m.state.Status == status.Error {
			return m.screen() != before // A long line may show only as a placeholder.
		}
		return (m.state.Status == status.Unknown || m.state.Presumed) && !m.looksBusy() && shown()
	}
	over := func() bool { return !s.entering }
	// A starting CLI draws other things too, and may take an Enter that it reads with the paste for a line break.
	m.await(timing.Echo, func() bool { return over() || shown() })
	// Codex is idle, then works for a moment as it connects its tools.
	for limit := time.Now().Add(timing.Stall); m.await(time.Until(limit), func() bool { return over() || ready() }); {
		if m.awaitStill(timing.Settle, timing.Echo, over); over() || ready() {
			break
		}
	}
	if over() || m.left {
		return
	}
	if !ready() {
		if s.entering = false; s.early.Text != "" {
			s.early = Early{Text: "\n" + s.early.plain(), Unsure: true}
		}
		return
	}
	m.submitEarly(line)
}

func (m *Mailbox) submitEarly(line string) {
	s, turns, rows := &m.startup, m.state.Turns, m.terminal.Screen()
	m.userSubmits()
	m.draft.take(Keystroke{Effect: Submit}, status.State{}, false)
	_ = m.terminal.Send([]byte{'\r'})
	s.entering = false
	m.bus.onChange()
	first, _, _ := strings.Cut(strings.TrimSpace(line), "\n")
	if first == "" || first[0] == '/' || first[0] == '!' { // A command need not begin a turn.
		m.await(m.bus.timing.Quiet, func() bool { return s.early.Text == "" || m.state.Turns > turns })
		return
	}
	e := &sentEnter{newProbe(line), cutAt(first, endingBytes), rows, m.draft.lastKey}
	m.followEnter(e, func() bool {
		return m.state.Turns > turns || m.state.Status == status.Waiting && !m.state.Presumed || !m.draft.lastKey.Equal(e.lastKey)
	})
}

// saveEarly makes a message of early text that never reached the box, so that the trail has it.
func (m *Mailbox) saveEarly() {
	if text, err := Clean(cutAt(m.startup.early.plain(), MaxMessageBytes)); err == nil {
		// Text that the user had yet to submit is not sent without their word.
		msg := &queuedMessage{Message: Message{From: User, Text: text}, depth: 1}
		if !strings.HasSuffix(m.startup.early.Text, "\r") {
			msg.Gate = Unfinished
		}
		m.bus.post(msg, m)
	}
	m.startup.early = Early{}
}
