package term

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
	"time"

	"quay/term/cell"
)

// frameTimeout is how long a program may hold back the display with mode 2026.
const frameTimeout = 250 * time.Millisecond

// Snapshot is what a viewport shows. The zero value is ready to be filled.
// While a full-screen program is being resized, its size lags Resize a little.
type Snapshot struct {
	Cols   int
	Rows   []Row
	Cursor Cursor // its Row is the viewport's
	Colors Colors
	Scroll Scroll
	Modes  Modes
	Output uint64 // the bytes taken so far, by which a flood can be told from an echo

	of *Terminal
}

// Row is one row of a snapshot.
type Row struct {
	Cells []Cell
	// Hash covers the cells, their marks and the colours, but not the cursor.
	Hash uint64
}

// frameSync honours synchronized output. Output is parsed as it comes, so that queries are
// answered; it is the snapshots that wait for the end of a frame.
type frameSync struct {
	number int
	began  time.Time
	timer  *time.Timer
	// wanted says that a snapshot was refused. The next whole frame is then kept for the
	// next call, which a busy program may again leave no gap between frames for.
	wanted bool
	kept   *Snapshot
}

func (f *frameSync) note(e *emulator, now time.Time) {
	if f.number != e.frames {
		f.number, f.began = e.frames, now
	}
}

func (t *Terminal) frameEnded() {
	if f := &t.frame; f.wanted {
		if f.kept == nil {
			f.kept = snapshots.Get().(*Snapshot)
		}
		f.wanted = false
		t.capture(f.kept)
	}
}

// Snapshot fills s with what the viewport shows, reusing its memory.
// In the middle of a synchronized frame, s is left with the last whole one.
func (t *Terminal) Snapshot(s *Snapshot) {
	t.mu.Lock()
	defer t.unlock()
	f := &t.frame
	left := frameTimeout - time.Since(f.began)
	f.wanted = t.e.modes.synchronized && left > 0 && s.of == t
	switch {
	case !f.wanted:
		t.capture(s)
	case f.kept != nil:
		*s, *f.kept = *f.kept, *s
	}
	if f.kept != nil {
		f.kept.of = nil
		snapshots.Put(f.kept)
		f.kept = nil
	}
	if f.timer != nil {
		f.timer.Stop()
	}
	if f.wanted {
		f.timer = time.AfterFunc(left, func() { t.update(func() {}) })
	}
}

var snapshots = sync.Pool{New: func() any { return new(Snapshot) }}

func (t *Terminal) capture(s *Snapshot) {
	e, v := t.e, t.viewport()
	s.of, s.Cols, s.Colors, s.Modes, s.Output = t, e.cols, e.colors, e.publicModes(), t.written
	if e.modes.reverseVideo {
		s.Colors.Foreground, s.Colors.Background = s.Colors.Background, s.Colors.Foreground
	}
	s.Scroll = Scroll{v.top - e.firstRow(), e.rows, e.endRow() - e.firstRow()}
	s.Cursor = e.publicCursor()
	s.Cursor.Row += e.screenTop() - v.top
	s.Cursor.Visible = s.Cursor.Visible && s.Cursor.Row < e.rows

	s.Rows = resized(s.Rows, e.rows)
	for y := range s.Rows {
		s.Rows[y].Cells = resized(s.Rows[y].Cells, e.cols)
	}
	for y := range s.Rows {
		e.readRow(v.top+y, s.Rows[y].Cells)
	}
	t.markSelection(s)
	t.markMatches(s)
	seed := maphash.Comparable(hashSeed, s.Colors)
	for y := range s.Rows {
		s.Rows[y].Hash = hashCells(seed, s.Rows[y].Cells)
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// mark highlights columns of a row, taking in both halves of a wide cell.
func mark(cells []Cell, from, to int, marks cell.Marks) {
	from, to = wholeCells(cells, from, to)
	for x := from; x < to; x++ {
		cells[x].Marks |= marks
	}
}

func wholeCells(cells []Cell, from, to int) (int, int) {
	if from >= to {
		return 0, 0
	}
	if cells[from].Width == 0 {
		from--
	}
	if cells[to-1].Width == 2 {
		to++
	}
	return from, to
}

var hashSeed = maphash.MakeSeed()

func hashCells(hash uint64, cells []Cell) uint64 {
	link := ""
	for i := range cells {
		c, s := &cells[i], &cells[i].Style
		hash = mix(hash, uint64(c.Rune)|uint64(c.Width)<<24|uint64(c.Marks)<<28|uint64(s.UnderlineColor)<<32)
		hash = mix(hash, uint64(s.FG)|uint64(s.BG)<<32)
		hash = mix(hash, uint64(s.Attrs))
		if c.Cluster != "" {
			hash = mix(hash, maphash.String(hashSeed, c.Cluster))
		}
		if s.Link != link {
			link = s.Link
			hash = mix(hash, maphash.String(hashSeed, link)+1)
		}
	}
	return hash
}

func mix(hash, value uint64) uint64 {
	high, low := bits.Mul64(hash^value, 0x9e3779b97f4a7c15)
	return high ^ low
}
