package assets

import (
	"image/color"
	"math"

	"quay/assets/colour"
)

// The ANSI colours, by index. Each has a bright form 8 further on.
const red, green, yellow, blue, magenta, cyan = 1, 2, 3, 4, 5, 6

// Contrast ratios. The first three are WCAG's for enhanced text, for text and for marks.
const (
	enhancedContrast = 7
	textContrast     = 4.5
	markContrast     = 3
	// backgroundContrast, with pure white or black, leaves room for tinted rows that still carry text.
	backgroundContrast = 10
	// A selection or a cursor with less than visibleContrast cannot be seen.
	visibleContrast = 1.1
)

// Derive makes a whole theme from a terminal's colours. Its cursor and selection may be left zero.
// The terminal keeps the colours that it was given; the window's are moved as far as it takes to read them.
func Derive(name string, terminal TerminalColors) *Theme {
	t := &Theme{Name: name, Dark: colour.IsDark(terminal.Background), Terminal: terminal}
	usual, extreme, opposite := lightTheme, colour.RGB(0), colour.RGB(0xffffff)
	if t.Dark {
		usual, extreme, opposite = darkTheme, opposite, extreme
	}
	ui, builtIn := &t.UI, usual().UI
	ui.Background = moved(terminal.Background, opposite, backgroundContrast, extreme)
	ink := func(c color.NRGBA) color.NRGBA { return moved(c, extreme, textContrast, ui.Background) }
	tint := func(c color.NRGBA, share float32) color.NRGBA { return colour.Mix(ui.Background, c, share) }

	text := moved(terminal.Foreground, extreme, enhancedContrast, ui.Background)
	accent := ink(terminal.ofHue(175, 270, builtIn.Accent, blue, cyan))
	success := ink(terminal.ofHue(57, 175, builtIn.Success, green, cyan))
	warning := ink(terminal.ofHue(20, 65, builtIn.Warning, yellow))
	danger := ink(terminal.ofHue(330, 380, builtIn.Danger, red))
	armed := ink(terminal.ofHue(255, 335, builtIn.Armed, magenta))

	ui.Rail, ui.Surface, ui.Raised = tint(text, 0.03), tint(text, 0.05), tint(text, 0.04)
	ui.Selected, ui.TextSelection = tint(colour.Mix(text, accent, 0.5), 0.14), tint(accent, 0.25)
	ui.Border, ui.Outline = tint(text, 0.15), tint(text, 0.32)
	// Red over a teal background would be grey, so a fill with a meaning starts from a greyer one.
	grey := color.NRGBAModel.Convert(color.GrayModel.Convert(ui.Background)).(color.NRGBA)
	neutral := moved(tint(grey, 0.8), opposite, backgroundContrast, extreme)
	ui.WarningFill, ui.WarningBorder = colour.Mix(neutral, warning, 0.12), colour.Mix(neutral, warning, 0.42)
	ui.AddedFill, ui.RemovedFill = colour.Mix(neutral, success, 0.15), colour.Mix(neutral, danger, 0.15)
	ui.Scrim = colour.Mix(ui.Background, colour.RGB(0), 0.8)
	ui.Scrim.A, ui.OnAccent = builtIn.Scrim.A, ui.Background

	papers := []color.NRGBA{ui.Background, ui.Rail, ui.Surface, ui.Raised, ui.Selected, ui.WarningFill, ui.AddedFill, ui.RemovedFill}
	readable := func(c color.NRGBA, floor float64) color.NRGBA { return moved(c, extreme, floor, papers...) }
	ui.Text = moved(readable(text, enhancedContrast), extreme, textContrast, ui.TextSelection)
	ui.Muted, ui.Faint = readable(tint(ui.Text, 0.62), textContrast), readable(tint(ui.Text, 0.5), markContrast)
	ui.Accent, ui.Success, ui.Warning = readable(accent, textContrast), readable(success, textContrast), readable(warning, textContrast)
	ui.Danger, ui.Armed = readable(danger, textContrast), readable(armed, textContrast)

	// A file may count on the colour of the text in these two, which Quay chooses itself.
	unseen := func(c color.NRGBA) bool { return c.A == 0 || colour.Contrast(c, terminal.Background) < visibleContrast }
	if unseen(terminal.Cursor) {
		t.Terminal.Cursor = moved(terminal.Foreground, extreme, markContrast, terminal.Background)
	}
	if unseen(terminal.Selection) {
		t.Terminal.Selection = moved(colour.Mix(terminal.Background, accent, 0.3), extreme, visibleContrast, terminal.Background)
	}
	t.Syntax = t.syntax()
	return t
}

// syntax takes the terminal's palette, so that code looks as it does in the panes.
func (t *Theme) syntax() SyntaxColors {
	ui, ansi, extreme := &t.UI, &t.Terminal.ANSI, colour.RGB(0)
	if t.Dark {
		extreme = colour.RGB(0xffffff)
	}
	readable := func(c color.NRGBA) color.NRGBA {
		return moved(c, extreme, textContrast, ui.Background, ui.Surface, ui.Raised, ui.AddedFill, ui.RemovedFill)
	}
	return SyntaxColors{
		Keyword: readable(ansi[magenta]), Type: readable(ansi[cyan]), Function: readable(ansi[blue]), Literal: readable(ansi[yellow]),
		Quoted: readable(colour.Mix(ansi[green], ui.Text, 0.25)), Comment: readable(colour.Mix(ui.Muted, ui.Text, 0.15)),
	}
}

// ofHue returns the first of these ANSI colours, or of their bright forms, with a hue from one angle to the other.
// The window's colours have meanings, and some themes have a blue "green" or are all grey: those get otherwise.
func (t *TerminalColors) ofHue(from, to float64, otherwise color.NRGBA, indexes ...int) color.NRGBA {
	for _, i := range indexes {
		candidates := []color.NRGBA{t.ANSI[i], t.ANSI[i+8]}
		if colour.Contrast(t.ANSI[i], t.Background) < markContrast && colour.IsDark(t.Background) {
			candidates[0], candidates[1] = candidates[1], candidates[0]
		}
		for _, c := range candidates {
			if hue, ok := colour.Hue(c); ok && math.Mod(hue-from+360, 360) <= to-from {
				return c
			}
		}
	}
	return otherwise
}

// moved returns c, moved towards goal as little as gives it this contrast with each of the others,
// on goal's side of them.
func moved(c, goal color.NRGBA, floor float64, others ...color.NRGBA) color.NRGBA {
	const steps = 32
next:
	for step := range steps {
		mixed := colour.Mix(c, goal, float32(step)/steps)
		for _, other := range others {
			if colour.Contrast(mixed, other) < floor || colour.Contrast(mixed, goal) > colour.Contrast(other, goal) {
				continue next
			}
		}
		return mixed
	}
	return goal
}
