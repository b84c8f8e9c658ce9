package term

import (
	"bytes"
	"unicode/utf8"

	"quay/term/cell"
)

// ASCII implements token.Handler.
func (e *emulator) ASCII(text []byte) {
	if e.oneAtATime() {
		e.Text(text)
		return
	}
	e.afterSpecial, e.lastPrinted = false, rune(text[len(text)-1])
	for len(text) > 0 {
		n := min(len(text), e.makeRoom(1))
		e.put(text[:n], n, false)
		text = text[n:]
	}
}

// Text implements token.Handler.
func (e *emulator) Text(text []byte) {
	e.clusterWidth = 0 // Any token since the last text may have changed that cell.
	for len(text) > 0 {
		n := 0
		e.afterSpecial = e.afterSpecial && text[0] >= utf8.RuneSelf // ASCII joins nothing
		if !e.afterSpecial && !e.pendingWrap && !e.oneAtATime() {
			n = e.printSimple(text)
		}
		if n < len(text) {
			r, size := utf8.DecodeRune(text[n:])
			e.printRune(e.charsets.translate(r))
			n += size
		}
		text = text[n:]
	}
}

// oneAtATime reports whether characters cannot be printed in runs. Inserting a run
// at once would end a row differently from inserting its parts. What REP prints has no
// parts, as it is one token, and is translated already.
func (e *emulator) oneAtATime() bool {
	return (e.modes.insert || e.charsets.translates()) && !e.repeating
}

// printSimple prints, in one piece, as much of text as is simple and fits in the row.
// It returns how many bytes that was.
func (e *emulator) printSimple(text []byte) int {
	run := cell.SimplePrefix(text, e.rightStop()-e.x)
	if run.Bytes > 0 {
		e.put(text[:run.Bytes], run.Columns, run.Wide)
		e.printed(run.Last, cell.Classify(run.Last).Width())
	}
	return run.Bytes
}

// printed notes the code point that has just begun a cell.
func (e *emulator) printed(r rune, width int) {
	e.lastPrinted, e.cluster, e.clusterWidth = r, utf8.AppendRune(e.cluster[:0], r), width
}

func (e *emulator) printRune(r rune) {
	if 0x80 <= r && r < 0xa0 {
		return // C1 controls have no meaning in UTF-8
	}
	class := cell.Classify(r)
	mayJoin := r >= utf8.RuneSelf && (e.afterSpecial || !class.Simple())
	e.afterSpecial = !class.Simple()
	if mayJoin && e.join(r, class.Width()) || class.Width() == 0 {
		return
	}
	if e.printed(r, class.Width()); e.makeRoom(class.Width()) >= class.Width() {
		e.put(e.cluster, class.Width(), class.Width() == 2)
	} else {
		e.clusterWidth = 0
	}
}

// join adds r to the cell before the cursor if it belongs there. Looking at the
// screen rather than at the input is what makes cuts in the input harmless.
func (e *emulator) join(r rune, width int) bool {
	if width > 0 && !e.modes.graphemes {
		return false
	}
	if e.clusterWidth == 0 {
		e.readCluster()
	}
	if e.clusterWidth == 0 || width > 0 && !e.segmenter.Continues(e.cluster, r) {
		return false
	}
	e.extendCluster(r, e.clusterWidth == 1 && e.modes.graphemes && e.segmenter.Widens(e.cluster, r))
	return true
}

// readCluster sets e.cluster and its width from the screen.
func (e *emulator) readCluster() {
	end := e.x
	if e.pendingWrap {
		end++
	}
	if e.clusterWidth = 0; end > 0 {
		e.cluster, e.clusterWidth = e.screen.ClusterBefore(end, e.y, e.cluster[:0])
	}
}

// extendCluster adds r to e.cluster and its cell.
func (e *emulator) extendCluster(r rune, widen bool) {
	if len(e.cluster)+utf8.RuneLen(r) > cell.MaxClusterBytes {
		return
	}
	if widen && e.pendingWrap && e.modes.autoWrap {
		e.wrapCluster()
	}
	if widen = widen && !e.pendingWrap; widen && e.modes.insert {
		e.shiftCells(e.x, e.rightStop(), e.y, 1)
		e.readCluster()
	}
	e.screen.Join(e.y, r, widen)
	if e.cluster = utf8.AppendRune(e.cluster, r); widen {
		e.clusterWidth = 2
		e.advance(1)
	}
}

// wrapCluster moves the cell in the last column to the next row, where it has room to widen.
func (e *emulator) wrapCluster() {
	e.screen.Read(e.y, e.rowCells)
	moved := []Cell{e.rowCells[e.x]}
	e.pendingWrap = false
	e.makeRoom(2)
	e.screen.WriteCells(e.x, e.y, moved)
	e.advance(1)
}

// makeRoom wraps if a cell of this width needs it, and returns the columns left in the row.
func (e *emulator) makeRoom(width int) int {
	room := e.rightStop() - e.x
	if !e.modes.autoWrap || !e.pendingWrap && room >= width {
		return room
	}
	if !e.pendingWrap {
		e.erase(e.x, e.rightStop(), e.y, false)
	}
	// Below the region, the last row wraps onto itself.
	if row := e.screen.Row(e.y); e.fullWidth() && (e.y < e.rows-1 || e.bottom == e.rows) {
		row.Wrapped = true
	}
	e.index()
	e.x = e.left
	return e.right - e.left
}

// put writes text that fits in the row.
func (e *emulator) put(text []byte, columns int, wide bool) {
	if e.modes.insert {
		e.shiftCells(e.x, e.rightStop(), e.y, columns)
	}
	e.screen.Write(e.x, e.y, &e.pen, text, columns, wide)
	e.advance(columns)
}

func (e *emulator) advance(columns int) {
	stop := e.rightStop()
	e.pendingWrap = e.x+columns >= stop
	e.x = min(e.x+columns, stop-1)
}

// repeat is REP. Once the screen is full it leaves out whole rows, which only the history misses.
func (e *emulator) repeat(n int) {
	if e.lastPrinted == 0 {
		return
	}
	e.pause()
	perRow := max((e.right-e.left)/max(cell.Classify(e.lastPrinted).Width(), 1), 1)
	full := perRow * (e.rows + 1)
	if !e.modes.autoWrap {
		full = e.cols // The rest would land in the last column.
	}
	if n > full {
		n = full + n%perRow
	}
	e.repeating = true
	e.Text(bytes.Repeat(utf8.AppendRune(nil, e.lastPrinted), n))
	e.repeating = false
}
