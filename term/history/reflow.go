package history

import (
	"slices"

	"quay/term/cell"
)

// Anchor is a place in the text that a change of width does not move.
// It is valid until lines are dropped.
type Anchor struct {
	line, offset int
}

// Anchor returns the place of a cell.
func (h *History) Anchor(row, col int) Anchor {
	b, i, first := h.find(row)
	reader := cell.Reader{Rest: b.encoded(i)}
	for range row - first {
		col += reader.Skip(h.width)
	}
	return Anchor{b.firstID + i, col}
}

// Locate returns the cell at a place. Beyond the end of its line, col may pass the width.
func (h *History) Locate(a Anchor) (row, col int) {
	b := h.blocks[slices.IndexFunc(h.blocks, func(b *block) bool { return a.line < b.firstID+len(b.lines) })]
	i := a.line - b.firstID
	row, col = b.row, a.offset
	for _, l := range b.lines[b.skip:i] {
		row += int(l.rows)
	}
	reader := cell.Reader{Rest: b.encoded(i)}
	for range b.lines[i].rows - 1 {
		n := reader.Skip(h.width)
		if col < n {
			break
		}
		row, col = row+1, col-n
	}
	return row, col
}

// SetWidth rewraps the lines, which renumbers the rows after First. The width is at least 2.
func (h *History) SetWidth(width int) {
	if width == h.width {
		return
	}
	h.width, h.end, h.gap, h.reading.valid = width, h.first, -1, false
	for _, b := range h.blocks {
		b.row = h.end
		for i := b.skip; i < len(b.lines); i++ {
			rows := countRows(b.lines[i], b.encoded(i), width)
			b.lines[i].rows = uint16(rows)
			h.end += rows
		}
	}
}

func countRows(l line, encoded []byte, width int) int {
	cells := int(l.cells)
	least := max((cells+width-1)/width, 1)
	// A row falls at most one column short, where a wide cell does not fit.
	if !l.wide || cells <= least*(width-1)+1 {
		return least
	}
	reader := cell.Reader{Rest: encoded}
	rows := 1
	for ; cells > width; rows++ {
		cells -= reader.Skip(width)
	}
	return rows
}

// Truncate drops the rows from row on, which have gone back to the screen.
func (h *History) Truncate(row int) {
	h.gap, h.reading.valid = -1, false
	for h.end > row {
		b := h.blocks[len(h.blocks)-1]
		i := len(b.lines) - 1
		if first := h.end - int(b.lines[i].rows); first < row {
			h.shorten(b, row-first)
			h.end = row
			return
		}
		h.end -= int(b.lines[i].rows)
		h.bytes -= len(b.encoded(i))
		h.lines--
		b.data, b.lines = b.data[:b.start(i)], b.lines[:i]
		if i == b.skip {
			h.blocks = slices.Delete(h.blocks, len(h.blocks)-1, len(h.blocks))
		}
	}
}

// shorten cuts the last line of b down to so many rows, and leaves it open.
func (h *History) shorten(b *block, rows int) {
	l := &b.lines[len(b.lines)-1]
	reader := cell.Reader{Rest: b.encoded(len(b.lines) - 1)}
	l.cells = 0
	for range rows {
		n := reader.Skip(h.width)
		l.cells += uint16(n)
		h.gap = h.width - n
	}
	h.bytes -= len(reader.Rest)
	b.data = b.data[:len(b.data)-len(reader.Rest)]
	l.end, l.rows, l.wrapped = uint32(len(b.data)), uint16(rows), true
}
