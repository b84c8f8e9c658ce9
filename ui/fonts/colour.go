package fonts

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"gioui.org/f32"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	xdraw "golang.org/x/image/draw"
)

// colourGlyph returns the glyph as a picture centred in box, or nil if it has no colours.
func (r *rasteriser) colourGlyph(f *face, id font.GID, box image.Rectangle) *Glyph {
	var source image.Image
	if layered, ok := f.GlyphDataColor(id); ok {
		source = r.paintLayers(f, id, layered.Paint)
	} else if data := f.picture(id); data != nil {
		source, _ = png.Decode(bytes.NewReader(data))
	}
	if source == nil || source.Bounds().Empty() {
		return nil
	}
	size := source.Bounds().Size()
	scale := min(float32(box.Dx())/float32(size.X), float32(box.Dy())/float32(size.Y))
	size = image.Pt(round(float32(size.X)*scale), round(float32(size.Y)*scale))
	picture := image.NewRGBA(image.Rectangle{Max: size}.Add(box.Min).Add(box.Size().Sub(size).Div(2)))
	xdraw.BiLinear.Scale(picture, picture.Rect, source, source.Bounds(), draw.Src, nil)
	return &Glyph{Picture: picture}
}

// layerPainter draws a COLR glyph. A gradient is drawn in its middle colour,
// which at the size of text is hard to tell from the gradient.
type layerPainter struct {
	raster *rasteriser
	face   *face
	canvas *image.RGBA
	steps  int // left to take; a font's paints may form a cycle
}

func (r *rasteriser) paintLayers(f *face, id font.GID, paint tables.PaintTable) image.Image {
	const side, maxSteps = 96, 4096
	extents, _ := f.FontHExtents()
	scale := side / max(extents.Ascender-extents.Descender, float32(f.Upem()))
	columns := min(round(f.HorizontalAdvance(id)*scale), maxGlyphPixels)
	p := layerPainter{r, f, image.NewRGBA(image.Rect(0, 0, columns, side)), maxSteps}
	p.paint(paint, f32.NewAffine2D(scale, 0, 0, 0, -scale, extents.Ascender*scale), nil)
	return p.canvas
}

func (p *layerPainter) paint(paint tables.PaintTable, to f32.Affine2D, shape *image.Alpha) {
	if p.steps--; p.steps < 0 {
		return
	}
	switch paint := paint.(type) {
	case tables.PaintColrLayersResolved:
		for _, layer := range paint {
			p.fill(p.shape(layer.GlyphID, to), layer.PaletteIndex, fixedOne)
		}
	case tables.PaintColrLayers:
		layers, _ := p.face.COLR.LayerList.Resolve(paint)
		for _, layer := range layers {
			p.paint(layer, to, shape)
		}
	case tables.PaintColrGlyph:
		other, _ := p.face.COLR.Search(paint.GlyphID)
		p.paint(other, to, shape)
	case tables.PaintGlyph:
		p.paint(paint.Paint, to, p.shape(paint.GlyphID, to))
	case tables.PaintSolid:
		p.fill(shape, paint.PaletteIndex, paint.Alpha)
	case tables.PaintLinearGradient:
		p.fillGradient(shape, paint.ColorLine)
	case tables.PaintRadialGradient:
		p.fillGradient(shape, paint.ColorLine)
	case tables.PaintComposite:
		p.paint(paint.BackdropPaint, to, shape)
		if paint.CompositeMode == tables.CompositeSrcOver { // the other modes only add shading
			p.paint(paint.SourcePaint, to, shape)
		}
	default:
		if inner, by := transformOf(paint); inner != nil {
			p.paint(inner, to.Mul(by), shape)
		}
	}
}

const fixedOne = 1 << 14

func transformOf(paint tables.PaintTable) (tables.PaintTable, f32.Affine2D) {
	scale := func(x, y tables.Fixed214, centreX, centreY int16) f32.Affine2D {
		return f32.AffineId().Scale(f32.Pt(float32(centreX), float32(centreY)), f32.Pt(float32(x), float32(y)).Div(fixedOne))
	}
	switch p := paint.(type) {
	case tables.PaintTransform:
		t := p.Transform
		return p.Paint, f32.NewAffine2D(t.Xx, t.Xy, t.Dx, t.Yx, t.Yy, t.Dy)
	case tables.PaintTranslate:
		return p.Paint, f32.AffineId().Offset(f32.Pt(float32(p.Dx), float32(p.Dy)))
	case tables.PaintScale:
		return p.Paint, scale(p.ScaleX, p.ScaleY, 0, 0)
	case tables.PaintScaleAroundCenter:
		return p.Paint, scale(p.ScaleX, p.ScaleY, p.CenterX, p.CenterY)
	case tables.PaintScaleUniform:
		return p.Paint, scale(p.Scale, p.Scale, 0, 0)
	case tables.PaintScaleUniformAroundCenter:
		return p.Paint, scale(p.Scale, p.Scale, p.CenterX, p.CenterY)
	}
	return nil, f32.AffineId()
}

func (p *layerPainter) shape(id tables.GlyphID, to f32.Affine2D) *image.Alpha {
	return p.raster.fill(appendPath(nil, p.face.outline(font.GID(id)), to.Transform))
}

func (p *layerPainter) fillGradient(shape *image.Alpha, line tables.ColorLine) {
	if len(line.ColorStops) > 0 {
		middle := line.ColorStops[len(line.ColorStops)/2]
		p.fill(shape, middle.PaletteIndex, middle.Alpha)
	}
}

func (p *layerPainter) fill(shape *image.Alpha, entry uint16, alpha tables.Fixed214) {
	if shape == nil {
		return
	}
	c := tables.ColorRecord{Red: 0x80, Green: 0x80, Blue: 0x80, Alpha: 0xff} // for "the text's colour"
	if palette := p.face.CPAL[0]; int(entry) < len(palette) {
		c = palette[entry]
	}
	ink := color.NRGBA{c.Red, c.Green, c.Blue, uint8(int(c.Alpha) * int(min(max(alpha, 0), fixedOne)) / fixedOne)}
	draw.DrawMask(p.canvas, shape.Rect, image.NewUniform(ink), image.Point{}, shape, shape.Rect.Min, draw.Over)
}
