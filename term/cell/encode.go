package cell

import (
	"encoding/binary"
	"unicode/utf8"
)

// A line is encoded as UTF-8 text with markers in between, so that plain text is
// stored by one copy. Text holds no control characters, which leaves them free for
// the markers. A line starts in the plain style and refers to nothing outside itself.
const (
	markPlain    = 1 // the plain style
	markStyle    = 2 // a byte that says which fields follow, and those fields
	markJoin     = 3 // the next code point continues the cluster
	markJoinWide = 4 // the same, and the cluster takes two columns
	markJump     = 5 // a column, at which the text goes on in the plain style
	markFill     = 6 // the background of the blank cells after the text
)

// MaxLinkBytes bounds Style.Link.
const MaxLinkBytes = 4096

// The byte after markStyle holds the kinds of three colours, and these bits.
const (
	hasAttrs = 1 << 6
	hasLink  = 1 << 7
)

// AppendPlain appends a change to the plain style.
func AppendPlain(line []byte) []byte { return append(line, markPlain) }

// AppendStyle appends a change of style. If it keeps the link of the style before it, that is written
// as a link of no length.
func AppendStyle(line []byte, s *Style, keepsLink bool) []byte {
	fields := byte(s.FG>>24 | s.BG>>24<<2 | s.UnderlineColor>>24<<4)
	if s.Attrs != 0 {
		fields |= hasAttrs
	}
	if s.Link != "" {
		fields |= hasLink
	}
	if fields == 0 {
		return append(line, markPlain)
	}
	line = append(line, markStyle, fields)
	line = appendColor(appendColor(appendColor(line, s.FG), s.BG), s.UnderlineColor)
	if s.Attrs != 0 {
		line = binary.LittleEndian.AppendUint16(line, uint16(s.Attrs))
	}
	switch {
	case s.Link == "":
		return line
	case keepsLink:
		return append(line, 0, 0)
	}
	return append(binary.LittleEndian.AppendUint16(line, uint16(len(s.Link))), s.Link...)
}

func appendColor(line []byte, c Color) []byte {
	switch c >> 24 {
	case kindIndexed:
		return append(line, byte(c))
	case kindRGB:
		return append(line, byte(c>>16), byte(c>>8), byte(c))
	}
	return line
}

// AppendJoin appends a code point to the cluster that ends the line.
func AppendJoin(line []byte, r rune, widen bool) []byte {
	mark := byte(markJoin)
	if widen {
		mark = markJoinWide
	}
	return utf8.AppendRune(append(line, mark), r)
}

// AppendJump appends a move to a column.
func AppendJump(line []byte, column int) []byte {
	return binary.LittleEndian.AppendUint16(append(line, markJump), uint16(column))
}

// AppendFill ends a line whose remaining cells have a background.
func AppendFill(line []byte, background Color) []byte {
	return binary.LittleEndian.AppendUint32(append(line, markFill), uint32(background))
}

// AppendCluster appends the text of a cell.
func AppendCluster(line []byte, c *Cell) []byte {
	if c.Cluster == "" {
		return c.AppendText(line)
	}
	line = utf8.AppendRune(line, c.Rune)
	for _, r := range c.Cluster[utf8.RuneLen(c.Rune):] {
		line = AppendJoin(line, r, c.Width == 2)
	}
	return line
}

// LastCluster appends to cluster the last cluster of text, a piece of a line with no
// marker in it but joins. It also returns that cluster's width.
func LastCluster(cluster, text []byte) ([]byte, int) {
	start, width := len(text), 0
	for {
		r, size := utf8.DecodeLastRune(text[:start])
		start -= size
		if start == 0 || text[start-1] >= ' ' {
			return AppendPlainText(cluster, text[start:]), max(width, Classify(r).Width())
		}
		if start--; text[start] == markJoinWide {
			width = 2
		}
	}
}
