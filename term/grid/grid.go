// Package grid is one live screen. vt10x holds its cells, and this is the only
// package that imports it.
//
// vt10x takes about 15 MB/s, so writes wait in a queue for each row until the row is
// read. A row that is rewritten whole drops what was queued before, and one that
// scrolls off unread hands its queue to the history as it is.
package grid

import (
	"slices"

	"quay/term/cell"
)

// Grid is a screen of cells. It has no cursor, and callers keep within its bounds.
type Grid struct {
	cols    int
	rows    []*row
	store   *store
	scratch []cell.Cell
	// queueLimit is the length at which a queue is sent without being read.
	queueLimit int
}

// New returns a blank grid.
func New(cols, rows int) *Grid {
	g := &Grid{cols: cols, rows: make([]*row, rows), store: newStore(cols, rows)}
	g.scratch, g.queueLimit = make([]cell.Cell, cols), 2048+8*cols
	for y := range g.rows {
		g.rows[y] = &row{slot: y}
	}
	return g
}

// Row describes row y. The caller may change Wrapped and Prompt.
func (g *Grid) Row(y int) *cell.Row { return &g.rows[y].Row }

// Write puts text, which has one code point a cell and takes so many columns, at x in row y.
func (g *Grid) Write(x, y int, style *cell.Style, text []byte, columns int, wide bool) {
	r := g.rowAt(x, y)
	r.begin(x, style)
	r.queue = append(r.queue, text...)
	r.advance(columns)
	r.wide = r.wide || wide
}

// WriteCells puts whole cells at x in row y.
func (g *Grid) WriteCells(x, y int, cells []cell.Cell) { g.rowAt(x, y).writeCells(x, cells) }

// rowAt returns row y, with content up to x and room in its queue.
func (g *Grid) rowAt(x, y int) *row {
	r := g.rows[y]
	if x != r.to || x > r.Used {
		if r.dropOverwritten(); len(r.queue) > g.queueLimit {
			g.Read(y, g.scratch)
		}
		r.extendTo(x)
	}
	return r
}

// ClusterBefore appends to buffer the cluster that ends at column x of row y, and
// returns its width, which is 0 if none ends there. Join may follow.
func (g *Grid) ClusterBefore(x, y int, buffer []byte) (cluster []byte, width int) {
	r := g.rows[y]
	if x != r.to || x > r.Used || len(r.queue) == r.text {
		cells := g.compose(r, g.scratch)
		start := x - 1
		if start > 0 && cells[start].Width == 0 {
			start--
		}
		if start < 0 || start+int(cells[start].Width) != x {
			return buffer, 0
		}
		g.WriteCells(start, y, []cell.Cell{cells[start]})
	}
	return cell.LastCluster(buffer, r.queue[r.text:])
}

// Join adds a code point to the cluster that ClusterBefore has just returned.
func (g *Grid) Join(y int, char rune, widen bool) {
	r := g.rows[y]
	r.queue = cell.AppendJoin(r.queue, char, widen)
	if widen {
		r.advance(1)
		r.wide = true
	}
}

// Erase blanks the columns of row y from x0 up to x1.
func (g *Grid) Erase(x0, x1, y int, background cell.Color) {
	r := g.rows[y]
	if x0 >= x1 {
		return
	}
	if x1 < g.cols && (x1 < r.Used || background != r.Fill || r.Wrapped) {
		g.rowAt(x0, y).writeBlanks(x0, x1, background)
		return
	}
	if background != r.Fill && x0 > r.Used {
		g.rowAt(x0, y)
	}
	r.Used, r.Fill, r.Wrapped = min(r.Used, x0), background, false
	if r.Used == 0 {
		r.clearQueue()
	}
}

// Clear blanks the rows from top up to bottom, and forgets their marks.
func (g *Grid) Clear(top, bottom int, background cell.Color) {
	for _, r := range g.rows[top:bottom] {
		r.blank(background)
	}
}

// ScrollUp moves the rows from top up to bottom up by n, which is at most their number.
func (g *Grid) ScrollUp(top, bottom, n int, background cell.Color) {
	g.Clear(top, top+n, background)
	rotate(g.rows[top:bottom], n)
}

// ScrollDown is the opposite of ScrollUp.
func (g *Grid) ScrollDown(top, bottom, n int, background cell.Color) {
	g.Clear(bottom-n, bottom, background)
	rotate(g.rows[top:bottom], bottom-top-n)
}

// rotate moves the first n rows to the end.
func rotate(rows []*row, n int) {
	if n == 1 {
		first := rows[0]
		rows[copy(rows, rows[1:])] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}
