package term

import "math"

// viewport is what the user has done to look at the terminal. Its places are numbered
// rows, so they stay with their text as output arrives.
type viewport struct {
	scrolled    bool // false while the viewport follows the output
	top         int
	switches    int // the emulator's count when the places were last valid
	clearedRows int // likewise
	selection   selection
	search      search
}

// viewport returns the viewport, brought up to date with the output.
func (t *Terminal) viewport() *viewport {
	v, e := &t.view, t.e
	if v.switches != e.switches {
		v.switches, v.scrolled, v.selection, v.search.current = e.switches, false, selection{}, span{}
	}
	// A program that erases the history often prints it all again, as Pi does to redraw.
	// Keeping the distance from the oldest row then keeps the text in view.
	v.top = max(v.top+e.clearedRows-v.clearedRows, e.firstRow())
	v.clearedRows = e.clearedRows
	if !v.scrolled || v.top >= e.screenTop() {
		v.scrolled, v.top = false, e.screenTop()
	}
	return v
}

func (t *Terminal) scrollToRow(row int) {
	v := t.viewport()
	v.scrolled, v.top = true, row
	t.viewport()
}

// Scroll is what a scrollbar shows, in rows.
type Scroll struct {
	Top     int // rows above the viewport
	Visible int
	Total   int
}

// AtBottom reports whether the viewport shows the screen.
func (s Scroll) AtBottom() bool { return s.Top+s.Visible >= s.Total }

// ScrollBy moves the viewport down by so many rows, or up into the history.
func (t *Terminal) ScrollBy(rows int) {
	if rows < 0 && t.awaitsHistory(func() { t.ScrollBy(rows) }) {
		return
	}
	t.update(func() { t.scrollToRow(t.viewport().top + clamp(rows, math.MinInt32, math.MaxInt32)) })
}

// ScrollTo moves the viewport to a place between the oldest row, 0, and the screen, 1.
func (t *Terminal) ScrollTo(fraction float64) {
	if fraction < 1 && t.awaitsHistory(func() { t.ScrollTo(fraction) }) {
		return
	}
	t.update(func() {
		first := t.e.firstRow()
		t.scrollToRow(first + int(math.Round(max(0, min(fraction, 1))*float64(t.e.screenTop()-first))))
	})
}

// returnToBottom follows the user's input. It wakes no watcher needlessly: a frame
// drawn before the echo arrives would delay the one that shows it.
func (t *Terminal) returnToBottom() {
	moved := false
	t.locked(func() {
		v := t.viewport()
		moved = v.scrolled || v.selection != selection{}
		v.scrolled, v.selection = false, selection{}
	})
	if moved {
		t.update(func() {})
	}
}

// JumpToPrompt puts the previous (-1) or next (+1) prompt that a shell has marked at the
// top of the viewport. It reports whether the viewport moved.
func (t *Terminal) JumpToPrompt(direction int) (moved bool) {
	if direction < 0 && t.awaitsHistory(func() { t.JumpToPrompt(direction) }) {
		return true
	}
	t.update(func() {
		from := t.viewport().top
		to := from
		if direction > 0 {
			to = t.e.screenTop()
		}
		for line := range t.e.history.Lines() {
			if line.Prompt && direction < 0 && line.Row < from {
				to = line.Row
			} else if line.Prompt && direction > 0 && line.Row > from {
				to = line.Row
				break
			}
		}
		t.scrollToRow(to)
		moved = t.view.top != from
	})
	return moved
}

// Point is a cell of the viewport. It may lie outside, as a pointer does in a drag.
type Point struct {
	Col, Row  int
	RightHalf bool // the pointer is nearer the next cell than the previous one
}

// place is a cell by its row's number.
type place struct{ row, col int }

func (p place) before(q place) bool { return p.row < q.row || p.row == q.row && p.col < q.col }

// span is the cells from start up to end, in reading order. The zero value is empty.
type span struct{ start, end place }

// columns returns the part of a row that the span covers.
func (s span) columns(row, cols int) (from, to int) {
	if row < s.start.row || row > s.end.row {
		return 0, 0
	}
	if to = cols; row == s.end.row {
		to = min(s.end.col, cols)
	}
	if row == s.start.row {
		from = min(s.start.col, to)
	}
	return from, to
}

// placeOf returns the cell nearest to a point.
func (t *Terminal) placeOf(p Point) place {
	row := t.viewport().top + p.Row
	return place{clamp(row, t.e.firstRow(), t.e.endRow()-1), clamp(p.Col, 0, t.e.cols-1)}
}

func (t *Terminal) pointOf(p place) Point { return Point{Col: p.col, Row: p.row - t.viewport().top} }
