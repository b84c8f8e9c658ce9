package term

import (
	"bytes"

	"quay/term/cell"
)

// erase blanks part of a row with the pen's background. Selective erasing spares protected cells.
func (e *emulator) erase(x0, x1, y int, selective bool) {
	if selective {
		e.screen.EraseUnprotected(x0, x1, y, e.pen.BG)
	} else {
		e.screen.Erase(x0, x1, y, e.pen.BG)
	}
}

func (e *emulator) eraseInLine(part int, selective bool) {
	switch part {
	case 0:
		// xterm erases the last column here, and so eats a character of grep's and gcc's
		// output at each wrap. Alacritty and xterm.js spare it.
		if !e.pendingWrap {
			e.erase(e.x, e.cols, e.y, selective)
		}
	case 1:
		e.erase(0, e.x+1, e.y, selective)
	case 2:
		e.erase(0, e.cols, e.y, selective)
	}
}

func (e *emulator) eraseInDisplay(part int, selective bool) {
	switch part {
	case 0:
		e.eraseInLine(0, selective)
		e.eraseRows(e.y+1, e.rows, selective)
	case 1:
		e.eraseRows(0, e.y, selective)
		e.eraseInLine(1, selective)
	case 2:
		e.eraseRows(0, e.rows, selective)
	case 3:
		e.eraseHistory()
	}
}

func (e *emulator) eraseHistory() {
	e.clearedRows += e.history.End() - e.history.First()
	e.history.Clear()
}

func (e *emulator) eraseRows(top, bottom int, selective bool) {
	if selective {
		e.pause()
		for y := top; y < bottom; y++ {
			e.erase(0, e.cols, y, true)
		}
		return
	}
	e.screen.Clear(top, bottom, e.pen.BG)
	if top == 0 && bottom > 0 && !e.onAltScreen() {
		e.history.EndLine()
	}
}

// alignmentTest is DECALN.
func (e *emulator) alignmentTest() {
	e.resetMargins()
	e.home()
	e.screen.Clear(0, e.rows, 0)
	text := bytes.Repeat([]byte("E"), e.cols)
	for y := range e.rows {
		e.screen.Write(0, y, &cell.Style{}, text, e.cols, false)
	}
}
