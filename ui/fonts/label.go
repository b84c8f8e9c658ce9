package fonts

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"gioui.org/f32"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"
	"gioui.org/unit"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// Style is how a label looks.
type Style struct {
	Size         unit.Sp
	Weight       Weight
	Mono, Italic bool
	Color        color.NRGBA
	// Wrap breaks the text at the available width and at its newlines. Without
	// it the label is one line. Text that does not fit ends in an ellipsis.
	Wrap bool
	// MaxLines limits a wrapped label; zero is no limit.
	MaxLines int
	// LineHeight is in ems; zero is 1.3.
	LineHeight float32
	// Tracking is extra space between letters, in ems.
	Tracking float32
	// Lit picks out characters of a text of one paragraph.
	Lit Lit
}

func (s Style) variant() variant {
	return variant{mono: s.Mono, italic: s.Italic, weight: cmp.Or(s.Weight, Regular)}
}

type labelKey struct {
	text          string
	style         Style
	pixels, width int
}

type label struct {
	lines   []labelLine
	dims    layout.Dimensions
	natural bool // nothing was wrapped or cut, so it serves any greater width
	pending bool // a font is on its way, so it must not be kept
}

type labelLine struct {
	image paint.ImageOp
	at    image.Point
}

type labelGlyph struct {
	face    *face
	id      font.GID
	variant variant
	pixels  int
	phase   int
}

// phases is the number of places within a pixel where a glyph can start.
const phases = 4

// maxLabelWidth is within every GPU's limit on textures.
const maxLabelWidth = 8000

// Label draws text within gtx.Constraints.Max.X and returns the text's own
// size, grown to the minimum constraints. The text is never interpreted.
func (s *Set) Label(gtx layout.Context, style Style, text string) layout.Dimensions {
	l := s.label(gtx, style, text)
	for _, line := range l.lines {
		offset := op.Offset(line.at).Push(gtx.Ops)
		line.image.Add(gtx.Ops)
		paint.PaintOp{}.Add(gtx.Ops)
		offset.Pop()
	}
	size := gtx.Constraints.Constrain(l.dims.Size)
	return layout.Dimensions{Size: size, Baseline: l.dims.Baseline + size.Y - l.dims.Size.Y}
}

// Measure returns the size of the text as Label would draw it.
func (s *Set) Measure(gtx layout.Context, style Style, text string) layout.Dimensions {
	return s.label(gtx, style, text).dims
}

func (s *Set) label(gtx layout.Context, style Style, text string) *label {
	key := labelKey{text, style, max(1, gtx.Sp(style.Size)), min(gtx.Constraints.Max.X, maxLabelWidth)}
	anyWidth := labelKey{text, style, key.pixels, -1}
	if l, ok := s.labels.get(anyWidth); ok && l.dims.Size.X <= key.width {
		return l
	}
	if l, ok := s.labels.get(key); ok {
		return l
	}
	l := s.renderLabel(key)
	if l.natural {
		key = anyWidth
	}
	if !l.pending {
		s.labels.put(key, l, 4*l.dims.Size.X*l.dims.Size.Y+len(text))
	}
	return l
}

func (s *Set) renderLabel(key labelKey) *label {
	primary := s.primary(key.style.variant())
	lineHeight := round(cmp.Or(key.style.LineHeight, 1.3) * float32(key.pixels))
	// Capitals are centred in the line, so that a label lines up with an icon beside it.
	capital := place(primary, float32(key.pixels), variant{}).fitHeight(primary.capHeight)
	baseline := round((float32(lineHeight) + capital) / 2)

	l := new(label)
	l.natural, l.pending = s.breakLines(key, primary, func(line shaping.Line) {
		pixels, width := s.renderLine(line, key)
		if !pixels.Rect.Empty() {
			at := pixels.Rect.Min.Add(image.Pt(0, l.dims.Size.Y+baseline))
			pixels.Rect = pixels.Rect.Sub(pixels.Rect.Min)
			l.lines = append(l.lines, labelLine{Picture(pixels), at})
		}
		l.dims.Size = image.Pt(max(l.dims.Size.X, width), l.dims.Size.Y+lineHeight)
	})
	l.dims.Baseline = l.dims.Size.Y - baseline
	return l
}

// renderLine returns a line's pixels, with the origin at the start of its baseline.
func (s *Set) renderLine(line shaping.Line, key labelKey) (pixels *image.RGBA, width int) {
	type placed struct {
		*Glyph
		at  image.Point
		ink color.NRGBA
	}
	var glyphs []placed
	var bounds image.Rectangle
	var pen fixed.Int26_6
	slices.SortFunc(line, func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
	for _, run := range line {
		for _, shaped := range run.Glyphs {
			quarters := int(pen+shaped.XOffset+64/phases/2) * phases >> 6
			pen += shaped.Advance
			if shaped.GlyphID == font.EmptyGlyph {
				continue
			}
			glyph := s.labelGlyph(labelGlyph{s.faces[run.Face], shaped.GlyphID, key.style.variant(), key.pixels, quarters & (phases - 1)})
			at := image.Pt(quarters>>2, -shaped.YOffset.Round())
			glyphs = append(glyphs, placed{glyph, at, key.style.inkAt(shaped.TextIndex())})
			bounds = bounds.Union(glyph.Bounds().Add(at))
		}
	}
	pixels = image.NewRGBA(bounds)
	for _, glyph := range glyphs {
		glyph.Draw(pixels, glyph.at, color.RGBA(glyph.ink))
	}
	finish(pixels, key.style.Color)
	return pixels, pen.Ceil()
}

func (s *Set) labelGlyph(key labelGlyph) *Glyph {
	glyph, ok := s.labelGlyphs.get(key)
	if ok {
		return glyph
	}
	p := place(key.face, float32(key.pixels), key.variant)
	box := image.Rect(0, -key.pixels, round(key.face.HorizontalAdvance(key.id)*p.scale), key.pixels/4)
	if glyph = s.raster.colourGlyph(key.face, key.id, box); glyph == nil {
		p.origin = f32.Pt(float32(key.phase)/phases, 0)
		glyph = s.raster.text(appendPath(nil, key.face.outline(key.id), p.point), p)
	}
	s.labelGlyphs.put(key, glyph, glyph.bytes())
	return glyph
}

// finish applies the ink's alpha. It also undoes the thinning of dark text:
// Gio blends in linear light, where a half-covered pixel hides little of a pale background.
func finish(pixels *image.RGBA, ink color.NRGBA) {
	if ink.A != 0xff {
		for i, channel := range pixels.Pix {
			pixels.Pix[i] = uint8(int(channel) * int(ink.A) / 0xff)
		}
	}
	if luma := color.GrayModel.Convert(color.RGBA(ink)).(color.Gray).Y; luma < 0x80 {
		alphas := darkInkAlphas()
		for i := 3; i < len(pixels.Pix); i += 4 {
			pixels.Pix[i] = alphas[pixels.Pix[i]]
		}
	}
}

var darkInkAlphas = sync.OnceValue(func() *[256]uint8 {
	var alphas [256]uint8
	for i := range alphas {
		alphas[i] = uint8(255.5 - 255*math.Pow(1-float64(i)/255, 1.6))
	}
	return &alphas
})
