package drawn

import (
	"image"
	"math"
)

// The characters here are ones that agents draw, and that neither the built-in fonts nor the recommended ones have.

// smallShape draws the very small squares U+2B1D and U+2B1E, and the diamonds and lozenges U+2B25 to U+2B2B.
// They are the steps of spinners.
func (c canvas) smallShape(r rune) {
	w, h, stroke := c.size()
	if r <= '⬞' {
		// Whole pixels keep a square this small from being a blur.
		side := max(2, (c.w+2)/4)
		if r == '⬞' {
			side += c.stroke
		}
		x, y := (c.w-side)/2, (c.h-side+1)/2
		if c.rect(x, y, x+side, y+side); r == '⬞' {
			c.shade(image.Rect(x, y, x+side, y+side).Inset(c.stroke), 0)
		}
		return
	}
	// Half the width and half the height, in widths of a cell.
	half := [...]struct{ x, y float64 }{{.42, .42}, {.42, .42}, {.32, .5}, {.32, .5}, {.28, .28}, {.22, .34}, {.22, .34}}[r-'⬥']
	hollow := r == '⬦' || r == '⬨' || r == '⬫'
	c.shape(func(x, y float64) bool {
		past := (math.Abs(x-w/2)*half.y + math.Abs(y-h/2)*half.x - half.x*half.y*w) / math.Hypot(half.x, half.y)
		return past <= 0 && (!hollow || past > -0.8*stroke)
	})
}

// squares draws U+29C8, a square in a square, and U+29C9, two that overlap.
func (c canvas) squares(r rune) {
	outline := func(area image.Rectangle) {
		for _, side := range [...]image.Rectangle{
			{area.Min, image.Pt(area.Max.X, area.Min.Y+c.stroke)}, {image.Pt(area.Min.X, area.Max.Y-c.stroke), area.Max},
			{area.Min, image.Pt(area.Min.X+c.stroke, area.Max.Y)}, {image.Pt(area.Max.X-c.stroke, area.Min.Y), area.Max},
		} {
			c.shade(side, 0xff)
		}
	}
	side, step := c.w-c.stroke, 2*c.stroke
	whole := image.Rect(0, 0, side, side).Add(image.Pt(0, (c.h-side+1)/2))
	if r == '⧈' {
		outline(whole)
		outline(whole.Inset(step))
		return
	}
	outline(image.Rectangle{whole.Min, whole.Max.Sub(image.Pt(step, step))})
	outline(image.Rectangle{whole.Min.Add(image.Pt(step, step)), whole.Max})
}

// fork draws U+2442, two prongs on a stem.
func (c canvas) fork(rune) {
	left, stem, middle := c.w/8, (c.w-c.stroke)/2, c.h/2
	right := 2*stem - left
	c.rect(left, c.h/4, left+c.stroke, middle)
	c.rect(right, c.h/4, right+c.stroke, middle)
	c.rect(left, middle, right+c.stroke, middle+c.stroke)
	c.rect(stem, middle, stem+c.stroke, c.h-c.h/4)
}
