package fonts

import (
	"image"

	"gioui.org/f32"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"quay/ui/fonts/drawn"
)

// A Grid is the monospaced family at one size. Its measures are in pixels from
// the top left corner of a cell.
type Grid struct {
	Cell image.Point
	// The baseline, and the top rows of the two lines that text can carry.
	Baseline, Underline, Strike int
	// Stroke is the thickness of those lines and of light box-drawing ones.
	Stroke int

	set    *Set
	pixels int
	ascii  [4][0x80]*Glyph // by bold and italic; spares most cells the cache
}

// A Char is the content of one cell, or of two.
type Char struct {
	Rune rune
	// Cluster is the whole text, when that is more than Rune.
	Cluster            string
	Wide, Bold, Italic bool
	// BeforeBlank lets an icon that is too wide for its cell reach into the next.
	BeforeBlank bool
}

type gridGlyph struct {
	Char
	pixels int
}

// Grid returns the monospaced family at a size in pixels to the em.
func (s *Set) Grid(pixels int) *Grid {
	if s.grid != nil && s.grid.pixels == pixels {
		return s.grid
	}
	f := s.primary(variant{mono: true, weight: Regular})
	scale := float32(pixels) / float32(f.Upem())
	extents, _ := f.FontHExtents()
	zero, _ := f.NominalGlyph('0')
	g := &Grid{set: s, pixels: pixels, Stroke: max(1, round(float32(pixels)/14))}
	// Fonts with tight lines get the leading that long reading needs.
	const leastLineHeight = 1.25
	natural := (extents.Ascender - extents.Descender) * scale
	height := max(natural+extents.LineGap*scale, leastLineHeight*float32(pixels))
	g.Cell = image.Pt(max(1, round(f.HorizontalAdvance(zero)*scale)), max(1, round(height)))
	g.Baseline = round(extents.Ascender*scale + (float32(g.Cell.Y)-natural)/2)
	g.Underline = min(g.Baseline+g.Stroke, g.Cell.Y-g.Stroke)
	g.Strike = g.Baseline - round(f.xHeight*scale/2) - (g.Stroke+1)/2
	s.grid = g
	return g
}

// Glyph returns the character's pixels, or nil while its font is being read.
func (g *Grid) Glyph(c Char) *Glyph {
	if c.Rune < 0x80 && c.Cluster == "" {
		style := 0
		if c.Bold {
			style |= 1
		}
		if c.Italic {
			style |= 2
		}
		slot := &g.ascii[style][c.Rune]
		if *slot == nil {
			*slot = g.render(Char{Rune: c.Rune, Bold: c.Bold, Italic: c.Italic})
		}
		return *slot
	}
	c.BeforeBlank = c.BeforeBlank && !c.Wide
	key := gridGlyph{c, g.pixels}
	glyph, ok := g.set.cellGlyphs.get(key)
	if !ok {
		if glyph = g.render(c); glyph != nil {
			g.set.cellGlyphs.put(key, glyph, glyph.bytes()+len(c.Cluster))
		}
	}
	return glyph
}

func (g *Grid) render(c Char) *Glyph {
	text := []rune(c.Cluster)
	if len(text) == 0 {
		if mask := drawn.Mask(c.Rune, g.Cell, g.Stroke); mask != nil {
			return &Glyph{Mask: mask}
		}
		text = []rune{c.Rune}
	}
	v := variant{mono: true, italic: c.Italic, weight: Regular}
	if c.Bold {
		v.weight = Bold
	}
	primary := g.set.primary(v)
	f, ready := g.set.faceFor(text[0], isEmoji(text), primary)
	for _, mark := range text[1:] {
		if ready && f == primary && !f.has(mark) && !harfbuzz.IsDefaultIgnorable(mark) {
			var other *face
			if other, ready = g.set.faceFor(mark, false, primary); other.has(text[0]) {
				f = other
			}
		}
	}
	if !ready {
		return nil
	}
	cells, room := g.Cell.X, g.Cell.X
	if c.Wide {
		cells *= 2
	}
	if c.Wide || c.BeforeBlank {
		room *= 2
	}
	glyphs := g.set.shapeCluster(f, text)
	if len(glyphs) == 0 {
		return &Glyph{}
	}
	if picture := g.set.raster.colourGlyph(f, glyphs[0].GlyphID, image.Rect(0, 0, room, g.Cell.Y)); picture != nil {
		return picture
	}
	return g.outlineGlyph(place(f, float32(g.pixels), v), glyphs, f != primary, float32(cells), float32(room))
}

// outlineGlyph centres the glyphs in their cells. Those of a fallback font,
// which were not made for these cells, are also shrunk and moved to stay in room.
func (g *Grid) outlineGlyph(p placement, glyphs []shaping.Glyph, foreign bool, cells, room float32) *Glyph {
	var outline []font.Segment
	var advance float32
	for _, glyph := range glyphs {
		offset := f32.Pt(advance+float32(glyph.XOffset.Round()), float32(glyph.YOffset.Round()))
		outline = appendPath(outline, p.face.outline(glyph.GlyphID), offset.Add)
		advance += float32(glyph.Advance.Round())
	}
	p.origin = f32.Pt((cells-advance*p.scale)/2, float32(g.Baseline))
	low, high := outlineBounds(outline)
	if overhang := float32(g.Stroke); foreign || (high.X-low.X)*p.scale > 1.5*cells {
		if inked := (high.X - low.X) * p.scale; inked > room+overhang {
			shrunk := p.scale * (room + overhang) / inked
			p.origin.Y -= float32(round((low.Y + high.Y) / 2 * (p.scale - shrunk)))
			p.scale = shrunk
		}
		p.origin.X = max(min(p.origin.X, room+overhang-high.X*p.scale), -low.X*p.scale)
	}
	return g.set.raster.text(appendPath(nil, outline, p.point), p)
}

// shapeCluster returns the glyphs of one character, measured in font units.
func (s *Set) shapeCluster(f *face, text []rune) []shaping.Glyph {
	if len(text) == 1 {
		id, _ := f.NominalGlyph(text[0])
		return []shaping.Glyph{{GlyphID: id, Advance: fixed.I(round(f.HorizontalAdvance(id)))}}
	}
	return s.shaper.ShapeNoExtents(shaping.Input{
		Text: text, RunEnd: len(text), Direction: di.DirectionLTR, Face: f.Face,
		Size: fixed.I(int(f.Upem())), Script: language.LookupScript(text[0]),
	}).Glyphs
}
