// Package drawn makes the terminal characters that are geometry, not type: box
// lines, blocks, braille and Powerline separators. A font's own do not fill a
// cell exactly, so they leave seams between neighbours. It also makes a few
// simple marks that agents use and most fonts lack.
package drawn

import (
	"image"
	"image/color"
	"image/draw"
)

// Mask returns r's coverage of a cell, or nil if r is not drawn here. stroke is
// the thickness of a light line.
func Mask(r rune, cell image.Point, stroke int) *image.Alpha {
	var paint func(canvas, rune)
	switch {
	case r >= 0x2500 && r <= 0x257f:
		paint = canvas.box
	case r >= 0x2580 && r <= 0x259f:
		paint = canvas.block
	case r >= 0x2800 && r <= 0x28ff:
		paint = canvas.braille
	case r >= 0x1fb00 && r <= 0x1fb3b:
		paint = canvas.sextant
	case r >= 0xe0b0 && r <= 0xe0bf:
		paint = canvas.powerline
	case r >= '⎺' && r <= '⎽', r == '⎾', r == '⎿':
		paint = canvas.scanLine
	case r >= '⏴' && r <= '⏺':
		paint = canvas.transport
	case r == '⬝', r == '⬞', r >= '⬥' && r <= '⬫':
		paint = canvas.smallShape
	case r == '⧈', r == '⧉':
		paint = canvas.squares
	case r == '⑂':
		paint = canvas.fork
	default:
		return nil
	}
	c := canvas{image.NewAlpha(image.Rectangle{Max: cell}), cell.X, cell.Y, stroke}
	paint(c, r)
	return c.mask
}

type canvas struct {
	mask         *image.Alpha
	w, h, stroke int
}

func (c canvas) rect(x0, y0, x1, y1 int) { c.shade(image.Rect(x0, y0, x1, y1), 0xff) }

func (c canvas) shade(area image.Rectangle, coverage uint8) {
	draw.Draw(c.mask, area, image.NewUniform(color.Alpha{A: coverage}), image.Point{}, draw.Src)
}

// shape covers the points, in pixels, for which inside holds.
func (c canvas) shape(inside func(x, y float64) bool) {
	const samples = 6 // along each side of a pixel
	for i := range c.mask.Pix {
		hits := 0
		for sample := range samples * samples {
			if inside(float64(i%c.w)+(float64(sample%samples)+0.5)/samples, float64(i/c.w)+(float64(sample/samples)+0.5)/samples) {
				hits++
			}
		}
		c.mask.Pix[i] = max(c.mask.Pix[i], uint8(hits*0xff/(samples*samples)))
	}
}

func (c canvas) size() (w, h, stroke float64) {
	return float64(c.w), float64(c.h), float64(c.stroke)
}
