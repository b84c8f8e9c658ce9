package termview

import (
	"image/color"
	"math"
	"sync"

	"quay/term"
	"quay/term/cell"
	"quay/ui/kit"
)

// A pen is the colours that a cell is drawn in.
type pen struct {
	paper, text, graphics, underline color.RGBA
	lines                            cell.Attrs
	hidden                           bool
}

// The least contrast ratios of text. Programs choose colours for a dark
// background, and some of those vanish on a light one. The plain floor is low
// enough to leave text that is meant to be faint as it is.
const (
	plainContrast = 2.2
	fullContrast  = 4.5
)

func (p *painter) penFor(c *term.Cell, cursor *pen) pen {
	ink, paper, underline := p.colours.Resolve(c.Style)
	lines, hidden := c.Style.Attrs&(cell.AnyUnderline|cell.Strike|cell.Overline), c.Style.Has(cell.Hidden)
	if hidden {
		lines = 0
	} else if c.Style.Link != "" && lines&cell.AnyUnderline == 0 {
		lines |= cell.DottedUnderline
	}
	if cursor != nil {
		return pen{cursor.paper, cursor.text, cursor.text, cursor.text, lines, hidden}
	}
	floor := fullContrast
	switch {
	case c.Marks&cell.CurrentMatch != 0:
		ink, paper = p.theme.UI.OnAccent, p.theme.UI.Warning
	case c.Marks&cell.Selected != 0:
		paper = p.theme.Terminal.Selection
	case c.Marks&cell.Match != 0:
		paper = kit.Mix(p.colours.Background, p.theme.UI.Warning, 0.3)
	case ink == paper && c.Style.BG != 0: // hidden on purpose, as a password or a spoiler is
		floor = 1
	case !onThemeColour(c.Style):
		floor = plainContrast
	}
	text := readable(ink, paper, floor)
	if c.Style.UnderlineColor == 0 {
		underline = text
	}
	return pen{opaque(paper), opaque(text), opaque(ink), opaque(underline), lines, hidden}
}

// onThemeColour reports whether the text lies on one of the theme's 16 colours.
// A program cannot know those: black on green is a header in one theme and a smudge in another.
func onThemeColour(style cell.Style) bool {
	paper := style.BG
	if style.Has(cell.Inverse) {
		paper = style.FG
	}
	index, indexed := paper.Index()
	return indexed && index < 16
}

// readable returns ink, moved towards black or white until it has this contrast with paper.
func readable(ink, paper color.NRGBA, floor float64) color.NRGBA {
	if contrast(ink, paper) >= floor {
		return ink
	}
	extreme := color.NRGBA{A: 0xff}
	if white := (color.NRGBA{0xff, 0xff, 0xff, 0xff}); contrast(white, paper) > contrast(extreme, paper) {
		extreme = white
	}
	const steps = 16
	for step := 1; step < steps; step++ {
		if mixed := kit.Mix(ink, extreme, float32(step)/steps); contrast(mixed, paper) >= floor {
			return mixed
		}
	}
	return extreme
}

// contrast is WCAG's ratio, from 1 to 21.
func contrast(a, b color.NRGBA) float64 {
	linear := linearLight()
	luminance := func(c color.NRGBA) float64 {
		return 0.2126*linear[c.R] + 0.7152*linear[c.G] + 0.0722*linear[c.B] + 0.05
	}
	x, y := luminance(a), luminance(b)
	return max(x, y) / min(x, y)
}

var linearLight = sync.OnceValue(func() *[256]float64 {
	var linear [256]float64
	for i := range linear {
		v := float64(i) / 255
		linear[i] = v / 12.92
		if v > 0.04045 {
			linear[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return &linear
})
