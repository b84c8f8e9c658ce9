package term

import (
	"image/color"
	"strconv"
	"strings"

	"quay/assets/colour"
	"quay/term/cell"
)

// Palette is the theme's colours.
type Palette struct {
	Foreground, Background, Cursor color.NRGBA
	ANSI                           [16]color.NRGBA
}

// Colors is every colour in force: the theme's, with the program's changes.
type Colors struct {
	Foreground, Background, Cursor color.NRGBA
	Indexed                        [256]color.NRGBA
}

func opaque(r, g, b uint8) color.NRGBA { return color.NRGBA{R: r, G: g, B: b, A: 0xff} }

// DefaultPalette returns xterm's colours, light on dark.
func DefaultPalette() Palette {
	var p Palette
	for i, rgb := range [16]uint32{
		0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
		0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
	} {
		p.ANSI[i] = colour.RGB(rgb)
	}
	p.Foreground, p.Background, p.Cursor = p.ANSI[7], p.ANSI[0], p.ANSI[7]
	return p
}

func (p *Palette) dark() bool { return colour.IsDark(p.Background) }

// indexed returns the theme's 16 colours, then xterm's 6x6x6 cube and 24 greys.
func (p *Palette) indexed(i int) color.NRGBA {
	switch {
	case i < 16:
		return p.ANSI[i]
	case i < 232:
		levels := [6]uint8{0, 95, 135, 175, 215, 255}
		return opaque(levels[(i-16)/36], levels[(i-16)/6%6], levels[(i-16)%6])
	}
	grey := uint8(8 + 10*(i-232))
	return opaque(grey, grey, grey)
}

func (p *Palette) colors() Colors {
	c := Colors{Foreground: p.Foreground, Background: p.Background, Cursor: p.Cursor}
	for i := range c.Indexed {
		c.Indexed[i] = p.indexed(i)
	}
	return c
}

// Resolve returns the colours in which to draw a style.
func (c *Colors) Resolve(s cell.Style) (fg, bg, underline color.NRGBA) {
	fg, bg = c.lookUp(s.FG, c.Foreground), c.lookUp(s.BG, c.Background)
	if s.Has(cell.Inverse) {
		fg, bg = bg, fg
	}
	if s.Has(cell.Dim) {
		dim := func(text, back uint8) uint8 { return uint8((3*int(text) + 2*int(back)) / 5) }
		fg = opaque(dim(fg.R, bg.R), dim(fg.G, bg.G), dim(fg.B, bg.B))
	}
	if s.Has(cell.Hidden) {
		return bg, bg, bg
	}
	return fg, bg, c.lookUp(s.UnderlineColor, fg)
}

func (c *Colors) lookUp(which cell.Color, fallback color.NRGBA) color.NRGBA {
	if index, ok := which.Index(); ok {
		return c.Indexed[index]
	}
	if r, g, b, ok := which.RGB(); ok {
		return opaque(r, g, b)
	}
	return fallback
}

// colorCommand sets, reports or resets colours: OSC 4 and 10 to 12, and those plus 100.
func (e *emulator) colorCommand(command int, args, terminator string) {
	dynamic := []*color.NRGBA{&e.colors.Foreground, &e.colors.Background, &e.colors.Cursor}
	list := strings.Split(args, ";")
	switch command {
	case 4:
		for ; len(list) >= 2; list = list[2:] {
			if i, err := strconv.ParseUint(list[0], 10, 8); err == nil {
				e.setOrReport(&e.colors.Indexed[i], "4;"+strconv.Itoa(int(i)), list[1], terminator)
			}
		}
	case 10, 11, 12: // further arguments go to the following colours
		for i, spec := range list[:min(len(list), 13-command)] {
			e.setOrReport(dynamic[command+i-10], strconv.Itoa(command+i), spec, terminator)
		}
	case 104:
		if args == "" {
			e.colors.Indexed = e.palette.colors().Indexed
		}
		for _, index := range list {
			if i, err := strconv.ParseUint(index, 10, 8); err == nil {
				e.colors.Indexed[i] = e.palette.indexed(int(i))
			}
		}
	default:
		*dynamic[command-110] = []color.NRGBA{e.palette.Foreground, e.palette.Background, e.palette.Cursor}[command-110]
	}
}

func (e *emulator) setOrReport(c *color.NRGBA, name, spec, terminator string) {
	if spec == "?" {
		r, g, b, _ := c.RGBA()
		e.reply("\x1b]%s;rgb:%04x/%04x/%04x%s", name, r, g, b, terminator)
	} else if parsed, ok := colour.Parse(spec); ok {
		*c = parsed
	}
}
