package fonts

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// A Glyph is a rasterised character: a mask to be tinted, a colour picture, or
// neither for a blank. Its bounds are relative to the point that it is drawn at.
type Glyph struct {
	Mask    *image.Alpha
	Picture *image.RGBA
}

// Bounds is the area that the glyph may touch.
func (g *Glyph) Bounds() image.Rectangle {
	switch {
	case g.Mask != nil:
		return g.Mask.Rect
	case g.Picture != nil:
		return g.Picture.Rect
	}
	return image.Rectangle{}
}

func (g *Glyph) bytes() int {
	size := g.Bounds().Size()
	if g.Picture != nil {
		return 4 * size.X * size.Y
	}
	return size.X * size.Y
}

// Draw paints the glyph over dst. The ink's own alpha is ignored.
func (g *Glyph) Draw(dst *image.RGBA, at image.Point, ink color.RGBA) {
	area := g.Bounds().Add(at).Intersect(dst.Rect)
	if area.Empty() {
		return
	}
	if g.Picture != nil {
		draw.Draw(dst, area, g.Picture, area.Min.Sub(at), draw.Over)
		return
	}
	// Two channels are blended in each multiplication: this loop is most of the cost of a row.
	const lanes, half = 0x00ff00ff, 0x00800080
	redBlue, greenAlpha := uint32(ink.R)|uint32(ink.B)<<16, uint32(ink.G)|0xff<<16
	from, to, columns := g.Mask.PixOffset(area.Min.X-at.X, area.Min.Y-at.Y), dst.PixOffset(area.Min.X, area.Min.Y), area.Dx()
	for range area.Dy() {
		row := dst.Pix[to : to+4*columns]
		for x, coverage := range g.Mask.Pix[from : from+columns] {
			if coverage == 0 {
				continue
			}
			a := uint32(coverage) + uint32(coverage>>7) // 0 to 256
			under := binary.LittleEndian.Uint32(row[4*x:])
			low := (redBlue*a + (under&lanes)*(256-a) + half) >> 8 & lanes
			high := (greenAlpha*a + (under>>8&lanes)*(256-a) + half) &^ lanes
			binary.LittleEndian.PutUint32(row[4*x:], low|high)
		}
		from, to = from+g.Mask.Stride, to+dst.Stride
	}
}
