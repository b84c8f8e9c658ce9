package token

// MaxStringBytes bounds an OSC or DCS string. A longer one is read to its end and dropped.
// It is this large for the clipboard's sake.
const MaxStringBytes = 1 << 20

// keptStringBytes is the largest buffer that is kept for the next string.
const keptStringBytes = 4096

// controlString reads the body of an OSC, DCS, APC, PM or SOS. Any ESC ends it, so
// a program that never sends the terminator loses its output only up to its next sequence.
func (p *Parser) controlString(h Handler, input []byte) []byte {
	n, _ := textRun(input)
	if p.state != ignoredString && !p.overlong {
		if p.overlong = len(p.data)+n > MaxStringBytes; p.overlong {
			p.data = nil
		} else {
			p.data = append(p.data, input[:n]...)
		}
	}
	if n == len(input) {
		return nil
	}
	switch c := input[n]; {
	case c == can || c == sub:
		p.endString(ground)
	case c == esc:
		p.deliverString(h, false)
		p.endString(escape)
	case c == bel && p.state == oscString:
		p.deliverString(h, true)
		p.endString(ground)
	}
	return input[n+1:]
}

func (p *Parser) deliverString(h Handler, bell bool) {
	switch {
	case p.overlong:
	case p.state == oscString:
		h.OSC(p.data, bell)
	case p.state == dcsString && !p.sequence.malformed:
		h.DCS(&p.sequence, p.data)
	}
}

func (p *Parser) endString(next state) {
	p.state, p.overlong, p.data = next, false, p.data[:0]
	p.sequence.reset()
	if cap(p.data) > keptStringBytes {
		p.data = nil
	}
}
