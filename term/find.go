package term

import (
	"bytes"
	"iter"
	"strings"

	"quay/term/cell"
)

// Found is the state of a search.
type Found struct {
	Current int // counted from the oldest match, from 1; 0 if there is none
	Count   int
}

// search keeps no list of matches, which output would outdate: those in view are
// found for each snapshot, and all are counted when the user moves to one.
type search struct {
	query   []byte
	fold    bool
	current span
	line    line // scratch space
}

// hit is a line that has matches.
type hit struct{ row, count int }

// Find highlights text, and moves to the last match that is not below the viewport.
// A query in lower case matches either case. An empty one ends the search.
func (t *Terminal) Find(query string) (found Found) {
	if query != "" {
		t.fetchHistory()
	}
	t.update(func() {
		v := t.viewport()
		from := place{v.top + t.e.rows, 0}
		if current := v.search.current; current != (span{}) {
			// While the query is being typed, a match that still fits stays current.
			from = place{current.start.row, current.start.col + 1}
		}
		v.search = search{query: []byte(query), fold: query == strings.ToLower(query)}
		found = t.moveToMatch(from, -1)
	})
	return found
}

// FindNext moves to the next older (-1) or newer (+1) match, wrapping around.
func (t *Terminal) FindNext(direction int) (found Found) {
	t.update(func() {
		v := t.viewport()
		from := v.search.current.start
		if v.search.current == (span{}) {
			from = place{v.top + t.e.rows, 0}
		} else if direction > 0 {
			from.col++
		}
		found = t.moveToMatch(from, direction)
	})
	return found
}

// moveToMatch makes current the last match before from or, going forward, the first one not before it.
func (t *Terminal) moveToMatch(from place, direction int) Found {
	v := t.viewport()
	v.search.current = span{}
	hits := t.hits()
	before, count := 0, 0
	for i, h := range hits {
		count += h.count
		if h.row > from.row {
			continue
		}
		before = count
		if i+1 == len(hits) || hits[i+1].row > from.row {
			for match := range t.matchesIn(h.row) {
				if !match.start.before(from) {
					before--
				}
			}
		}
	}
	if count == 0 {
		return Found{}
	}
	index := before % count
	if direction < 0 {
		index = (before + count - 1) % count
	}
	v.search.current = t.nthMatch(hits, index)
	if m := v.search.current; m.start.row < v.top || m.end.row >= v.top+t.e.rows {
		t.scrollToRow(m.start.row - t.e.rows/2)
	}
	return Found{index + 1, count}
}

func (t *Terminal) nthMatch(hits []hit, n int) (found span) {
	for ; n >= hits[0].count; hits = hits[1:] {
		n -= hits[0].count
	}
	for found = range t.matchesIn(hits[0].row) {
		if n--; n < 0 {
			break
		}
	}
	return found
}

// hits searches the history's text without decoding it into cells.
func (t *Terminal) hits() (hits []hit) {
	e, s := t.e, &t.view.search
	if len(s.query) == 0 {
		return nil
	}
	// The line at the top of the screen may begin in the history.
	onScreen, _ := e.lineRows(e.screenTop())
	var plain, folded []byte
	for stored := range e.history.Lines() {
		if stored.Row >= onScreen || e.onAltScreen() {
			break
		}
		plain = cell.AppendPlainText(plain[:0], stored.Encoded)
		text := plain
		if s.fold {
			folded = appendFolded(folded[:0], plain)
			text = folded
		}
		if stored.Wrapped {
			s.line = line{end: stored.Row + stored.Rows, text: s.line.text[:0], cells: s.line.cells[:0]}
			e.readOn(&s.line, len(s.query)-1, s.fold)
			text = append(text, s.line.text...)
		}
		if n := bytes.Count(text, s.query); n > 0 {
			hits = append(hits, hit{stored.Row, n})
		}
	}
	for row := onScreen; row < e.endRow(); row = s.line.end {
		e.readLine(&s.line, row, s.fold)
		if n := bytes.Count(s.line.text, s.query); n > 0 {
			hits = append(hits, hit{row, n})
		}
	}
	return hits
}

// matchesIn yields the matches in the line that a row is in, and leaves that line in search.line.
func (t *Terminal) matchesIn(row int) iter.Seq[span] {
	s := &t.view.search
	t.e.readLine(&s.line, row, s.fold)
	t.e.readOn(&s.line, len(s.query)-1, s.fold) // A match belongs to the piece in which it starts.
	return func(yield func(span) bool) {
		for from := 0; ; from += len(s.query) {
			i := bytes.Index(s.line.text[from:], s.query)
			if from += i; i < 0 || !yield(s.line.spanOfText(from, from+len(s.query))) {
				return
			}
		}
	}
}

func (t *Terminal) markMatches(snapshot *Snapshot) {
	v := t.viewport()
	if len(v.search.query) == 0 {
		return
	}
	first, end := v.top, v.top+len(snapshot.Rows)
	if first > t.e.firstRow() && t.e.wraps(first-1) {
		first-- // A match may come into view from an earlier piece of the line.
	}
	for row := first; row < end; row = v.search.line.end {
		for match := range t.matchesIn(row) {
			marks := cell.Match
			if match == v.search.current {
				marks |= cell.CurrentMatch
			}
			for row := max(match.start.row, v.top); row < min(match.end.row+1, end); row++ {
				from, to := match.columns(row, snapshot.Cols)
				mark(snapshot.Rows[row-v.top].Cells, from, to, marks)
			}
		}
	}
}
