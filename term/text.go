package term

import (
	"quay/term/cell"
	"quay/term/history"
)

// Rows are numbered as the history numbers them, and the screen's rows follow.

// screenTop returns the number of the screen's first row.
func (e *emulator) screenTop() int { return e.history.End() }

// firstRow returns the number of the oldest row in view. The alternate screen hides the history.
func (e *emulator) firstRow() int {
	if e.onAltScreen() {
		return e.screenTop()
	}
	return e.history.First()
}

func (e *emulator) endRow() int { return e.screenTop() + e.rows }

// readRow fills cells, a full row of them, with a row of the history or of the screen.
func (e *emulator) readRow(row int, cells []Cell) cell.Row {
	if row < e.screenTop() {
		return e.history.Read(row, cells)
	}
	return e.screen.Read(row-e.screenTop(), cells)
}

func rowTexts(first, end int, read func(row int, cells []Cell) cell.Row, cells []Cell) []string {
	texts := make([]string, 0, end-first)
	for row := first; row < end; row++ {
		texts = append(texts, cell.Text(cells[:read(row, cells).Used]))
	}
	return texts
}

// Screen returns the text of each row of the screen, without trailing spaces.
func (t *Terminal) Screen() []string {
	t.mu.Lock()
	defer t.unlock()
	return rowTexts(t.e.screenTop(), t.e.endRow(), t.e.readRow, t.e.rowCells)
}

// History returns the rows that have scrolled off the main screen, oldest first,
// as they are displayed.
func (t *Terminal) History() []string {
	// Decoding takes far longer than copying, and the window may be waiting for the lock.
	var past *history.History
	var cells []Cell
	t.locked(func() { past, cells = t.e.history.Clone(), make([]Cell, t.e.cols) })
	return rowTexts(past.First(), past.End(), past.Read, cells)
}

// HistoryRows returns how many rows History would.
func (t *Terminal) HistoryRows() int {
	t.mu.Lock()
	defer t.unlock()
	return t.e.history.End() - t.e.history.First()
}

// Cursor is the place and look of the cursor.
type Cursor struct {
	Col, Row       int
	Visible, Blink bool
	Shape          CursorShape
}

func (e *emulator) publicCursor() Cursor {
	return Cursor{e.x, e.y, e.modes.cursorVisible, e.modes.cursorBlinks, e.modes.cursorShape}
}

// Cursor returns the cursor on the screen, wherever the viewport is.
func (t *Terminal) Cursor() Cursor {
	t.mu.Lock()
	defer t.unlock()
	return t.e.publicCursor()
}

// Modes returns what the program has asked for.
func (t *Terminal) Modes() Modes {
	t.mu.Lock()
	defer t.unlock()
	return t.e.publicModes()
}

// Title returns the title that the program has set.
func (t *Terminal) Title() string {
	t.mu.Lock()
	defer t.unlock()
	return t.e.title
}

// Directory returns the working directory that the program last reported, if any.
func (t *Terminal) Directory() string {
	t.mu.Lock()
	defer t.unlock()
	if t.origin != nil && t.e.directory != "" {
		return t.origin.Place(t.e.directory)
	}
	return t.e.directory
}
