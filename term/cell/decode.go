package cell

import (
	"encoding/binary"
	"unicode/utf8"
)

// Reader decodes a line, a row at a time.
type Reader struct {
	Rest  []byte // what has not been read
	Fill  Color  // set once the line's end is reached
	style Style
}

// Read decodes into cells until the next cluster does not fit, the line ends or it
// jumps. It returns the number of columns filled.
func (r *Reader) Read(cells []Cell) int { return r.advance(cells, len(cells)) }

// Skip is Read for a caller that wants only the count.
func (r *Reader) Skip(columns int) int { return r.advance(nil, columns) }

// Style returns the style of the text that Next returned, or at which Read stopped.
func (r *Reader) Style() *Style { return &r.style }

// Jump reads the jump at which Read stopped, if it stopped at one.
func (r *Reader) Jump() (column int, ok bool) {
	if len(r.Rest) == 0 || r.Rest[0] != markJump {
		return 0, false
	}
	column = int(binary.LittleEndian.Uint16(r.Rest[1:]))
	r.Rest, r.style = r.Rest[3:], Style{}
	return column, true
}

func (r *Reader) advance(cells []Cell, columns int) int {
	rest, x := r.Rest, 0
	for len(rest) > 0 && rest[0] != markJump {
		first, size, width := rune(rest[0]), 1, 1
		if first < ' ' {
			rest = r.marker(rest)
			continue
		}
		if first >= utf8.RuneSelf {
			first, size = utf8.DecodeRune(rest)
			width = Classify(first).Width()
		}
		end := size
		for end < len(rest) && (rest[end] == markJoin || rest[end] == markJoinWide) {
			if rest[end] == markJoinWide {
				width = 2
			}
			_, n := utf8.DecodeRune(rest[end+1:])
			end += 1 + n
		}
		if x+width > columns {
			break
		}
		if cells != nil {
			cells[x] = Cell{Rune: first, Width: uint8(width), Style: r.style}
			if end > size {
				var buffer [MaxClusterBytes]byte
				cells[x].Cluster = string(AppendPlainText(buffer[:0], rest[:end]))
			}
			if width == 2 {
				cells[x+1] = Cell{Style: r.style}
			}
		}
		x += width
		rest = rest[end:]
	}
	r.Rest = rest
	return x
}

// marker applies the marker that starts line and returns what follows it.
func (r *Reader) marker(line []byte) []byte {
	switch line[0] {
	case markFill:
		r.Fill = Color(binary.LittleEndian.Uint32(line[1:]))
		return line[5:]
	case markPlain:
		r.style = Style{}
		return line[1:]
	}
	fields, rest, link := line[1], line[2:], r.style.Link
	r.style = Style{}
	r.style.FG, rest = readColor(fields&3, rest)
	r.style.BG, rest = readColor(fields>>2&3, rest)
	r.style.UnderlineColor, rest = readColor(fields>>4&3, rest)
	if fields&hasAttrs != 0 {
		r.style.Attrs, rest = Attrs(binary.LittleEndian.Uint16(rest)), rest[2:]
	}
	if fields&hasLink != 0 {
		end := 2 + int(binary.LittleEndian.Uint16(rest))
		if end > 2 {
			link = string(rest[2:end])
		}
		r.style.Link, rest = link, rest[end:]
	}
	return rest
}

func readColor(kind byte, data []byte) (Color, []byte) {
	switch kind {
	case kindIndexed:
		return Indexed(data[0]), data[1:]
	case kindRGB:
		return RGB(data[0], data[1], data[2]), data[3:]
	}
	return 0, data
}

// Join says how a piece of text relates to the cluster before it.
type Join uint8

// The relations. A piece that joins is one code point.
const (
	Apart      Join = 0
	Joins      Join = markJoin
	JoinsWider Join = markJoinWide
)

// Next returns the next piece of text of a line that has no jumps, or nil at its end.
func (r *Reader) Next() (text []byte, join Join) {
	for len(r.Rest) > 0 {
		n := 0
		switch c := r.Rest[0]; {
		case c >= ' ':
			for n < len(r.Rest) && r.Rest[n] >= ' ' {
				n++
			}
		case c == markJoin || c == markJoinWide:
			r.Rest, join = r.Rest[1:], Join(c)
			_, n = utf8.DecodeRune(r.Rest)
		default:
			r.Rest = r.marker(r.Rest)
			continue
		}
		text, r.Rest = r.Rest[:n], r.Rest[n:]
		return text, join
	}
	return nil, Apart
}

// AppendPlainText appends the text of a line that has no jumps, without its markers.
func AppendPlainText(text, line []byte) []byte {
	r := Reader{Rest: line}
	for piece, _ := r.Next(); piece != nil; piece, _ = r.Next() {
		text = append(text, piece...)
	}
	return text
}

// Encoded is the content of one row as a line.
type Encoded struct {
	Row
	Line []byte
	// Wide is false only if no cell is wide, in which case wrapping the line is arithmetic.
	Wide bool
}
