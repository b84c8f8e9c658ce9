package term

// charsets holds the character sets G0 to G3, each by the final byte that designated it.
type charsets struct {
	slots  [4]byte
	active byte
	once   byte // the slot for the next character only, or 0
}

const (
	lineDrawingSet = '0'
	britishSet     = 'A'
)

// lineDrawing is the DEC Special Graphics set, from '_' on.
var lineDrawing = [...]rune{
	' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼',
	'⎺', '⎻', '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
}

// designate stores 0 for every set that is read as ASCII.
func (c *charsets) designate(slot, set byte) {
	if c.slots[slot] = 0; set == lineDrawingSet || set == britishSet {
		c.slots[slot] = set
	}
}

func (c *charsets) translates() bool { return c.slots[c.active&3]|c.once != 0 }

func (c *charsets) translate(r rune) rune {
	set := c.slots[c.active]
	if c.once != 0 {
		set, c.once = c.slots[c.once], 0
	}
	switch {
	case set == lineDrawingSet && '_' <= r && r <= '~':
		return lineDrawing[r-'_']
	case set == britishSet && r == '#':
		return '£'
	}
	return r
}
