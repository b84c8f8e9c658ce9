package token

import "strconv"

// AppendPending appends bytes that bring a new Parser to this one's state:
// the token that it has half read.
func (p *Parser) AppendPending(out []byte) []byte {
	switch p.state {
	case ground:
		return append(out, p.partial[:p.partials]...)
	case escape:
		return p.sequence.appendHeader(append(out, esc))
	case csi:
		return p.sequence.appendHeader(append(out, esc, '['))
	case dcsHeader:
		return p.sequence.appendHeader(append(out, esc, 'P'))
	case dcsString:
		if !p.overlong {
			return append(append(p.sequence.appendHeader(append(out, esc, 'P')), p.sequence.Final), p.data...)
		}
	case oscString:
		if p.overlong {
			return append(out, esc, ']', ';') // a command without a number means nothing
		}
		return append(append(out, esc, ']'), p.data...)
	}
	return append(out, esc, '_')
}

func (s *Sequence) appendHeader(out []byte) []byte {
	if s.malformed {
		return append(out, "  "...)
	}
	if s.Prefix != 0 {
		out = append(out, s.Prefix)
	}
	for i, value := range s.values[:s.count] {
		if s.colons>>i&1 != 0 {
			out = append(out, ':')
		} else if i > 0 {
			out = append(out, ';')
		}
		out = strconv.AppendInt(out, int64(value), 10)
	}
	if s.Intermediate != 0 {
		out = append(out, s.Intermediate)
	}
	return out
}
