package term

func (e *emulator) fullWidth() bool { return e.left == 0 && e.right == e.cols }

func (e *emulator) index() {
	e.pendingWrap = false
	switch {
	case e.y != e.bottom-1:
		e.y = min(e.y+1, e.rows-1)
	case e.inColumns():
		e.scrollUp(1)
	}
}

func (e *emulator) reverseIndex() {
	e.pendingWrap = false
	switch {
	case e.y != e.top:
		e.y = max(e.y-1, 0)
	case e.inColumns():
		e.shiftRows(e.top, 1)
	}
}

func (e *emulator) backIndex() {
	if e.x == e.left {
		e.shiftColumns(e.left, 1)
	} else {
		e.x, e.pendingWrap = max(e.x-1, 0), false
	}
}

func (e *emulator) forwardIndex() {
	if e.x == e.right-1 {
		e.shiftColumns(e.left, -1)
	} else {
		e.x, e.pendingWrap = min(e.x+1, e.cols-1), false
	}
}

// scrollUp scrolls the region. Rows that leave the top of the main screen enter the
// history even if the region ends early: Codex keeps its input box below one.
func (e *emulator) scrollUp(n int) {
	if e.top == 0 && !e.onAltScreen() && e.fullWidth() {
		e.archive(min(n, e.bottom))
		e.history.Trim()
	}
	e.shiftRows(e.top, -n)
}

// archive copies the first n rows of the main screen to the history.
func (e *emulator) archive(n int) {
	for y := range n {
		e.main.Encode(y, true, &e.departing)
		e.history.Push(&e.departing)
	}
}

// shiftLines is IL and, for a negative n, DL.
func (e *emulator) shiftLines(n int) {
	if e.inRows() && e.inColumns() {
		e.shiftRows(e.y, n)
		e.carriageReturn()
	}
}

// shiftRows moves the region's rows from top on down by n, or up if n is negative.
func (e *emulator) shiftRows(top, n int) {
	n = clamp(n, top-e.bottom, e.bottom-top)
	switch {
	case !e.fullWidth():
		e.shiftRowsBetweenMargins(top, n)
		return
	case n < 0:
		e.screen.ScrollUp(top, e.bottom, -n, e.pen.BG)
	default:
		e.screen.ScrollDown(top, e.bottom, n, e.pen.BG)
		e.screen.Row(e.bottom - 1).Wrapped = false
	}
	if top > 0 {
		e.screen.Row(top - 1).Wrapped = false
	}
}

func (e *emulator) shiftRowsBetweenMargins(top, n int) {
	e.pause()
	for i := range e.bottom - top {
		y := top + i
		if n > 0 {
			y = e.bottom - 1 - i
		}
		if from := y - n; from >= top && from < e.bottom {
			e.screen.Copy(e.left, e.right, y, from)
		} else {
			e.shiftCells(e.left, e.right, y, e.right-e.left)
		}
	}
}

// shiftCharacters is ICH and, for a negative n, DCH.
func (e *emulator) shiftCharacters(n int) {
	if e.inColumns() {
		e.pendingWrap = false
		e.shiftCells(e.x, e.right, e.y, n)
	}
}

// shiftColumns moves the region's columns from x on right by n, or left if n is negative.
func (e *emulator) shiftColumns(x, n int) {
	if e.inRows() && e.inColumns() {
		e.pause()
		for y := e.top; y < e.bottom; y++ {
			e.shiftCells(x, e.right, y, n)
		}
	}
}

// shiftCells moves the cells of row y from x0 up to x1 right by n, or left if n is negative.
func (e *emulator) shiftCells(x0, x1, y, n int) { e.screen.Shift(x0, x1, y, n, e.pen.BG) }
