package term

import (
	"runtime"

	"quay/term/cell"
	"quay/term/grid"
	"quay/term/history"
)

// ConPTY has a screen of its own and no history. Rows brought back from ours would
// put the two out of step.
const pullsFromHistory = runtime.GOOS != "windows"

// resize changes the size, and returns the new number of the history row that was `marked`.
func (e *emulator) resize(cols, rows, marked int) int {
	e.switches++
	e.rowCells = make([]Cell, max(cols, e.cols))
	if e.onAltScreen() {
		e.cropAltScreen(cols, rows)
		marked = e.reflowMainScreen(cols, rows, &e.main.saved, marked)
	} else {
		e.alt.Grid = nil
		marked = e.reflowMainScreen(cols, rows, &e.cursor, marked)
	}
	e.cols, e.rows, e.rowCells = cols, rows, e.rowCells[:cols]
	e.resetMargins()
	e.growTabs()
	return marked
}

// cropAltScreen does not rewrap: a full-screen program redraws when it learns the size.
func (e *emulator) cropAltScreen(cols, rows int) {
	cropped := grid.New(cols, rows)
	skipped := max(e.y-rows+1, 0)
	for y := range min(rows, e.rows-skipped) {
		info := e.alt.Read(y+skipped, e.rowCells[:e.cols])
		info.Used, info.Wrapped = min(info.Used, cols), false
		cell.Mend(e.rowCells[:info.Used])
		cropped.Set(y, e.rowCells, info)
	}
	e.alt.Grid = cropped
	e.x, e.y, e.pendingWrap = min(e.x, cols-1), e.y-skipped, false
}

// reflowMainScreen moves the screen into the history, which knows how to wrap, and takes
// the last screenful back. The cursor c, and the saved one, stay with their text.
func (e *emulator) reflowMainScreen(cols, rows int, c *cursor, marked int) int {
	h, saved := e.history, &e.main.saved
	c.y = min(c.y, e.rows-1)
	used := max(e.main.usedRows(e.rows), c.y+1)
	e.main.Row(used - 1).Wrapped = false
	oldTop := h.End()
	e.archive(used)
	topAnchor, markAnchor := h.Anchor(oldTop, 0), h.Anchor(clamp(marked, h.First(), oldTop), 0)
	cursorAnchor, savedAnchor := anchorOf(h, oldTop, used, c), anchorOf(h, oldTop, used, saved)
	h.SetWidth(cols)

	top := max(h.End()-rows, h.First())
	// A screen with room to spare, as after clear, stays free of the history.
	if used < e.rows || !pullsFromHistory {
		oldTop, _ = h.Locate(topAnchor)
		top = max(top, oldTop)
	}
	cursorRow, _ := h.Locate(cursorAnchor)
	top = min(top, cursorRow)
	saved.moveTo(h, savedAnchor, top, cols, rows)
	c.moveTo(h, cursorAnchor, top, cols, rows)
	marked, _ = h.Locate(markAnchor)

	e.main.Grid = grid.New(cols, rows)
	for y := range min(rows, h.End()-top) {
		e.main.Set(y, e.rowCells, h.Read(top+y, e.rowCells[:cols]))
	}
	h.Truncate(top)
	h.Trim()
	return marked
}

func anchorOf(h *history.History, top, rows int, c *cursor) history.Anchor {
	col := c.x
	if c.pendingWrap {
		col++
	}
	return h.Anchor(top+min(c.y, rows-1), col)
}

func (c *cursor) moveTo(h *history.History, a history.Anchor, top, cols, rows int) {
	row, col := h.Locate(a)
	c.x, c.y, c.pendingWrap = min(col, cols-1), clamp(row-top, 0, rows-1), col == cols
}
