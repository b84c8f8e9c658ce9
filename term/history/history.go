// Package history keeps the lines that scrolled off a terminal's main screen.
//
// Lines are stored encoded and unwrapped, and are wrapped when read, so a change of
// width only recounts rows. Rows are numbered from the terminal's start: a row keeps its
// number as output arrives and old lines are dropped, until the width changes.
package history

import (
	"slices"

	"quay/term/cell"
)

const (
	// BytesPerLine times the limit on lines is the limit on bytes.
	BytesPerLine = 512
	// PieceBytes is the length past which a line goes on in a new piece, which counts
	// as a line. It bounds the work of reading any one row.
	PieceBytes = 16 << 10

	blockBytes = 32 << 10
	blockLines = 1024
)

// History is a bounded list of lines.
type History struct {
	blocks []*block
	spare  *block // the last block dropped, so that a flood allocates nothing
	width  int

	limit, lines, bytes int
	first, end          int // row numbers
	// gap is how many columns the last row left empty, or -1 if its line is closed.
	gap int

	reading reading
}

// block holds consecutive lines. Those before skip have been dropped.
type block struct {
	data    []byte
	lines   []line
	skip    int
	firstID int // of lines[0]; a line keeps its id at any width
	row     int // of lines[skip]
}

type line struct {
	end         uint32 // in the block's data
	cells, rows uint16
	wrapped     bool // it goes on in the next line, or on the screen
	wide        bool
	prompt      bool
}

func (b *block) start(i int) int {
	if i == 0 {
		return 0
	}
	return int(b.lines[i-1].end)
}

func (b *block) encoded(i int) []byte { return b.data[b.start(i):b.lines[i].end] }

// New returns an empty history of rows so wide, which keeps so many lines.
func New(width, limit int) *History { return &History{width: width, limit: limit, gap: -1} }

// Clone returns a copy that shares no memory with h.
func (h *History) Clone() *History {
	c := *h
	c.blocks, c.spare, c.reading = make([]*block, len(h.blocks)), nil, reading{}
	for i, b := range h.blocks {
		c.blocks[i] = &block{slices.Clone(b.data), slices.Clone(b.lines), b.skip, b.firstID, b.row}
	}
	return &c
}

// First returns the number of the oldest row.
func (h *History) First() int { return h.first }

// End returns the number after the newest row, which is that of the screen's top row.
func (h *History) End() int { return h.end }

// Size returns the number of lines and of their bytes.
func (h *History) Size() (lines, bytes int) { return h.lines, h.bytes }

// Limit returns how many lines are kept.
func (h *History) Limit() int { return h.limit }

// SetLimit changes how many lines are kept.
func (h *History) SetLimit(lines int) {
	h.limit = lines
	h.Trim()
}

// Clear drops every line.
func (h *History) Clear() {
	*h = History{width: h.width, limit: h.limit, first: h.end, end: h.end, gap: -1}
}

// Push adds a row. Trim must follow.
func (h *History) Push(row *cell.Encoded) {
	h.reading.valid = false
	extends := h.extends(row)
	b := h.blockFor(len(row.Line), extends)
	before := len(b.data)
	if extends {
		b.data = cell.AppendPlain(b.data)
	} else {
		b.lines = append(b.lines, line{})
		h.lines++
	}
	b.data = append(b.data, row.Line...)
	if row.Fill != 0 && (!row.Wrapped || h.width-row.Used > 1) {
		b.data = cell.AppendFill(b.data, row.Fill)
	}
	l := &b.lines[len(b.lines)-1]
	l.end = uint32(len(b.data))
	l.cells += uint16(row.Used)
	l.rows++
	l.wrapped, l.wide, l.prompt = row.Wrapped, l.wide || row.Wide, l.prompt || row.Prompt
	h.bytes += len(b.data) - before
	h.end++
	h.gap = -1
	if row.Wrapped && row.Used > 0 {
		h.gap = h.width - row.Used
	}
}

// extends reports whether row can be stored as part of the last line: wrapping the
// joined line must break it at the same place again.
func (h *History) extends(row *cell.Encoded) bool {
	if h.gap < 0 || h.gap > 1 || row.Used == 0 || row.Prompt {
		return false
	}
	b := h.blocks[len(h.blocks)-1]
	if len(b.encoded(len(b.lines)-1)) >= PieceBytes {
		return false
	}
	reader := cell.Reader{Rest: row.Line}
	return h.gap == 0 || reader.Skip(1) == 0
}

// blockFor returns the last block, starting a new one if n more bytes do not fit.
func (h *History) blockFor(n int, extends bool) *block {
	const markers = 6
	var last *block
	if len(h.blocks) > 0 {
		last = h.blocks[len(h.blocks)-1]
		fits := len(last.data)+n+markers <= cap(last.data)
		if extends && (fits || len(last.lines)-last.skip == 1) || fits && len(last.lines) < blockLines {
			return last
		}
	}
	b := h.spare
	if h.spare = nil; b == nil {
		b = &block{data: make([]byte, 0, blockBytes)}
	}
	*b = block{data: b.data[:0], lines: b.lines[:0], row: h.end}
	h.blocks = append(h.blocks, b)
	if last == nil {
		return b
	}
	if extends {
		i := len(last.lines) - 1
		b.data, b.lines = append(b.data, last.encoded(i)...), append(b.lines, last.lines[i])
		b.row -= int(last.lines[i].rows)
		last.data, last.lines = last.data[:last.start(i)], last.lines[:i]
	}
	b.firstID = last.firstID + len(last.lines)
	return b
}

// Trim drops the oldest lines until the limits hold.
func (h *History) Trim() {
	for h.lines > h.limit || h.bytes > max(h.limit*BytesPerLine, 4*PieceBytes) {
		b := h.blocks[0]
		h.lines--
		h.bytes -= len(b.encoded(b.skip))
		b.row += int(b.lines[b.skip].rows)
		h.first = b.row
		if b.skip++; b.skip < len(b.lines) {
			continue
		}
		if cap(b.data) == blockBytes {
			h.spare = b
		}
		h.blocks[0], h.blocks = nil, h.blocks[1:]
		if len(h.blocks) == 0 {
			h.gap = -1
		}
	}
}

// EndLine says that the newest line no longer goes on on the screen.
func (h *History) EndLine() {
	if len(h.blocks) > 0 {
		b := h.blocks[len(h.blocks)-1]
		b.lines[len(b.lines)-1].wrapped = false
	}
	h.gap, h.reading.valid = -1, false
}
