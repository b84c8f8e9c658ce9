package drawn

import "math"

// powerline draws the separators U+E0B0 to U+E0BF. They come in fours: solid,
// outline, and the same two mirrored.
func (c canvas) powerline(r rune) {
	w, h, stroke := c.size()
	outline, mirrored := r&1 != 0, r&2 != 0
	// Each gives the distance past the shape's curved or slanted edge.
	distance := [...]func(x, y float64) float64{
		func(x, y float64) float64 { return (x*h/2 + math.Abs(y-h/2)*w - w*h/2) / math.Hypot(w, h/2) },
		func(x, y float64) float64 { return (math.Hypot(x/w, (y-h/2)/(h/2))-1)*w + stroke/2*float64(r&1) },
		func(x, y float64) float64 { return (x*h - y*w) / math.Hypot(w, h) },
		func(x, y float64) float64 { return (x*h - (h-y)*w) / math.Hypot(w, h) },
	}[(r-0xe0b0)/4]
	c.shape(func(x, y float64) bool {
		if mirrored {
			x = w - x
		}
		if outline {
			return math.Abs(distance(x, y)) <= stroke*0.6
		}
		return distance(x, y) <= 0
	})
}

// transport draws the player symbols U+23F4 to U+23FA. Agents use them as
// bullets and mode marks, and few systems have them in anything but an emoji font.
func (c canvas) transport(r rune) {
	w, h, _ := c.size()
	radius := 0.44 * w
	c.shape(func(x, y float64) bool {
		x, y = (x-w/2)/radius, (y-h/2)/radius
		points := func(forward, side float64) bool { return forward >= -0.8 && math.Abs(side) <= (0.9-forward)*0.6 }
		switch r {
		case '⏴':
			return points(-x, y)
		case '⏵':
			return points(x, y)
		case '⏶':
			return points(-y, x)
		case '⏷':
			return points(y, x)
		case '⏸':
			return math.Abs(y) <= 1 && math.Abs(x) >= 0.28 && math.Abs(x) <= 0.85
		case '⏹':
			return max(math.Abs(x), math.Abs(y)) <= 0.85
		}
		return math.Hypot(x, y) <= 1
	})
}
