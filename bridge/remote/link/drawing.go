package link

import (
	"io"
	"regexp"
)

// drawingSequence matches the escape sequences that draw, or set how the keyboard and mouse report. It lacks
// those that reach beyond the screen (the clipboard, the title, the window, a printer, files) and every query,
// whose answer would be typed into the user's shell.
var drawingSequence = regexp.MustCompile(`^\x1b(?:[78=>DEHM]|[()][0AB]|\[(?:[0-9;:]*[@A-MPSTXZ` + "`" + `abdefgmrsu]|4?[hl]|[0-9]? q|` +
	`\?(?:(?:1|6|7|12|25|47|66|100[0-7]|101[56]|104[789]|2004|202[67]);?)+[hl]|[<=>][0-9;]*u|>4(?:;[0-2])?m))$`)

const maxSequence = 256

// drawingOnly passes on text, and the escape sequences of drawingSequence. What a host prints may be piped
// to a terminal later, so it is used for files and pipes too. Bytes that are not UTF-8 pass, as paths have them.
type drawingOnly struct {
	to io.Writer
	// held is an unfinished sequence.
	held []byte
	// inString is set within an OSC, DCS, APC, PM or SOS.
	inString bool
	// afterC2 is set if the last byte of text was 0xC2, with which a C1 control starts.
	afterC2 bool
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
	if drawingSequence.Match(d.held) {
		passed = append(passed, d.held...)
	}
	d.held = d.held[:0]
	return passed
}

func (d *drawingOnly) text(passed []byte, b byte) []byte {
	if b != 0 && b < ' ' && (b < '\a' || b > '\r') {
		return passed
	}
	if d.afterC2 && b >= 0x80 && b < 0xa0 {
		b = 0xbf // A C1 control becomes ¿.
	}
	d.afterC2 = b == 0xc2
	return append(passed, b)
}
