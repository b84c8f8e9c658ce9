package token

// Parameters past MaxParams are dropped, and larger values than MaxValue read as MaxValue.
const (
	MaxParams = 32
	MaxValue  = 65535
)

// Sequence is an escape sequence, a control sequence or the header of a device control string.
type Sequence struct {
	Prefix       byte // one of < = > ? or 0
	Intermediate byte // or 0
	Final        byte

	malformed bool
	count     int
	colons    uint64 // bit i: parameter i is a sub-parameter of the one before it
	// The last slot takes the parameters that are dropped.
	values [MaxParams + 1]int
}

// Params returns the parameters and sub-parameters. An omitted one is 0.
func (s *Sequence) Params() []int { return s.values[:min(s.count, MaxParams)] }

// Param returns parameter i, or 0.
func (s *Sequence) Param(i int) int {
	if i >= min(s.count, MaxParams) {
		return 0
	}
	return s.values[i]
}

// Count returns parameter i as a count or a position, for which 0 means 1.
func (s *Sequence) Count(i int) int { return max(s.Param(i), 1) }

// SubParams returns the values that colons join to parameter i.
func (s *Sequence) SubParams(i int) []int {
	end := i + 1
	for end < MaxParams && s.colons>>end&1 != 0 {
		end++
	}
	return s.values[i+1 : end]
}

func (s *Sequence) reset() {
	s.Prefix, s.Intermediate, s.malformed = 0, 0, false
	s.count, s.colons, s.values[0] = 0, 0, 0
}

// addIntermediate rejects a second one: no sequence that Quay acts on has two.
func (s *Sequence) addIntermediate(c byte) {
	s.malformed = s.malformed || s.Intermediate != 0
	s.Intermediate = c
}

// parameters reads the part of a CSI or DCS up to its final byte.
func (p *Parser) parameters(h Handler, input []byte) []byte {
	s := &p.sequence
	for i := 0; i < len(input); i++ {
		switch c := input[i]; {
		case c-'0' <= ';'-'0':
			s.malformed = s.malformed || s.Intermediate != 0
			i += s.readValues(input[i:]) - 1
		case c >= '@' && c < del:
			s.Final = c
			p.dispatch(h)
			return input[i+1:]
		case c > del:
			p.state = ground
			return input[i:]
		case c < ' ' || c == del:
			p.interrupt(h, c)
			return input[i+1:]
		case c < '0':
			s.addIntermediate(c)
		default:
			s.malformed = s.malformed || s.Prefix != 0 || s.count > 0 || s.Intermediate != 0
			s.Prefix = c
		}
	}
	return nil
}

// readValues reads digits and separators and returns how many bytes they were.
func (s *Sequence) readValues(input []byte) int {
	at := max(s.count-1, 0)
	value, n := s.values[at], 0
	for ; n < len(input); n++ {
		digit := input[n] - '0'
		if digit <= 9 {
			value = min(value*10+int(digit), MaxValue)
			continue
		}
		if digit > ';'-'0' {
			break
		}
		s.values[at] = value
		at, value = min(at+1, MaxParams), 0
		if input[n] == ':' {
			s.colons |= 1 << at
		}
	}
	s.values[at], s.count = value, at+1
	return n
}

func (p *Parser) dispatch(h Handler) {
	if p.state == dcsHeader {
		p.state = dcsString
		return
	}
	p.state = ground
	if !p.sequence.malformed {
		h.CSI(&p.sequence)
	}
}
