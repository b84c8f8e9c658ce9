package term

import "quay/term/token"

const tabWidth = 8

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// position returns the cursor as the program counts it: from the margins in origin mode.
func (e *emulator) position() (col, row int) {
	if e.origin {
		return e.x - e.left, e.y - e.top
	}
	return e.x, e.y
}

func (e *emulator) setColumn(col int) {
	e.x, e.pendingWrap = min(col, e.cols-1), false
	if e.origin {
		e.x = clamp(e.left+col, e.left, e.right-1)
	}
}

func (e *emulator) setRow(row int) {
	e.y, e.pendingWrap = min(row, e.rows-1), false
	if e.origin {
		e.y = clamp(e.top+row, e.top, e.bottom-1)
	}
}

func (e *emulator) home() {
	e.setRow(0)
	e.setColumn(0)
}

func (e *emulator) inRows() bool    { return e.top <= e.y && e.y < e.bottom }
func (e *emulator) inColumns() bool { return e.left <= e.x && e.x < e.right }

// A margin stops the cursor unless the cursor is already beyond it.

func (e *emulator) leftStop() int {
	if e.x < e.left {
		return 0
	}
	return e.left
}

func (e *emulator) rightStop() int {
	if e.x >= e.right {
		return e.cols
	}
	return e.right
}

func (e *emulator) moveUp(n int) {
	stop := e.top
	if e.y < e.top {
		stop = 0
	}
	e.y, e.pendingWrap = max(e.y-n, stop), false
}

func (e *emulator) moveDown(n int) {
	stop := e.bottom
	if e.y >= e.bottom {
		stop = e.rows
	}
	e.y, e.pendingWrap = min(e.y+n, stop-1), false
}

func (e *emulator) moveRight(n int) { e.x, e.pendingWrap = min(e.x+n, e.rightStop()-1), false }

// moveLeft, with reverse wraparound, also goes back through the rows of a wrapped line.
func (e *emulator) moveLeft(n int) {
	if m := &e.modes; (m.reverseWrap || m.reverseWrapAny) && m.autoWrap {
		if e.pendingWrap {
			n--
		}
		for n > e.x-e.leftStop() && e.y > 0 && e.y != e.top && (m.reverseWrapAny || e.screen.Row(e.y-1).Wrapped) {
			n -= e.x - e.leftStop() + 1
			e.x, e.y = e.right-1, e.y-1
		}
	}
	e.x, e.pendingWrap = max(e.x-n, e.leftStop()), false
}

func (e *emulator) carriageReturn() { e.x, e.pendingWrap = e.leftStop(), false }

func (e *emulator) restoreCursor() {
	e.cursor = e.screen.saved
	e.x, e.y = min(e.x, e.cols-1), min(e.y, e.rows-1)
	if e.origin {
		e.x, e.y = clamp(e.x, e.left, e.right-1), clamp(e.y, e.top, e.bottom-1)
	}
}

// setMargins sets a pair of margins, which must span at least two cells.
func (e *emulator) setMargins(start, end *int, size int, s *token.Sequence) {
	first, last := s.Count(0), s.Param(1)
	if last == 0 || last > size {
		last = size
	}
	if first < last {
		*start, *end = first-1, last
		e.home()
	}
}

// tabForward leaves a pending wrap as it is, as xterm does.
func (e *emulator) tabForward(n int) {
	for last := e.rightStop() - 1; n > 0 && e.x < last; {
		if e.x++; e.tabs[e.x] {
			n--
		}
	}
}

func (e *emulator) tabBackward(n int) {
	first := 0
	if e.origin {
		first = e.left
	}
	for e.pendingWrap = false; n > 0 && e.x > first; {
		if e.x--; e.tabs[e.x] {
			n--
		}
	}
}

func (e *emulator) clearTabs(which int) {
	switch which {
	case 0:
		e.tabs[e.x] = false
	case 3:
		clear(e.tabs)
	}
}

// growTabs gives new columns the default stops.
func (e *emulator) growTabs() {
	for x := len(e.tabs); x < e.cols; x++ {
		e.tabs = append(e.tabs, x%tabWidth == 0)
	}
}
