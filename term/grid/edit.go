package grid

import "quay/term/cell"

// draft is a row whose cells are being rearranged, as the numbers that vt10x will be sent when the row is
// next read. Moving cells in it is one copy, where a queue would have to be decoded and encoded again.
// Between two edits it is a full row, with no half of a wide cell alone.
type draft struct {
	glyphs []glyph
	// The glyphs from used on are blank with the background fill.
	used int
	fill cell.Color
	// taken counts the bytes of queues that it has taken in, whose links have not been limited.
	taken int
}

// rightHalf is the character in the column that a wide cell covers.
const rightHalf = firstClusterRune

func (s *store) blank(background cell.Color) glyph {
	return glyph{' ', s.styles.number(look{bg: background})}
}

// blankOf is what is left of half a wide cell.
func (s *store) blankOf(half glyph) glyph { return s.blank(s.styles.values[half.style].bg) }

// cut blanks the wide cell, if there is one, whose halves are on either side of column x's left edge.
func (s *store) cut(glyphs []glyph, x int) {
	if x < len(glyphs) && glyphs[x].char == rightHalf {
		glyphs[x-1], glyphs[x] = s.blankOf(glyphs[x-1]), s.blankOf(glyphs[x])
	}
}

func fill(glyphs []glyph, g glyph) {
	for x := range glyphs {
		glyphs[x] = g
	}
}

// draft returns the glyphs of r, with all that was queued or erased. It may free numbers that no row has.
func (g *Grid) draft(r *row) []glyph {
	s, d := g.store, g.store.drafts[r.slot]
	if d != nil && len(r.queue) == 0 && d.used == r.Used && d.fill == r.Fill {
		return d.glyphs
	}
	s.sweepIfDue()
	if d == nil || d.taken+len(r.queue) > rowLinkBytes {
		cells := g.compose(r, g.scratch)
		if d == nil {
			d = &draft{glyphs: make([]glyph, g.cols)}
		}
		s.intern(d.glyphs, cells[:r.Used])
		s.drafts[r.slot], d.used, d.taken = d, g.cols, 0
	} else {
		reader := cell.Reader{Rest: r.queue}
		for x, more := 0, true; more; x, more = reader.Jump() {
			n := reader.Read(g.scratch[x:])
			s.cut(d.glyphs, x)
			s.cut(d.glyphs, x+n)
			s.intern(d.glyphs[x:], g.scratch[x:x+n])
			d.used = max(d.used, x+n)
		}
		d.taken += len(r.queue)
		if s.cut(d.glyphs, r.Used); d.fill != r.Fill {
			d.used = g.cols
		}
	}
	fill(d.glyphs[r.Used:max(r.Used, d.used)], s.blank(r.Fill))
	d.used, d.fill = r.Used, r.Fill
	r.clearQueue()
	return d.glyphs
}

// measure finds where the content of r ends, after an edit of its draft that changed nothing from x1 on.
func (g *Grid) measure(r *row, x1 int) {
	d := g.store.drafts[r.slot]
	d.used, d.fill = max(r.Used, x1), g.store.styles.values[d.glyphs[g.cols-1].style].bg
	least := 0
	if r.Wrapped {
		least = r.Used // The blanks that end a wrapped row are part of its line.
	}
	for blank := g.store.blank(d.fill); d.used > least && d.glyphs[d.used-1] == blank; {
		d.used--
	}
	if d.used == g.cols {
		d.fill = 0
	}
	r.Used, r.Fill = d.used, d.fill
}

// Shift moves the cells of row y from x0 up to x1 right by n, or left if n is negative.
func (g *Grid) Shift(x0, x1, y, n int, background cell.Color) {
	r, s := g.rows[y], g.store
	glyphs := g.draft(r)
	if background == r.Fill {
		x1 = max(x0, min(x1, r.Used+max(n, 0))) // Beyond that, blanks would replace their like.
	}
	s.cut(glyphs, x0)
	s.cut(glyphs, x1)
	if gap := min(max(n, -n), x1-x0); n > 0 {
		s.cut(glyphs, x1-gap)
		copy(glyphs[x0+gap:x1], glyphs[x0:])
		fill(glyphs[x0:x0+gap], s.blank(background))
	} else {
		s.cut(glyphs, x0+gap)
		copy(glyphs[x0:], glyphs[x0+gap:x1])
		fill(glyphs[x1-gap:x1], s.blank(background))
	}
	g.measure(r, x1)
}

// Copy gives row y the cells of row from, from x0 up to x1.
func (g *Grid) Copy(x0, x1, y, from int) {
	r, source, s := g.rows[y], g.rows[from], g.store
	glyphs, copied := g.draft(r), g.draft(source)
	s.cut(glyphs, x0)
	s.cut(glyphs, x1)
	copy(glyphs[x0:x1], copied[x0:])
	if glyphs[x0].char == rightHalf {
		glyphs[x0] = s.blankOf(glyphs[x0])
	}
	if x1 < g.cols && copied[x1].char == rightHalf {
		glyphs[x1-1] = s.blankOf(glyphs[x1-1])
	}
	if r.linked = r.linked || source.linked; r.Fill == source.Fill {
		x1 = min(x1, source.Used)
	}
	g.measure(r, x1)
}

// EraseUnprotected blanks the cells of row y from x0 up to x1 that are not protected.
func (g *Grid) EraseUnprotected(x0, x1, y int, background cell.Color) {
	r, s := g.rows[y], g.store
	glyphs := g.draft(r)
	if background == r.Fill {
		x1 = max(x0, min(x1, r.Used))
	}
	erasable := func(x int) bool { return s.styles.values[glyphs[x].style].attrs&cell.Protected == 0 }
	for _, edge := range [...]int{x0, x1} {
		if edge < g.cols && erasable(edge) {
			s.cut(glyphs, edge)
		}
	}
	blank := s.blank(background)
	for x := x0; x < x1; x++ {
		if erasable(x) {
			glyphs[x] = blank
		}
	}
	g.measure(r, x1)
}
