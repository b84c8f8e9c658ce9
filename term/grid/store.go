package grid

import (
	"strconv"
	"unicode/utf8"

	"github.com/hinshun/vt10x"

	"quay/term/cell"
)

// vt10x has one code point and two colours a cell. A style is therefore stored as its
// number in the foreground colour, and a cluster as its number in the unassigned planes.
const (
	firstClusterRune = 0x40000
	lastClusterRune  = 0xdffff
	styleBits        = 0xffffff // vt10x's default colour reads as 0, the plain style
)

// Moving vt10x's cursor costs about as much as rewriting this many cells.
const jumpCost = 8

// cluster is a cell's text if one code point cannot stand for it. The zero value is
// the right half of a wide cell.
type cluster struct {
	first rune
	text  string
	width uint8
}

// look is a style whose link is a number, so that a link is kept once however many styles have it.
type look struct {
	fg, bg, underline cell.Color
	attrs             cell.Attrs
	link              uint32
}

// store keeps cells in vt10x, and sends it only cursor moves, colours and text.
type store struct {
	vt         vt10x.Terminal
	cols, rows int
	styles     table[look]
	links      table[string]
	clusters   table[cluster]
	sweepAt    int    // the tables' joint size at which unused entries are freed
	pen        uint32 // vt10x's foreground
	commands   []byte
	glyphs     []glyph
	// newLinkBytes counts the links that were numbered since the last sweep.
	newLinkBytes int
	// For each row, written is how many of vt10x's cells count, and a draft, if there is one, stands in for them.
	written []int
	drafts  []*draft
}

type glyph struct {
	char  rune
	style uint32
}

func newStore(cols, rows int) *store {
	s := &store{vt: vt10x.New(vt10x.WithSize(cols, rows)), cols: cols, rows: rows}
	s.styles, s.links, s.clusters = newTable[look](), newTable[string](), newTable[cluster]()
	s.glyphs, s.written, s.drafts = make([]glyph, cols), make([]int, rows), make([]*draft, rows)
	s.planSweep()
	s.send([]byte("\x1b[?7l"))
	return s
}

func (s *store) send(commands []byte) {
	_, _ = s.vt.Write(commands) // it fails only if reading from a byte slice does
}

func (s *store) glyph(x, y int) glyph {
	g := s.vt.Cell(x, y)
	return glyph{g.Char, uint32(g.FG) & styleBits}
}

// row returns the first n glyphs of row y, until the store is next used.
func (s *store) row(y, n int) []glyph {
	if d := s.drafts[y]; d != nil {
		return d.glyphs[:n]
	}
	glyphs := s.glyphs[:n]
	for x := range glyphs {
		glyphs[x] = s.glyph(x, y)
	}
	return glyphs
}

// read fills cells from the start of row y.
func (s *store) read(y int, cells []cell.Cell) {
	style, number := cell.Style{}, uint32(0)
	for x, g := range s.row(y, len(cells)) {
		if g.style != number {
			l := &s.styles.values[g.style]
			style, number = cell.Style{FG: l.fg, BG: l.bg, UnderlineColor: l.underline, Attrs: l.attrs, Link: s.links.values[l.link]}, g.style
		}
		c := &cells[x]
		*c = cell.Cell{Rune: g.char, Width: 1, Style: style}
		switch {
		case g.char < utf8.RuneSelf:
		case isClusterRune(g.char):
			k := &s.clusters.values[g.char-firstClusterRune]
			c.Rune, c.Cluster, c.Width = k.first, k.text, k.width
		default:
			c.Width = uint8(cell.Classify(g.char).Width())
		}
	}
}

func isClusterRune(r rune) bool { return firstClusterRune <= r && r <= lastClusterRune }

// write stores cells at the start of row y, sending only those that differ.
func (s *store) write(y int, cells []cell.Cell) {
	s.sweepIfDue()
	s.intern(s.glyphs, cells)
	s.written[y], s.drafts[y] = len(cells), nil
	s.commands = s.commands[:0]
	cursor := -jumpCost - 1
	for x, g := range s.glyphs[:len(cells)] {
		if g == s.glyph(x, y) {
			continue
		}
		if x-cursor > jumpCost {
			s.commands, cursor = appendCSI(s.commands, 'H', uint32(y+1), uint32(x+1)), x
		}
		for ; cursor <= x; cursor++ {
			s.appendGlyph(s.glyphs[cursor])
		}
	}
	s.send(s.commands)
}

// intern numbers cells into the start of glyphs.
func (s *store) intern(glyphs []glyph, cells []cell.Cell) {
	var style, link uint32
	for x := range cells {
		c := &cells[x]
		if x == 0 || c.Style != cells[x-1].Style {
			if x == 0 || c.Style.Link != cells[x-1].Style.Link {
				link = s.linkNumber(c.Style.Link)
			}
			style = s.styles.number(look{c.Style.FG, c.Style.BG, c.Style.UnderlineColor, c.Style.Attrs, link})
		}
		char := c.Rune
		if c.Width == 0 || c.Cluster != "" || isClusterRune(char) {
			char = firstClusterRune + rune(s.clusters.number(cluster{c.Rune, c.Cluster, c.Width}))
		}
		glyphs[x] = glyph{char, style}
	}
}

func (s *store) linkNumber(link string) uint32 {
	known := s.links.size()
	number := s.links.number(link)
	if s.links.size() > known {
		s.newLinkBytes += len(link)
	}
	return number
}

func (s *store) appendGlyph(g glyph) {
	switch g.style {
	case s.pen:
	case 0:
		s.commands = appendCSI(s.commands, 'm')
	default:
		s.commands = appendCSI(s.commands, 'm', 38, 2, g.style>>16, g.style>>8&0xff, g.style&0xff)
	}
	s.pen = g.style
	s.commands = utf8.AppendRune(s.commands, g.char)
}

func appendCSI(commands []byte, final byte, params ...uint32) []byte {
	commands = append(commands, "\x1b["...)
	for i, param := range params {
		if i > 0 {
			commands = append(commands, ';')
		}
		commands = strconv.AppendUint(commands, uint64(param), 10)
	}
	return append(commands, final)
}

// sweepIfDue frees the styles, links and clusters that no cell refers to, once there may be many.
func (s *store) sweepIfDue() {
	if s.styles.size()+s.clusters.size() < s.sweepAt && s.newLinkBytes < max(256<<10, 16*s.cols*s.rows) {
		return
	}
	styles, links, clusters := make([]bool, len(s.styles.values)), make([]bool, len(s.links.values)), make([]bool, len(s.clusters.values))
	for y, count := range s.written {
		if s.drafts[y] != nil {
			count = s.cols
		}
		for _, g := range s.row(y, count) {
			styles[g.style], links[s.styles.values[g.style].link] = true, true
			if isClusterRune(g.char) {
				clusters[g.char-firstClusterRune] = true
			}
		}
	}
	s.styles.keep(styles)
	s.links.keep(links)
	s.clusters.keep(clusters)
	s.newLinkBytes = 0
	s.planSweep()
}

// planSweep leaves room in proportion to a sweep's cost. Even on the largest screen,
// with a cluster in every cell, the numbers stay below lastClusterRune.
func (s *store) planSweep() {
	s.sweepAt = s.styles.size() + s.clusters.size() + max(256, s.cols*s.rows/8)
}
