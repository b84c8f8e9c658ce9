package drawn

func (c canvas) block(r rune) {
	// Each edge has one place, whichever side of it is filled, so halves and quadrants tile.
	x := func(eighths rune) int { return (c.w*int(eighths) + 4) / 8 }
	y := func(eighths rune) int { return (c.h*int(eighths) + 4) / 8 }
	switch {
	case r == '▀':
		c.rect(0, 0, c.w, y(4))
	case r <= '█':
		c.rect(0, y('█'-r), c.w, c.h)
	case r <= '▏':
		c.rect(0, 0, max(1, x('▐'-r)), c.h)
	case r == '▐':
		c.rect(x(4), 0, c.w, c.h)
	case r <= '▓':
		c.shade(c.mask.Rect, uint8(r-'▐')*0x40)
	case r == '▔':
		c.rect(0, 0, c.w, max(1, y(1)))
	case r == '▕':
		c.rect(min(x(7), c.w-1), 0, c.w, c.h)
	default:
		quadrants := [...]int{0b0100, 0b1000, 0b0001, 0b1101, 0b1001, 0b0111, 0b1011, 0b0010, 0b0110, 0b1110}
		c.mosaic(quadrants[r-'▖'], 2)
	}
}

func (c canvas) sextant(r rune) {
	// Unicode leaves out the patterns that are the blank and the two half blocks.
	pattern := int(r-0x1fb00) + 1
	for _, half := range [...]int{0b010101, 0b101010} {
		if pattern >= half {
			pattern++
		}
	}
	c.mosaic(pattern, 3)
}

// mosaic fills the tiles of two columns whose bits are set, counted in reading order.
func (c canvas) mosaic(pattern, rows int) {
	x := func(column int) int { return (c.w*column + 1) / 2 }
	y := func(row int) int { return (c.h*row + rows/2) / rows }
	for tile := range 2 * rows {
		if pattern>>tile&1 != 0 {
			c.rect(x(tile%2), y(tile/2), x(tile%2+1), y(tile/2+1))
		}
	}
}

func (c canvas) braille(r rune) {
	side := max(1, (min(c.w/2, c.h/4)+1)/2)
	// Dots 7 and 8 were added below the first six.
	for bit, dot := range [...]struct{ column, row int }{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if r>>bit&1 != 0 {
			x, y := (c.w*(2*dot.column+1)/2-side)/2, (c.h*(2*dot.row+1)/4-side)/2
			c.rect(x, y, x+side, y+side)
		}
	}
}
