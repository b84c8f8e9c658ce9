package history

import (
	"iter"
	"sort"

	"quay/term/cell"
)

// reading remembers where the last Read stopped, so that reading the rows of a long
// line in order decodes it once.
type reading struct {
	valid  bool
	row    int
	line   line
	left   int // rows of the line from row on
	reader cell.Reader
}

// find returns the block and index of the line that holds a row, and the line's first row.
func (h *History) find(row int) (b *block, i, first int) {
	b = h.blocks[sort.Search(len(h.blocks), func(i int) bool { return h.blocks[i].row > row })-1]
	for i, first = b.skip, b.row; first+int(b.lines[i].rows) <= row; i++ {
		first += int(b.lines[i].rows)
	}
	return b, i, first
}

// Read fills cells, a full row of them, with a row from First up to End.
func (h *History) Read(row int, cells []cell.Cell) cell.Row {
	r := &h.reading
	if !r.valid || r.row != row || r.left == 0 {
		b, i, first := h.find(row)
		*r = reading{true, row, b.lines[i], first + int(b.lines[i].rows) - row, cell.Reader{Rest: b.encoded(i)}}
		for range row - first {
			r.reader.Skip(h.width)
		}
	}
	info := cell.Row{Prompt: r.line.prompt && r.left == int(r.line.rows)}
	info.Used = r.reader.Read(cells)
	r.row++
	r.left--
	info.Fill, info.Wrapped = r.reader.Fill, r.left > 0 || r.line.wrapped
	if r.left > 0 && info.Used < len(cells) {
		info.Fill = r.reader.Style().BG // of the wide cell that did not fit
	}
	cell.Fill(cells[info.Used:], cell.Blank(info.Fill))
	return info
}

// Line is a stored line, or a piece of a very long one.
type Line struct {
	Row, Rows int
	Wrapped   bool // it goes on after its last row
	Prompt    bool
	Encoded   []byte
}

func (b *block) describe(i, row int) Line {
	l := b.lines[i]
	return Line{row, int(l.rows), l.wrapped, l.prompt, b.encoded(i)}
}

// LineAt returns the line that holds a row.
func (h *History) LineAt(row int) Line {
	b, i, first := h.find(row)
	return b.describe(i, first)
}

// Lines yields every line, oldest first.
func (h *History) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for _, b := range h.blocks {
			for i, row := b.skip, b.row; i < len(b.lines); i++ {
				if !yield(b.describe(i, row)) {
					return
				}
				row += int(b.lines[i].rows)
			}
		}
	}
}
