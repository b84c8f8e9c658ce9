package drawn

import (
	"image"
	"math"
	"strings"
)

// arms has a word for each character from U+2500: its left, right, upper and
// lower arm, each light, heavy, double or absent.
const arms = "" +
	"ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh ll.. hh.. ..ll ..hh .l.l .h.l .l.h .h.h " +
	"l..l h..l l..h h..h .ll. .hl. .lh. .hh. l.l. h.l. l.h. h.h. .lll .hll .lhl .llh " +
	".lhh .hhl .hlh .hhh l.ll h.ll l.hl l.lh l.hh h.hl h.lh h.hh ll.l hl.l lh.l hh.l " +
	"ll.h hl.h lh.h hh.h lll. hll. lhl. hhl. llh. hlh. lhh. hhh. llll hlll lhll hhll " +
	"llhl lllh llhh hlhl lhhl hllh lhlh hhhl hhlh hlhh lhhh hhhh ll.. hh.. ..ll ..hh " +
	"dd.. ..dd .d.l .l.d .d.d d..l l..d d..d .dl. .ld. .dd. d.l. l.d. d.d. .dll .ldd " +
	".ddd d.ll l.dd d.dd dd.l ll.d dd.d ddl. lld. ddd. ddll lldd dddd .l.l l..l l.l. " +
	".ll. .... .... .... l... ..l. .l.. ...l h... ..h. .h.. ...h lh.. ..lh hl.. ..hl "

const absent, heavy, double = '.', 'h', 'd'

func (c canvas) box(r rune) {
	word := arms[5*(r-0x2500):][:4]
	switch {
	case r >= '╭' && r <= '╰':
		c.arc(word[1] != absent, word[3] != absent)
	case r >= '╱' && r <= '╳':
		if r != '╲' {
			c.diagonal(true)
		}
		if r != '╱' {
			c.diagonal(false)
		}
	default:
		c.arm(false, false, word[0], word[1], word[2], word[3])
		c.arm(false, true, word[1], word[0], word[2], word[3])
		c.arm(true, false, word[2], word[3], word[0], word[1])
		c.arm(true, true, word[3], word[2], word[0], word[1])
		c.dashes(r, word[0] == absent)
	}
}

// span returns where a line of this kind lies across a side of the given length.
func (c canvas) span(length int, kind byte) (from, to int) {
	thickness := c.stroke
	switch kind {
	case heavy:
		thickness *= 2
	case double:
		thickness *= 3
	}
	from = (length-c.stroke)/2 - (thickness-c.stroke)/2
	return from, from + thickness
}

// arm draws one arm from the cell's edge to the far side of what it meets.
// before and after are the arms that cross it; fromEnd is the right or lower edge.
func (c canvas) arm(vertical, fromEnd bool, kind, opposite, before, after byte) {
	if kind == absent {
		return
	}
	along, across := c.w, c.h
	if vertical {
		along, across = across, along
	}
	// line reaches over the crossing line of this kind, less some of it.
	line := func(from, to int, crossing byte, less int) {
		low, high := c.span(along, crossing)
		start, end := 0, high-less
		if fromEnd {
			start, end = low+less, along
		}
		if vertical {
			c.rect(from, start, to, end)
		} else {
			c.rect(start, from, end, to)
		}
	}
	widest := min(before, after) // in ASCII order, double < heavy < light
	if widest == absent {
		widest = max(before, after)
	}
	from, to := c.span(across, kind)
	// A line stops at the near rail of a double line that runs on past it.
	nearRail := func(stops bool) int {
		if stops {
			return 2 * c.stroke
		}
		return 0
	}
	if kind != double {
		line(from, to, widest, nearRail(before == double && after == double && opposite == absent))
		return
	}
	line(from, from+c.stroke, widest, nearRail(before == double))
	line(to-c.stroke, to, widest, nearRail(after == double))
}

func (c canvas) dashes(r rune, vertical bool) {
	var count int
	switch {
	case strings.ContainsRune("╌╍╎╏", r):
		count = 2
	case strings.ContainsRune("┄┅┆┇", r):
		count = 3
	case strings.ContainsRune("┈┉┊┋", r):
		count = 4
	}
	for i := 1; i <= count; i++ {
		if vertical {
			c.shade(image.Rect(0, c.h*i/count-max(1, c.h/count/3), c.w, c.h*i/count), 0)
		} else {
			c.shade(image.Rect(c.w*i/count-max(1, c.w/count/3), 0, c.w*i/count, c.h), 0)
		}
	}
}

// arc draws a rounded corner whose ends meet light lines exactly.
func (c canvas) arc(right, down bool) {
	w, h, stroke := c.size()
	left, _ := c.span(c.w, 'l')
	top, _ := c.span(c.h, 'l')
	middleX, middleY := float64(left)+stroke/2, float64(top)+stroke/2
	radius := min(middleX, w-middleX, middleY, h-middleY)
	c.shape(func(x, y float64) bool {
		x, y = x-middleX, y-middleY
		if !right {
			x = -x
		}
		if !down {
			y = -y
		}
		return math.Abs(math.Hypot(max(radius-x, 0), max(radius-y, 0))-radius) <= stroke/2
	})
}

func (c canvas) diagonal(rising bool) {
	w, h, stroke := c.size()
	c.shape(func(x, y float64) bool {
		if rising {
			x = w - x
		}
		return math.Abs(x*h-y*w)/math.Hypot(w, h) <= stroke*0.6
	})
}

// scanLine draws DEC's four lines off the centre, and two corners that agents use for tree branches.
func (c canvas) scanLine(r rune) {
	left, right := c.span(c.w, 'l')
	switch r {
	case '⎾':
		c.rect(left, c.h/4, right, c.h)
		c.rect(left, c.h/4, c.w, c.h/4+c.stroke)
	case '⎿':
		c.rect(left, 0, right, c.h*3/4)
		c.rect(left, c.h*3/4-c.stroke, c.w, c.h*3/4)
	default:
		top := (c.h - c.stroke) * [...]int{0, 1, 3, 4}[r-'⎺'] / 4
		c.rect(0, top, c.w, top+c.stroke)
	}
}
