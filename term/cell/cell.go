package cell

import (
	"strings"
	"unicode/utf8"
)

// Cell is one column of one row.
type Cell struct {
	Rune rune // the first code point; a space in an empty cell
	// Width is 1 or 2, or 0 in the column that the wide cell to its left covers.
	Width uint8
	// Marks is set in snapshots only.
	Marks Marks
	// Cluster is the whole grapheme cluster if it has several code points, and else empty.
	Cluster string
	Style   Style
}

// Marks are highlights that the user, not the program, put on a cell.
type Marks uint8

// The highlights.
const (
	Selected Marks = 1 << iota
	Match
	CurrentMatch
)

// Blank returns an empty cell with a background.
func Blank(background Color) Cell {
	return Cell{Rune: ' ', Width: 1, Style: Style{BG: background}}
}

// AppendText appends the cell's text, which is empty for the right half of a wide cell.
func (c *Cell) AppendText(text []byte) []byte {
	switch {
	case c.Width == 0:
		return text
	case c.Cluster != "":
		return append(text, c.Cluster...)
	}
	return utf8.AppendRune(text, c.Rune)
}

// Text returns the text of a row without its trailing spaces.
func Text(cells []Cell) string {
	text := make([]byte, 0, len(cells))
	for i := range cells {
		text = cells[i].AppendText(text)
	}
	return strings.TrimRight(string(text), " ")
}

// Fill sets every cell to c.
func Fill(cells []Cell, c Cell) {
	for i := range cells {
		cells[i] = c
	}
}

// Mend blanks each half of a wide cell that has lost its other half.
func Mend(cells []Cell) {
	for x := 0; x < len(cells); x++ {
		switch c := &cells[x]; {
		case c.Width == 1:
		case c.Width == 2 && x+1 < len(cells) && cells[x+1].Width == 0:
			x++
		default:
			*c = Blank(c.Style.BG)
		}
	}
}

// Row describes a row apart from its cells.
type Row struct {
	// Used counts the columns that hold content; the rest are blank with the background Fill.
	Used int
	Fill Color
	// Wrapped says that the line goes on in the next row.
	Wrapped bool
	// Prompt says that a shell's prompt starts here.
	Prompt bool
}
