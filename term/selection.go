package term

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"quay/term/cell"
)

// Unit is what a selection grows by.
type Unit uint8

// The units.
const (
	ByCharacter Unit = iota
	ByWord
	ByLine
	ByBlock
)

type selection struct {
	started bool
	unit    Unit
	anchor  span // the unit that the selection began with
	span         // for ByBlock, its corners
}

// wordPunctuation counts as part of a word, so that a double click takes a path or a URL.
const wordPunctuation = "_-./~:@%+#?&=\\$"

// SelectFrom starts a selection.
func (t *Terminal) SelectFrom(p Point, unit Unit) {
	t.update(func() {
		anchor := t.unitAt(p, unit)
		t.viewport().selection = selection{true, unit, anchor, anchor}
	})
}

// SelectTo extends the selection from where it started to p, and reports whether one had started.
func (t *Terminal) SelectTo(p Point) (started bool) {
	t.update(func() {
		s := &t.viewport().selection
		if started = s.started; !started {
			return
		}
		to := t.unitAt(p, s.unit)
		if s.span = s.anchor; to.start.before(s.start) {
			s.start = to.start
		}
		if s.end.before(to.end) {
			s.end = to.end
		}
	})
	return started
}

// SelectAll selects the history and the screen.
func (t *Terminal) SelectAll() {
	if t.awaitsHistory(t.SelectAll) {
		return
	}
	t.update(func() {
		last := max(t.e.screen.usedRows(t.e.rows)-1, 0)
		all := span{place{t.e.firstRow(), 0}, place{t.e.screenTop() + last, t.e.cols}}
		t.viewport().selection = selection{true, ByCharacter, all, all}
	})
}

// SelectLastCommand selects from the last prompt but one up to the last, and reports whether a shell had marked those.
func (t *Terminal) SelectLastCommand() (found bool) {
	if t.awaitsHistory(func() { t.SelectLastCommand() }) {
		return true
	}
	t.update(func() {
		if t.e.onAltScreen() {
			return
		}
		from, to := -1, -1
		for line := range t.e.history.Lines() {
			if line.Prompt {
				from, to = to, line.Row
			}
		}
		for y := range t.e.rows {
			if t.e.screen.Row(y).Prompt {
				from, to = to, t.e.screenTop()+y
			}
		}
		if found = from >= 0; found {
			command := span{place{from, 0}, place{to - 1, t.e.cols}}
			t.viewport().selection = selection{true, ByCharacter, command, command}
		}
	})
	return found
}

// HasSelection reports whether anything is selected.
func (t *Terminal) HasSelection() (has bool) {
	t.locked(func() { s := &t.viewport().selection; has = s.start != s.end })
	return has
}

func (t *Terminal) unitAt(p Point, unit Unit) span {
	e, at := t.e, t.placeOf(p)
	switch unit {
	case ByWord:
		return e.wordAt(at)
	case ByLine:
		first, end := e.lineRows(at.row)
		for first > e.firstRow() && e.wraps(first-1) {
			first, _ = e.lineRows(first - 1)
		}
		for e.wraps(end - 1) {
			_, end = e.lineRows(end)
		}
		return span{place{first, 0}, place{end - 1, e.cols}}
	}
	// A character selection runs between the gaps nearest to the pointer.
	if p.Col >= e.cols || p.RightHalf && p.Col >= 0 {
		at.col++
	}
	if row := t.view.top + p.Row; unit == ByCharacter && row < at.row {
		at.col = 0
	} else if unit == ByCharacter && row > at.row {
		at.col = e.cols
	}
	return span{at, at}
}

func (e *emulator) wordAt(at place) span {
	var l line
	e.readLine(&l, at.row, false)
	i := l.indexAt(at)
	if i < 0 {
		return span{at, at}
	}
	kind := func(i int) rune {
		r, _ := utf8.DecodeRune(l.text[l.cells[i].offset:])
		if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(wordPunctuation, r) {
			return 'w'
		}
		return r
	}
	return l.run(i, func(other int) bool { return kind(other) == kind(i) })
}

func (s *selection) columns(row, cols int) (from, to int) {
	if s.unit == ByBlock && s.start.row <= row && row <= s.end.row {
		return min(s.start.col, s.end.col), max(s.start.col, s.end.col)
	}
	return s.span.columns(row, cols)
}

func (t *Terminal) markSelection(s *Snapshot) {
	v := t.viewport()
	for y, row := range s.Rows {
		from, to := v.selection.columns(v.top+y, s.Cols)
		mark(row.Cells, from, to, cell.Selected)
	}
}

// SelectedText returns the selection, with wrapped lines rejoined and without trailing spaces.
func (t *Terminal) SelectedText() string {
	t.mu.Lock()
	defer t.unlock()
	e, s := t.e, &t.viewport().selection
	if s.start == s.end {
		return ""
	}
	var text []byte
	last := min(s.end.row, e.endRow()-1)
	for row := max(s.start.row, e.firstRow()); row <= last; row++ {
		info := e.readRow(row, e.rowCells)
		from, to := s.columns(row, e.cols)
		from, to = wholeCells(e.rowCells, from, min(to, info.Used))
		for x := from; x < to; x++ {
			text = e.rowCells[x].AppendText(text)
		}
		if info.Wrapped && s.unit != ByBlock {
			continue
		}
		if to == info.Used || s.unit == ByBlock {
			text = bytes.TrimRight(text, " ")
		}
		if row < last {
			text = append(text, '\n')
		}
	}
	return string(text)
}
