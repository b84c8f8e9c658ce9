package term

import (
	"sort"
	"unicode"
	"unicode/utf8"
)

// line is the text of consecutive rows that wrapping has joined, with the cell of each byte.
type line struct {
	first, end int // rows
	text       []byte
	cells      []lineCell
}

type lineCell struct {
	place
	offset int // in text
	width  int
	link   string
}

// wraps reports whether a row's line goes on in the next row.
func (e *emulator) wraps(row int) bool {
	if row >= e.screenTop() {
		return row < e.endRow()-1 && e.screen.Row(row-e.screenTop()).Wrapped
	}
	stored := e.history.LineAt(row)
	return row < stored.Row+stored.Rows-1 || stored.Wrapped
}

// lineRows returns the rows of the line that a row is in. Of a line that the history
// holds in pieces it returns one piece, so that no line is too long to work on.
func (e *emulator) lineRows(row int) (first, end int) {
	top := e.screenTop()
	first, end = row, row+1
	for first >= top && first > e.firstRow() && e.wraps(first-1) {
		first--
	}
	if first < top {
		stored := e.history.LineAt(first)
		first, end = stored.Row, max(end, stored.Row+stored.Rows)
	}
	for end >= top && e.wraps(end-1) {
		end++
	}
	return first, end
}

// readLine fills l with the line that a row is in, in lower case if fold is set.
func (e *emulator) readLine(l *line, row int, fold bool) {
	l.first, l.end = e.lineRows(row)
	l.text, l.cells = l.text[:0], l.cells[:0]
	for row := l.first; row < l.end; row++ {
		e.appendRow(l, row, fold)
	}
}

// readOn adds to l at most so many bytes of the text that follows it, if it is a piece of a longer line.
func (e *emulator) readOn(l *line, bytes int, fold bool) {
	limit := len(l.text) + bytes
	for row := l.end; len(l.text) < limit && e.wraps(row-1); row++ {
		e.appendRow(l, row, fold)
	}
	l.text = l.text[:min(len(l.text), limit)]
}

func (e *emulator) appendRow(l *line, row int, fold bool) {
	info := e.readRow(row, e.rowCells)
	for x := range e.rowCells[:info.Used] {
		c := &e.rowCells[x]
		if c.Width == 0 {
			continue
		}
		start := len(l.text)
		l.cells = append(l.cells, lineCell{place{row, x}, start, int(c.Width), c.Style.Link})
		if l.text = c.AppendText(l.text); fold {
			var buffer [utf8.UTFMax * 16]byte
			l.text = appendFolded(l.text[:start], append(buffer[:0], l.text[start:]...))
		}
	}
}

func appendFolded(folded, text []byte) []byte {
	for i := 0; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if c-'A' <= 'Z'-'A' {
				c += 'a' - 'A'
			}
			folded = append(folded, c)
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		folded = utf8.AppendRune(folded, unicode.ToLower(r))
		i += size
	}
	return folded
}

// indexAt returns the index in cells of the cell that covers a place, or -1 past the text.
func (l *line) indexAt(p place) int {
	i := sort.Search(len(l.cells), func(i int) bool { return p.before(l.cells[i].place) }) - 1
	if i < 0 || l.cells[i].row != p.row || p.col >= l.cells[i].col+l.cells[i].width {
		return -1
	}
	return i
}

// spanOfCells returns the span from cells[first] to cells[last].
func (l *line) spanOfCells(first, last int) span {
	end := l.cells[last]
	return span{l.cells[first].place, place{end.row, end.col + end.width}}
}

// spanOfText returns the cells that hold text[from:to], which is not empty.
func (l *line) spanOfText(from, to int) span {
	holding := func(offset int) int {
		return sort.Search(len(l.cells), func(i int) bool { return l.cells[i].offset > offset }) - 1
	}
	return l.spanOfCells(holding(from), holding(to-1))
}

// run returns the cells around cells[i] for which same holds.
func (l *line) run(i int, same func(i int) bool) span {
	first, last := i, i
	for first > 0 && same(first-1) {
		first--
	}
	for last+1 < len(l.cells) && same(last+1) {
		last++
	}
	return l.spanOfCells(first, last)
}
