package termview

import (
	"image"
	"math"

	"quay/term/cell"
	"quay/ui/fonts"
)

// decorate draws a run's lines. Patterns count from the row's start, so they run on across styles.
func decorate(pixels *image.RGBA, r run, grid *fonts.Grid) {
	stroke := grid.Stroke
	line := func(top int) image.Rectangle { return image.Rect(r.from, top, r.to, top+stroke) }
	if r.lines&cell.Strike != 0 {
		fill(pixels, line(grid.Strike), r.text)
	}
	if r.lines&cell.Overline != 0 {
		fill(pixels, line(0), r.text)
	}
	broken := func(period, inked int) {
		for x := r.from - r.from%period; x < r.to; x += period {
			fill(pixels, line(grid.Underline).Intersect(image.Rect(x, 0, x+inked, grid.Cell.Y)), r.underline)
		}
	}
	switch r.lines & cell.AnyUnderline {
	case cell.Underline:
		fill(pixels, line(grid.Underline), r.underline)
	case cell.DoubleUnderline:
		top := min(grid.Underline, grid.Cell.Y-3*stroke)
		fill(pixels, line(top), r.underline)
		fill(pixels, line(top+2*stroke), r.underline)
	case cell.DottedUnderline:
		broken(2*stroke, stroke)
	case cell.DashedUnderline:
		broken(grid.Cell.X, grid.Cell.X*5/8)
	case cell.CurlyUnderline:
		wave := curl(grid)
		for x := r.from; x < r.to; x += grid.Cell.X {
			wave.Draw(pixels, image.Pt(x, 0), r.underline)
		}
	}
}

// curl returns one cell's period of the curly underline.
func curl(grid *fonts.Grid) *fonts.Glyph {
	top := min(grid.Baseline, grid.Cell.Y-3*grid.Stroke)
	mask := image.NewAlpha(image.Rect(0, top, grid.Cell.X, min(grid.Cell.Y, top+4*grid.Stroke)))
	stroke, height := float64(grid.Stroke), float64(mask.Rect.Dy())
	for i := range mask.Pix {
		x, y := float64(i%mask.Stride)+0.5, float64(i/mask.Stride)+0.5
		middle := height/2 + (height-stroke)/2*math.Sin(2*math.Pi*x/float64(grid.Cell.X))*0.8
		mask.Pix[i] = uint8(0xff * min(1, max(0, stroke/2+0.6-math.Abs(y-middle))))
	}
	return &fonts.Glyph{Mask: mask}
}
