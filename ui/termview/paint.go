package termview

import (
	"image"
	"image/color"

	"quay/term"
	"quay/term/cell"
	"quay/ui/fonts"
)

// painter composes rows of cells into images.
type painter struct {
	look
	colours  *term.Colors
	capacity int      // the bytes of a full row
	spare    [][]byte // pixels of rows gone from sight, so that a flood makes no garbage
	runs     []run
	glyphs   []placedGlyph
}

// A run is neighbouring cells of one look, and its pixels from the row's start.
type run struct {
	pen
	from, to int
}

type placedGlyph struct {
	*fonts.Glyph
	x   int
	ink color.RGBA
}

// paint returns the image of cells. If given, cursor replaces their colours.
func (p *painter) paint(cells []term.Cell, cursor *pen) *strip {
	bounds, pending := p.plan(cells, cursor)
	s := &strip{pending: pending, at: bounds.Min}
	if bounds.Empty() {
		return s
	}
	pixels := &image.RGBA{Pix: p.buffer(4 * bounds.Dx() * bounds.Dy()), Stride: 4 * bounds.Dx(), Rect: bounds}
	firstLine := image.Rect(bounds.Min.X, bounds.Min.Y, bounds.Max.X, bounds.Min.Y+1)
	fill(pixels, firstLine, opaque(p.colours.Background))
	for _, r := range p.runs {
		fill(pixels, image.Rect(r.from, firstLine.Min.Y, r.to, firstLine.Max.Y), r.paper)
	}
	repeat(pixels.Pix, pixels.Stride)
	for _, r := range p.runs {
		decorate(pixels, r, p.grid)
	}
	for _, g := range p.glyphs {
		g.Draw(pixels, image.Pt(g.x, 0), g.ink)
	}
	pixels.Rect = bounds.Sub(bounds.Min)
	s.pixels, s.image = pixels, fonts.Picture(pixels)
	return s
}

// plan lists the row's glyphs and the runs that show, and returns the area they touch.
func (p *painter) plan(cells []term.Cell, cursor *pen) (bounds image.Rectangle, pending bool) {
	p.runs, p.glyphs = p.runs[:0], p.glyphs[:0]
	size, background := p.grid.Cell, opaque(p.colours.Background)
	var end int
	for start := 0; start < len(cells); start = end {
		first := &cells[start]
		for end = start + 1; end < len(cells); end++ {
			if next := &cells[end]; next.Width != 0 && (next.Marks != first.Marks || next.Style != first.Style) {
				break
			}
		}
		r := run{p.penFor(first, cursor), start * size.X, end * size.X}
		if r.paper != background || r.lines != 0 {
			p.runs = append(p.runs, r)
			bounds = bounds.Union(image.Rect(r.from, 0, r.to, size.Y))
		}
		for x := start; x < end && !r.hidden; x++ {
			c := &cells[x]
			if c.Width == 0 || isBlank(c) {
				continue
			}
			glyph := p.grid.Glyph(fonts.Char{
				Rune: c.Rune, Cluster: c.Cluster, Wide: c.Width == 2,
				Bold: c.Style.Has(cell.Bold), Italic: c.Style.Has(cell.Italic),
				BeforeBlank: x+1 < len(cells) && isBlank(&cells[x+1]),
			})
			if glyph == nil {
				pending = true
				continue
			}
			ink := r.text
			if isGraphic(c.Rune) {
				ink = r.graphics
			}
			p.glyphs = append(p.glyphs, placedGlyph{glyph, x * size.X, ink})
			bounds = bounds.Union(glyph.Bounds().Add(image.Pt(x*size.X, 0)))
		}
	}
	return bounds.Intersect(image.Rect(0, 0, len(cells)*size.X, size.Y)), pending
}

func isBlank(c *term.Cell) bool { return c.Rune == ' ' && c.Cluster == "" }

// isGraphic reports whether r is a piece of a picture or a frame, whose colour must match its neighbours' exactly.
func isGraphic(r rune) bool {
	return r >= 0x2500 && (r <= 0x259f || r >= 0xe0b0 && r <= 0xe0d7 || r >= 0x1fb00 && r <= 0x1fbff)
}

func (p *painter) buffer(bytes int) []byte {
	for len(p.spare) > 0 {
		last := p.spare[len(p.spare)-1]
		p.spare[len(p.spare)-1], p.spare = nil, p.spare[:len(p.spare)-1]
		if cap(last) >= bytes {
			return last[:bytes]
		}
	}
	return make([]byte, bytes, max(bytes, p.capacity))
}

// recycle takes back the pixels of a strip that no later frame will draw.
func (p *painter) recycle(s *strip) {
	if s != nil && s.pixels != nil {
		p.spare = append(p.spare, s.pixels.Pix)
	}
}

// fill is draw.Draw with a uniform colour, without its allocation.
func fill(pixels *image.RGBA, area image.Rectangle, c color.RGBA) {
	area = area.Intersect(pixels.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		line := pixels.Pix[pixels.PixOffset(area.Min.X, y):][:4*area.Dx()]
		line[0], line[1], line[2], line[3] = c.R, c.G, c.B, c.A
		repeat(line, 4)
	}
}

// repeat fills data with copies of its first n bytes.
func repeat(data []byte, n int) {
	for n < len(data) {
		n += copy(data[n:], data[:n])
	}
}
