package term

import "time"

// A program hears of a new size at once, and then not again until the size has held
// still for resizeQuiet. An agent redraws its whole transcript each time it hears.
const resizeQuiet = 100 * time.Millisecond

type dimensions struct{ cols, rows int }

type sizing struct {
	pty          PTY // while Run runs
	wanted, told dimensions
	quiet        *time.Timer // set while a resize is recent
}

// Size returns the size last asked for.
func (t *Terminal) Size() (cols, rows int) {
	t.mu.Lock()
	defer t.unlock()
	return t.size.wanted.cols, t.size.wanted.rows
}

// Resize changes the size, within the limits. A size with no room for text is
// that of a hidden pane, and is ignored.
func (t *Terminal) Resize(cols, rows int) {
	if cols < MinCols || rows < 1 {
		return
	}
	cols, rows = clampSize(cols, rows)
	if t.origin != nil { // A mirror keeps its origin's size, which may be another window's.
		t.locked(func() { t.size.wanted = dimensions{cols, rows} })
		t.forward(Input{Cols: cols, Rows: rows})
		return
	}
	if oldCols, oldRows := t.Size(); cols == oldCols && rows == oldRows {
		return
	}
	t.update(func() {
		s := &t.size
		s.wanted = dimensions{cols, rows}
		switch {
		case s.pty == nil:
			t.resizeScreens()
		case s.quiet == nil:
			t.settleSize()
			s.quiet = time.AfterFunc(resizeQuiet, func() { t.update(t.settleSize) })
		default:
			s.quiet.Reset(resizeQuiet)
			// Cropping loses cells, and a program that ends up with the size it
			// already knows would not redraw them. Rewrapping loses nothing.
			if !t.e.onAltScreen() {
				t.resizeScreens()
			}
		}
	})
}

// settleSize gives the screens and the program the wanted size.
func (t *Terminal) settleSize() {
	s := &t.size
	s.quiet = nil
	t.resizeScreens()
	if s.pty != nil && s.told != s.wanted {
		s.told = s.wanted
		_ = s.pty.Resize(s.told.cols, s.told.rows) // it fails once the program has gone, which Run reports
	}
}

func (t *Terminal) resizeScreens() {
	if size := t.size.wanted; size != (dimensions{t.e.cols, t.e.rows}) {
		v := t.viewport()
		v.top = t.e.resize(size.cols, size.rows, v.top)
		v.switches, v.selection, v.search.current = t.e.switches, selection{}, span{}
		t.outdateFollowers()
	}
}
