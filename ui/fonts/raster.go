package fonts

import (
	"image"
	"math"

	"gioui.org/f32"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

const (
	// slant is the shear of a made-up italic, about 11 degrees.
	slant = 0.2
	// maxGlyphPixels bounds a glyph's side, whatever a damaged font claims.
	maxGlyphPixels = 1024
)

// A placement maps a face's units to pixels, with y downwards from the baseline.
type placement struct {
	face         *face
	scale        float32
	origin       f32.Point
	bold, italic bool // wanted; made up if the face is not
}

func place(f *face, pixels float32, v variant) placement {
	return placement{face: f, scale: pixels / float32(f.Upem()), bold: v.weight >= SemiBold, italic: v.italic}
}

// fitHeight scales y so that the tops of small and capital letters land on
// pixel edges, as the baseline does. At small sizes that is what makes text sharp.
func (p placement) fitHeight(y float32) float32 {
	small, capital := p.face.xHeight, p.face.capHeight
	if y <= 0 || small <= 0 || capital <= small {
		return y * p.scale
	}
	smallPixels := float32(math.Round(float64(small*p.scale) + 0.1)) // a near tie goes to the taller, more legible
	capitalPixels := max(float32(math.Round(float64(capital*p.scale)+0.1)), smallPixels+1)
	switch {
	case y <= small:
		return y / small * smallPixels
	case y <= capital:
		return smallPixels + (y-small)/(capital-small)*(capitalPixels-smallPixels)
	}
	return capitalPixels + (y-capital)*p.scale
}

func (p placement) point(at f32.Point) f32.Point {
	x, y := at.X*p.scale, p.fitHeight(at.Y)
	if p.italic && !p.face.italic {
		x += y * slant
	}
	return f32.Pt(p.origin.X+x, p.origin.Y-y)
}

// appendPath appends the outline to path, each point moved by to.
func appendPath(path, outline []font.Segment, to func(f32.Point) f32.Point) []font.Segment {
	for _, segment := range outline {
		for i, p := range segment.ArgsSlice() {
			segment.Args[i] = font.SegmentPoint(to(f32.Point(p)))
		}
		path = append(path, segment)
	}
	return path
}

func outlineBounds(outline []font.Segment) (low, high f32.Point) {
	if len(outline) == 0 {
		return low, high
	}
	low, high = f32.Point(outline[0].Args[0]), f32.Point(outline[0].Args[0])
	for _, segment := range outline {
		for _, p := range segment.ArgsSlice() {
			low, high = f32.Pt(min(low.X, p.X), min(low.Y, p.Y)), f32.Pt(max(high.X, p.X), max(high.Y, p.Y))
		}
	}
	return low, high
}

type rasteriser struct{ vector.Rasterizer }

// fill returns the coverage of a path that is given in pixels, or nil if it has none.
func (r *rasteriser) fill(path []font.Segment) *image.Alpha {
	low, high := outlineBounds(path)
	bounds := image.Rect(floor(low.X), floor(low.Y), -floor(-high.X), -floor(-high.Y))
	if bounds.Empty() || max(bounds.Dx(), bounds.Dy()) > maxGlyphPixels {
		return nil
	}
	r.Reset(bounds.Dx(), bounds.Dy())
	x, y := float32(bounds.Min.X), float32(bounds.Min.Y)
	for _, segment := range path {
		a, b, c := segment.Args[0], segment.Args[1], segment.Args[2]
		switch segment.Op {
		case ot.SegmentOpMoveTo:
			r.ClosePath()
			r.MoveTo(a.X-x, a.Y-y)
		case ot.SegmentOpLineTo:
			r.LineTo(a.X-x, a.Y-y)
		case ot.SegmentOpQuadTo:
			r.QuadTo(a.X-x, a.Y-y, b.X-x, b.Y-y)
		case ot.SegmentOpCubeTo:
			r.CubeTo(a.X-x, a.Y-y, b.X-x, b.Y-y, c.X-x, c.Y-y)
		}
	}
	r.ClosePath()
	mask := image.NewAlpha(bounds)
	r.Draw(mask, bounds, image.Opaque, image.Point{})
	return mask
}

// text rasterises letters: fill, then the weight that thin unhinted strokes lose.
func (r *rasteriser) text(path []font.Segment, p placement) *Glyph {
	if p.bold && !p.face.bold {
		const boldening = 0.04 // of the em
		shift := f32.Pt(boldening*p.scale*float32(p.face.Upem()), 0)
		path = appendPath(path, path, shift.Add)
	}
	mask := r.fill(path)
	if mask != nil {
		for i, a := range mask.Pix {
			mask.Pix[i] = a + uint8(int(a)*int(255-a)/(3*255))
		}
	}
	return &Glyph{Mask: mask}
}

func floor(x float32) int { return int(math.Floor(float64(x))) }

func round(x float32) int { return floor(x + 0.5) }
