package term

import (
	"slices"

	"quay/term/cell"
	"quay/term/input"
)

// Redraw keeps another terminal looking like this one's snapshots. It writes only text, styles and a
// fixed set of modes, so nothing that a program prints can make the other terminal do anything else.
// The zero value draws everything at its first Append.
type Redraw struct {
	cols   int
	hashes []uint64
	// state is the output that last set the cursor and the modes.
	state []byte
}

// Append appends what has changed in the top left cols by rows cells of s, or nothing if nothing has.
func (r *Redraw) Append(out []byte, s *Snapshot, cols, rows int) []byte {
	drawn := script{out: out}
	all := cols != r.cols || rows != len(r.hashes)
	r.cols, r.hashes = cols, resized(r.hashes, rows)
	for y := range rows {
		var row Row
		if y < len(s.Rows) {
			row = s.Rows[y]
		}
		if all || row.Hash != r.hashes[y] {
			r.hashes[y] = row.Hash
			drawn.row(y, row.Cells[:min(len(row.Cells), cols)])
		}
	}
	var state script
	state.cursorAndModes(s, cols, rows)
	if len(drawn.out) == len(out) && slices.Equal(state.out, r.state) {
		return out
	}
	r.state = state.out
	return append(drawn.out, state.out...)
}

func (s *script) row(y int, cells []Cell) {
	s.printf("\x1b[%dH\x1b[K", y+1)
	for len(cells) > 0 {
		if last := cells[len(cells)-1]; last.Width != 2 && (last.Rune != ' ' || last.Cluster != "" || last.Style.ShowsOnBlank()) {
			break
		}
		cells = cells[:len(cells)-1] // a blank, or half of a wide cell
	}
	for x := range cells {
		c := &cells[x]
		if c.Width == 0 {
			continue
		}
		style := c.Style
		style.Link, style.Attrs = "", style.Attrs&^cell.Protected
		s.style(&style)
		if s.out = c.AppendText(s.out); c.Width == 2 || c.Cluster != "" {
			s.printf("\x1b[%dG", x+int(c.Width)+1) // Terminals differ on how wide these are.
		}
	}
	s.style(&cell.Style{})
}

// cursorAndModes always asks for clicks and the wheel, with which the user scrolls the history.
func (s *script) cursorAndModes(of *Snapshot, cols, rows int) {
	s.mode("?", 1, of.Modes.AppCursor)
	s.printf("\x1b[?%dh", max(of.Modes.Mouse, input.Tracking(1000)))
	c := of.Cursor
	s.printf("\x1b[%d;%dH", min(c.Row, rows-1)+1, min(c.Col, cols-1)+1)
	s.mode("?", 25, c.Visible && c.Row < rows && c.Col < cols)
}
