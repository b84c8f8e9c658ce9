package termview

import (
	"image/color"

	"quay/assets/colour"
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
	text := colour.Readable(ink, paper, floor)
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
