package grid

import "quay/term/cell"

// compose fills cells, a full row of them, with what r shows.
func (g *Grid) compose(r *row, cells []cell.Cell) []cell.Cell {
	if r.dropOverwritten(); !r.whole() {
		g.store.read(r.slot, cells[:r.Used])
	}
	r.replay(cells)
	cell.Fill(cells[r.Used:], cell.Blank(r.Fill))
	cell.Mend(cells[:r.Used])
	if r.linked {
		limitLinks(cells[:r.Used])
	}
	return cells
}

// Read fills cells, a full row of them, with row y, and sends vt10x what was queued.
func (g *Grid) Read(y int, cells []cell.Cell) cell.Row {
	r := g.rows[y]
	g.compose(r, cells)
	if len(r.queue) > 0 || g.store.drafts[r.slot] != nil {
		g.store.write(r.slot, cells[:r.Used])
		if r.clearQueue(); cap(r.queue) > keptQueueBytes {
			r.queue = nil
		}
	}
	return r.Row
}

// Set replaces row y with the first info.Used of cells.
func (g *Grid) Set(y int, cells []cell.Cell, info cell.Row) {
	r := g.rows[y]
	r.clearQueue()
	r.Row = info
	r.writeCells(0, cells[:info.Used])
}

// Encode describes row y as a line, without the spaces that end it if trim is set.
// The result is valid until the grid changes.
func (g *Grid) Encode(y int, trim bool, into *cell.Encoded) {
	r := g.rows[y]
	if !r.whole() {
		g.Set(y, g.compose(r, g.scratch), r.Row)
	}
	into.Row, into.Wide = r.Row, r.wide
	end := len(r.queue)
	if trim && !r.Wrapped && r.Fill == 0 && !r.pen.ShowsOnBlank() {
		for end > r.text && r.queue[end-1] == ' ' {
			end--
			into.Used--
		}
	}
	into.Line = r.queue[r.span:end]
}
