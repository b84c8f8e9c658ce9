package bus

import (
	"slices"
	"strings"
	"time"

	"quay/agents/status"
)

// sentEnter is an Enter that Quay has pressed on text in an input box. Some CLIs miss one as they start. It is
// then pressed again, but only on seeing the very text that it was safe to press it on.
type sentEnter struct {
	// message is a probe if the text is a line that the user typed early.
	message *queuedMessage
	// mark is a piece of the text's first row.
	mark string
	// rows are the screen, and lastKey the user's latest key, as Enter was pressed.
	rows    []string
	lastKey time.Time
}

// followEnter reports whether Enter began a turn.
func (m *Mailbox) followEnter(e *sentEnter, begun func() bool) bool {
	const maxDroppedEnters = 3
	began := m.awaitBeginning(e, begun)
	for again := 0; !began && again < maxDroppedEnters && m.droppedEnter(e); again++ {
		began = m.send(e.message, []byte{'\r'}) && m.awaitBeginning(e, begun)
	}
	return began
}

func (m *Mailbox) mayEnterAgain(e *sentEnter) bool {
	return !m.left && m.draft.lastKey.Equal(e.lastKey) && m.obstacle(e.message) == ""
}

// droppedEnter reports whether a CLI that is known to do so has ignored an Enter: it is
// still idle, and the text stands in its box as it did.
func (m *Mailbox) droppedEnter(e *sentEnter) bool {
	rows := m.terminal.Screen()
	row := e.rowIn(rows)
	return m.peer.DropsEarlyEnter && m.state.Status == status.Idle && m.mayEnterAgain(e) &&
		row >= 0 && row == e.rowIn(e.rows) && e.textOn(rows[row]) == e.textOn(e.rows[row])
}

// awaitBeginning presses Enter again if the text has become one line taller: a busy Gemini
// takes an Enter for a line break long after a paste.
func (m *Mailbox) awaitBeginning(e *sentEnter, signalled func() bool) bool {
	const maxEnters, bytesPerStall = 3, 16 << 10 // Claude Code reads a long message slowly.
	silent, before := m.state.IsGuessed(), withoutSpacing(e.rows)
	begun := func() bool { return signalled() || silent && m.screen() != before }
	// A CLI may still be drawing above its box.
	fromMarkDown := func(rows []string) []string { return rows[max(0, e.rowIn(rows)):] }
	brokeLine := func() bool {
		was, is := fromMarkDown(e.rows), fromMarkDown(m.terminal.Screen())
		return withoutSpacing(is) == withoutSpacing(was) && filledSpan(is) > filledSpan(was) && m.mayEnterAgain(e)
	}
	limit := m.bus.timing.Stall * time.Duration(1+len(e.message.Text)/bytesPerStall)
	for enters := 1; m.await(limit, func() bool { return begun() || enters < maxEnters && brokeLine() }); {
		if m.await(m.bus.timing.Quiet, begun) {
			return true
		}
		if brokeLine() {
			e.rows, enters = m.terminal.Screen(), enters+1
			m.send(e.message, []byte{'\r'})
		}
	}
	return false
}

// rowIn finds the lowest copy of the mark, or returns -1.
func (e *sentEnter) rowIn(rows []string) int {
	for i, row := range slices.Backward(rows) {
		if strings.Contains(row, e.mark) {
			return i
		}
	}
	return -1
}

// textOn is what follows the mark on its row, up to any gap before a border or a side bar.
func (e *sentEnter) textOn(row string) string {
	_, rest, _ := strings.Cut(row, e.mark)
	text, _, _ := strings.Cut(rest, "   ")
	return strings.TrimSpace(text)
}

// filledSpan counts the rows from the first with anything on it to the last.
func filledSpan(rows []string) int {
	return strings.Count(strings.TrimSpace(strings.Join(rows, "\n")), "\n")
}
