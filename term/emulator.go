package term

import (
	"quay/term/cell"
	"quay/term/grid"
	"quay/term/history"
	"quay/term/input"
)

// emulator turns tokens into changes of the screens, replies and events.
// It has no lock, clock or goroutine: those are Terminal's.
type emulator struct {
	cols, rows int
	main, alt  screen // alt has no grid until it is first used
	screen     *screen
	history    *history.History

	cursor
	// The margins, each range without its end.
	top, bottom, left, right int
	tabs                     []bool
	modes                    modes
	savedModes               map[int]bool // XTSAVE
	// afterSpecial says that the last code point printed may take in the next.
	afterSpecial bool
	lastPrinted  rune // for REP, which must follow it directly
	repeating    bool // REP is printing
	// Within one run of text, cluster is the cell before the cursor, unless clusterWidth is 0.
	cluster      []byte
	clusterWidth int

	palette               Palette
	colors                Colors // the palette with the program's changes
	cellWidth, cellHeight int
	focused               bool
	version               string
	title, directory      string
	titles                []string // XTPUSHTITLE
	status                string   // the last report about the program itself, as it was sent

	replies []byte
	events  []Event
	// pause is called by the tokens that rewrite a whole screen. A slice of them would take seconds.
	pause func()
	// frameEnded is called when a synchronized frame is complete.
	frameEnded  func()
	frames      int // counts the synchronized frames begun
	switches    int // counts what makes row numbers meaningless: screen switches and reflows
	clearedRows int // counts the rows of history that the program has erased

	// Scratch space.
	departing cell.Encoded
	rowCells  []Cell
	segmenter cell.Segmenter
}

// screen is what the main and the alternate screen each have their own of.
type screen struct {
	*grid.Grid
	saved cursor
	kitty []input.KittyFlags // the flags under the current ones
	flags input.KittyFlags
}

// usedRows returns how many of the screen's rows there are down to its last that shows anything.
func (s *screen) usedRows(rows int) int {
	for rows > 0 && *s.Row(rows - 1) == (cell.Row{}) {
		rows--
	}
	return rows
}

// cursor is the state that DECSC saves.
type cursor struct {
	x, y int
	// pendingWrap says that the last column has been written: the next character wraps first.
	pendingWrap bool
	origin      bool // DECOM
	pen         cell.Style
	charsets    charsets
}

func newEmulator(o Options) *emulator {
	e := &emulator{cols: o.Cols, rows: o.Rows, palette: o.Palette, version: o.Version, pause: func() {}, frameEnded: func() {}}
	e.history = history.New(o.Cols, o.HistoryLines)
	e.main.Grid, e.rowCells = grid.New(o.Cols, o.Rows), make([]Cell, o.Cols)
	e.screen = &e.main
	e.reset()
	return e
}

// reset is RIS, which in xterm empties the history too.
func (e *emulator) reset() {
	e.forgetProgram()
	e.eraseRows(0, e.rows, false)
	e.eraseHistory()
}

// forgetProgram resets all but the main screen's text, and leaves the cursor at home.
func (e *emulator) forgetProgram() {
	e.useAltScreen(false)
	e.main, e.alt = screen{Grid: e.main.Grid}, screen{Grid: e.alt.Grid}
	if e.alt.Grid != nil {
		e.alt.Clear(0, e.rows, 0)
	}
	e.cursor, e.modes, e.savedModes, e.titles = cursor{}, defaultModes(), nil, nil
	e.colors = e.palette.colors()
	e.resetMargins()
	e.tabs = nil
	e.growTabs()
}

// softReset is DECSTR.
func (e *emulator) softReset() {
	m := &e.modes
	m.cursorVisible, m.autoWrap, m.insert, m.reverseWrap, m.sideMargins = true, true, false, false, false
	m.AppCursor, m.AppKeypad, m.reverseWrapAny = false, false, false
	e.cursor = cursor{x: e.x, y: e.y}
	e.screen.saved = cursor{}
	e.resetMargins()
}

func (e *emulator) resetMargins() { e.top, e.bottom, e.left, e.right = 0, e.rows, 0, e.cols }

func (e *emulator) onAltScreen() bool { return e.screen == &e.alt }

func (e *emulator) useAltScreen(alt bool) {
	if alt == e.onAltScreen() {
		return
	}
	e.switches++
	e.screen = &e.main
	if alt {
		if e.screen = &e.alt; e.alt.Grid == nil {
			e.alt.Grid = grid.New(e.cols, e.rows)
		}
	}
}

// Control implements token.Handler.
func (e *emulator) Control(c byte) {
	e.lastPrinted = 0
	switch c {
	case '\n', '\v', '\f':
		e.index()
		if e.modes.NewLine {
			e.carriageReturn()
		}
	case '\r':
		e.carriageReturn()
	case '\t':
		e.tabForward(1)
	case '\b':
		e.moveLeft(1)
	case '\a':
		raiseOnce(e, BellEvent{})
	case 0x0e: // SO
		e.charsets.active = 1
	case 0x0f: // SI
		e.charsets.active = 0
	}
}

func (e *emulator) raise(event Event) { e.events = append(e.events, event) }

// raiseOnce raises an event in place of an undelivered one of its type,
// so that a flood of them costs the listener one a write.
func raiseOnce[T Event](e *emulator, event T) {
	for i := len(e.events) - 1; i >= 0; i-- {
		if _, same := e.events[i].(T); same {
			e.events = append(e.events[:i], e.events[i+1:]...)
			break
		}
	}
	e.raise(event)
}
