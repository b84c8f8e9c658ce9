// Package token cuts a terminal program's output into text, control characters and
// escape sequences, after the DEC parser that xterm follows. Where the input is cut
// into writes never changes the tokens, except that a run of text may arrive in parts.
package token

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// Handler receives tokens. Slices and sequences are valid only during the call.
type Handler interface {
	// ASCII receives printable ASCII.
	ASCII(text []byte)
	// Text receives text that has other bytes too. It is cut only between characters,
	// but may be invalid UTF-8.
	Text(text []byte)
	Control(c byte)
	Escape(s *Sequence)
	CSI(s *Sequence)
	// OSC receives an operating system command, and whether BEL rather than ST ended it.
	OSC(data []byte, bell bool)
	DCS(s *Sequence, data []byte)
}

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
)

type state uint8

const (
	ground state = iota
	escape
	csi
	dcsHeader
	oscString
	dcsString
	ignoredString // APC, PM and SOS
)

// Parser is the tokenizer's state. The zero value is ready.
type Parser struct {
	state    state
	sequence Sequence
	data     []byte // of the string being read
	overlong bool   // the string passed MaxStringBytes and will be dropped
	partial  [utf8.UTFMax]byte
	partials int // bytes of a character that the last write cut
	paused   bool
}

// Pause is for a handler: it makes Feed return after the token that is being handled.
func (p *Parser) Pause() { p.paused = true }

// Feed tokenizes the next part of the output. It returns what a Pause left unread.
func (p *Parser) Feed(h Handler, input []byte) (rest []byte) {
	if p.paused = false; p.partials > 0 {
		input = p.finishCharacter(h, input)
	}
	for len(input) > 0 && !p.paused {
		switch p.state {
		case ground:
			input = p.ground(h, input)
		case escape:
			input = p.escape(h, input)
		case csi, dcsHeader:
			input = p.parameters(h, input)
		default:
			input = p.controlString(h, input)
		}
	}
	return input
}

func (p *Parser) ground(h Handler, input []byte) []byte {
	for len(input) > 0 && !p.paused {
		switch c := input[0]; {
		case c == esc:
			p.sequence.reset()
			if len(input) < 2 || input[1] != '[' {
				p.state = escape
				return input[1:]
			}
			p.state = csi
			if input = p.parameters(h, input[2:]); p.state != ground {
				return input
			}
		case c < ' ' || c == del:
			h.Control(c)
			input = input[1:]
		default:
			n, ascii := textRun(input)
			text := input[:n]
			input = input[n:]
			if ascii {
				h.ASCII(text)
				continue
			}
			if len(input) == 0 {
				text = p.holdPartial(text)
			}
			if len(text) > 0 {
				h.Text(text)
			}
		}
	}
	return input
}

// textRun returns how many bytes come before the first control character, and
// whether they are all ASCII. It looks at eight bytes at a time.
func textRun(input []byte) (n int, ascii bool) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	var seen uint64
	for ; n+8 <= len(input); n += 8 {
		word := binary.LittleEndian.Uint64(input[n:])
		// Adding one within seven bits turns DEL into 0 and the other controls into 1 to 32.
		// Adding 0x5f then carries into the high bit of every byte but those.
		low := (word&^highs + ones) &^ highs
		if controls := ^(low + 0x5f*ones | word) & highs; controls != 0 {
			seen |= word & (controls - 1) &^ controls
			return n + bits.TrailingZeros64(controls)/8, seen&highs == 0
		}
		seen |= word
	}
	for ; n < len(input) && input[n] >= ' ' && input[n] != del; n++ {
		seen |= uint64(input[n])
	}
	return n, seen&highs == 0
}

// holdPartial keeps back the start of a character that ends text.
func (p *Parser) holdPartial(text []byte) []byte {
	for i := len(text) - 1; i >= 0 && i > len(text)-utf8.UTFMax; i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				p.partials = copy(p.partial[:], text[i:])
				return text[:i]
			}
			break
		}
	}
	return text
}

func (p *Parser) finishCharacter(h Handler, input []byte) []byte {
	for !utf8.FullRune(p.partial[:p.partials]) {
		if len(input) == 0 {
			return nil
		}
		if utf8.RuneStart(input[0]) {
			break
		}
		p.partial[p.partials], input = input[0], input[1:]
		p.partials++
	}
	h.Text(p.partial[:p.partials])
	p.partials = 0
	return input
}

// interrupt handles a control character in the middle of a sequence.
func (p *Parser) interrupt(h Handler, c byte) {
	switch c {
	case esc:
		p.sequence.reset()
		p.state = escape
	case can, sub:
		p.state = ground
	default:
		h.Control(c)
	}
}

func (p *Parser) escape(h Handler, input []byte) []byte {
	s := &p.sequence
	switch c := input[0]; {
	case c < ' ' || c == del:
		p.interrupt(h, c)
	case c > del:
		p.state = ground
		return input
	case c < '0':
		s.addIntermediate(c)
	case s.Intermediate == 0 && c == '[':
		p.state = csi
	case s.Intermediate == 0 && c == ']':
		p.state = oscString
	case s.Intermediate == 0 && c == 'P':
		p.state = dcsHeader
	case s.Intermediate == 0 && (c == 'X' || c == '^' || c == '_'):
		p.state = ignoredString
	default:
		p.state, s.Final = ground, c
		if !s.malformed {
			h.Escape(s)
		}
	}
	return input[1:]
}
