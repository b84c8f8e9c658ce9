package term

import (
	"cmp"
	"fmt"
	"unicode"
	"unicode/utf8"

	"quay/term/cell"
	"quay/term/token"
)

// No standard sequence sets these parts of the state, so a checkpoint has one of Quay's own:
// CSI = detail ; flag ; high ; low y, where high and low are the halves of a code point.
// Checkpoints are kept across upgrades, so the numbers must not change.
const (
	wrappedDetail     = 1 // the cursor's row goes on in the next
	pendingWrapDetail = 2
	lastPrintedDetail = 3 // the flag is afterSpecial
	joinDetail        = 4 // the code point continues the cell before the cursor; the flag widens it
)

func (e *emulator) restoreDetail(s *token.Sequence) {
	flag, r := s.Param(1) == 1, rune(s.Param(2)<<16|s.Param(3))
	if !utf8.ValidRune(r) || unicode.IsControl(r) {
		r = 0
	}
	switch s.Param(0) {
	case wrappedDetail:
		e.screen.Row(e.y).Wrapped = true
	case pendingWrapDetail:
		e.pendingWrap = true
	case lastPrintedDetail:
		e.afterSpecial, e.lastPrinted = flag, r
	case joinDetail:
		if e.readCluster(); e.clusterWidth > 0 && r != 0 {
			e.extendCluster(r, flag && e.clusterWidth == 1)
		}
	}
}

// script is output that recreates a state.
type script struct {
	out []byte
	pen cell.Style
	// For screens that are too large: what lines leave out, and the length after which rows are left blank.
	omit  omission
	limit int
}

// omission is what lines are written without. Each includes those before it.
type omission int

const (
	omitNothing omission = iota
	omitLinks
	omitStyles
	omitMarks // all of a cluster but its first code point
)

func (s *script) printf(format string, args ...any) { s.out = fmt.Appendf(s.out, format, args...) }

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (s *script) detail(detail int, flag bool, r rune) {
	s.printf("\x1b[=%d;%d;%d;%dy", detail, bit(flag), r>>16, r&0xffff)
}

func (s *script) mode(prefix string, mode int, set bool) {
	s.printf("\x1b[%s%d%c", prefix, mode, "lh"[bit(set)])
}

func (s *script) style(style *cell.Style) {
	if *style == s.pen {
		return
	}
	if style.Link != s.pen.Link {
		s.printf("\x1b]8;;%s\a", style.Link)
	}
	if style.Has(cell.Protected) != s.pen.Has(cell.Protected) {
		s.printf("\x1b[%d\"q", bit(style.Has(cell.Protected)))
	}
	s.out, s.pen = append(appendSGR(append(s.out, "\x1b["...), style), 'm'), *style
}

// line writes a line from the start of a blank row, and leaves the pen plain.
func (s *script) line(l *cell.Encoded) {
	if l.Prompt {
		s.printf("\x1b]133;A\a")
	}
	reader := cell.Reader{Rest: l.Line, Fill: l.Fill}
	for text, join := reader.Next(); text != nil; text, join = reader.Next() {
		switch {
		case join == cell.Apart:
			style := *reader.Style()
			if s.omit >= omitStyles {
				style = cell.Style{}
			} else if s.omit == omitLinks {
				style.Link = ""
			}
			s.style(&style)
			s.out = append(s.out, text...)
		case s.omit < omitMarks:
			r, _ := utf8.DecodeRune(text)
			s.detail(joinDetail, join == cell.JoinsWider, r)
		}
	}
	// Even a plain end is erased: a row that wrapping scrolled in has the pen's background.
	s.style(&cell.Style{BG: reader.Fill})
	s.out = append(s.out, "\x1b[K"...)
	if s.style(&cell.Style{}); l.Wrapped {
		s.detail(wrappedDetail, false, 0)
	}
}

// cursor sets all that DECSC saves, given the margins in force.
func (s *script) cursor(c cursor, left, top int) {
	s.mode("?", 6, c.origin)
	s.printf("\x1b[%d;%dH", max(c.y-top*bit(c.origin), 0)+1, max(c.x-left*bit(c.origin), 0)+1)
	s.style(&c.pen)
	for slot, set := range c.charsets.slots {
		s.printf("\x1b%c%c", '('+slot, cmp.Or(set, 'B'))
	}
	s.out = append(s.out, []string{"\x0f", "\x0e", "\x1bn", "\x1bo"}[c.charsets.active]...)
	if c.pendingWrap {
		s.detail(pendingWrapDetail, false, 0)
	}
}
