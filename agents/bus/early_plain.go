package bus

import (
	"regexp"
	"strings"
	"time"

	"quay/agents/status"
)

// A program that never turns on bracketed paste has no input box for early text to wait for.
// It gets the kept keys as they were typed, once it has had time to start and asks no question.

var asksForEnter = regexp.MustCompile(`(?i)\b(?:press|hit) (?:enter|return|any key)|\benter to\b`)

// showsQuestion reports whether the screen ends in a question that a stray key would answer.
func (m *Mailbox) showsQuestion() bool {
	screen := strings.TrimSpace(strings.Join(m.terminal.Screen(), "\n"))
	last := screen[strings.LastIndexByte(screen, '\n')+1:]
	return yesNo.MatchString(last) || asksForEnter.MatchString(last)
}

// slowStart is how long a CLI that is known to have an input box may take to show it.
func (t Timing) slowStart() time.Duration { return 6 * t.Stall }

// keepsKeys reports whether anything that the user typed has yet to be sent.
func (s *startup) keepsKeys() bool { return s.early.Text != "" || len(s.withheld) > 0 }

// KeepsKeys reports whether keys that the user typed are waiting for the program to be ready.
func (m *Mailbox) KeepsKeys() bool {
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	return m.startup.keepsKeys()
}

// releaseToPlainProgram sends the kept keys if the program is such a one, and is ready.
func (m *Mailbox) releaseToPlainProgram() {
	s, timing := &m.startup, m.bus.timing
	if s.tookPastes = s.tookPastes || m.terminal.TakesPastes(); s.tookPastes {
		s.withheld = nil
		return
	}
	patience := 2 * timing.Echo
	if m.peer.Busy != nil {
		patience = timing.slowStart()
	}
	if m.left || !s.keepsKeys() || s.drawn.IsZero() || time.Since(s.drawn) < patience || time.Since(m.draft.lastKey) < timing.Quiet ||
		m.state.Status == status.Starting || m.state.Status == status.Waiting || m.showsQuestion() {
		return
	}
	// A terminal that takes no input has lost its program.
	if s.textOnly {
		_ = m.terminal.Send([]byte(s.early.Text))
	} else {
		for _, pass := range s.withheld {
			_ = pass()
		}
	}
	s.early, s.withheld, s.textOnly, s.over = Early{}, nil, false, true
	m.draft.doubt()
	m.changed()
}

// watchKeptKeys runs while keys are kept. It sees that they wait neither for good nor in silence.
func (m *Mailbox) watchKeptKeys() {
	s, timing := &m.startup, m.bus.timing
	m.bus.mu.Lock()
	defer m.bus.mu.Unlock()
	for began, told := time.Now(), false; !m.left && s.keepsKeys() && !(told && s.tookPastes); {
		m.bus.mu.Unlock()
		time.Sleep(timing.Settle)
		m.bus.mu.Lock()
		m.releaseToPlainProgram()
		if !told && !m.left && s.early.Text != "" && time.Since(began) > timing.Stall/2 {
			if told = true; m.peer.OnKeysKept != nil {
				m.peer.OnKeysKept()
			}
		}
	}
	s.watched = false
}

func (m *Mailbox) beginWatchingKeptKeys() {
	if s := &m.startup; !s.watched && s.keepsKeys() {
		s.watched = true
		go m.watchKeptKeys()
	}
}
