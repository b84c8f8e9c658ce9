package link

import (
	"io"
	"regexp"
	"sync"
)

// drawingSequence matches the escape sequences that draw, or set how the keyboard and mouse report. It lacks
// those that reach beyond the screen (the clipboard, the title, the window, a printer, files) and every query,
// whose answer would be typed into the user's shell.
var drawingSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x1b(?:[78=>DEHM]|[()][0AB]|\[(?:[0-9;:]*[@A-MPSTXZ` + "`" + `abdefgmrsu]|4?[hl]|[0-9]? q|` +
		`\?(?:(?:1|6|7|12|25|47|66|100[0-7]|101[56]|104[789]|2004|202[67]);?)+[hl]|[<=>][0-9;]*u|>4(?:;[0-2])?m))$`)
})

const maxSequence = 256

// drawingOnly passes on text, and the escape sequences of drawingSequence. What a host prints may be piped
// to a terminal later, so it is used for files and pipes too. Bytes that are not UTF-8 pass, as paths have them.
type drawingOnly struct {
	to io.Writer
	// turn is shared by the filters that may end on one terminal. Each write has only whole sequences and
	// whole C1 controls, so that a host cannot print one half as output and the other as an error.
	turn *sync.Mutex
	// held is an unfinished sequence.
	held []byte
	// inString is set within an OSC, DCS, APC, PM or SOS.
	inString bool
	// heldC2 is set if the last byte of text was 0xC2, with which a C1 control starts.
	heldC2 bool
}

func (d *drawingOnly) Write(data []byte) (int, error) {
	const escape = 0x1b
	passed := make([]byte, 0, len(data))
	for _, b := range data {
		switch {
		case b == escape:
			d.held, d.inString = append(d.held[:0], b), false
		case d.inString:
			d.inString = b != '\a' && b != '\n'
		case len(d.held) > 0 && b >= ' ' && b < 0x7f:
			passed = d.extend(passed, b)
		default:
			d.held = d.held[:0]
			passed = d.text(passed, b)
		}
	}
	d.turn.Lock()
	defer d.turn.Unlock()
	_, err := d.to.Write(passed)
	return len(data), err
}

func (d *drawingOnly) extend(passed []byte, b byte) []byte {
	if len(d.held) < maxSequence {
		d.held = append(d.held, b)
	}
	second := len(d.held) == 2
	if b < '0' || second && b == '[' || d.held[1] == '[' && b < '@' {
		return passed
	}
	d.inString = second && (b == ']' || b == 'P' || b == '_' || b == '^' || b == 'X')
	if drawingSequence().Match(d.held) {
		passed = append(passed, d.held...)
	}
	d.held = d.held[:0]
	return passed
}

func (d *drawingOnly) text(passed []byte, b byte) []byte {
	if b != 0 && b < ' ' && (b < '\a' || b > '\r') {
		return passed
	}
	held := d.heldC2
	switch d.heldC2 = b == 0xc2; {
	case d.heldC2:
		return passed
	case held && b >= 0x80 && b < 0xa0:
		return append(passed, "¿"...)
	case held:
		return append(passed, 0xc2, b)
	}
	return append(passed, b)
}
