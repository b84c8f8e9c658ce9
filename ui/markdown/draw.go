package markdown

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"strings"

	"gioui.org/layout"
	"gioui.org/unit"

	"quay/ui/fonts"
	"quay/ui/kit"
)

// textWidth keeps lines short enough to read in a wide pane.
const textWidth = 860

// Painter draws the sections of pages.
type Painter struct {
	Kit *kit.Kit
	// Size is that of code. Prose is a little larger.
	Size unit.Sp
	// Image draws the image at an address, and is nil for one that is not to be had.
	Image func(address string) layout.Widget
	// OnLink is told of a click on a link.
	OnLink func(address string)
	// Links are their buttons, to be swept after each frame.
	Links kit.Buttons
}

// Section draws one, as wide as there is room.
func (p *Painter) Section(page *Page, index int) layout.Widget {
	var blocks []layout.Widget
	for i, b := range page.section(index) {
		blocks = append(blocks, p.nested(b, p.block(b, fmt.Sprint(index, "/", i))))
	}
	return kit.Wide(kit.Inset(layout.Inset{Left: 22, Right: 18}, kit.Align(layout.W, kit.NoWiderThan(textWidth, kit.Column(0, blocks...)))))
}

// nested adds the room around a block, its list's marker and the bars of its quotes.
func (p *Painter) nested(b block, content layout.Widget) layout.Widget {
	inset := layout.Inset{Top: 5, Bottom: 5, Left: unit.Dp(14*b.quotes + 24*b.lists)}
	if b.kind == heading {
		inset.Top = 14
	} else if b.lists > 0 {
		inset.Top, inset.Bottom = 2, 2
	}
	if b.joinsAbove {
		inset.Top = 0
	}
	if b.joinsBelow {
		inset.Bottom = 0
	}
	return func(gtx layout.Context) layout.Dimensions {
		gtx.Constraints.Min = image.Point{}
		dims := kit.Inset(inset, content)(gtx)
		for i := range b.quotes {
			kit.Fill(gtx, image.Rect(gtx.Dp(unit.Dp(14*i)), 0, gtx.Dp(unit.Dp(14*i+3)), dims.Size.Y), p.Kit.Outline)
		}
		if b.marker != "" {
			marker, size := kit.Measure(gtx, func(gtx layout.Context) layout.Dimensions {
				return p.Kit.Fonts.Label(gtx, p.prose(p.Kit.Muted), b.marker)
			})
			kit.Place(gtx, image.Pt(gtx.Dp(inset.Left-7)-size.X, gtx.Dp(inset.Top)), marker)
		}
		return dims
	}
}

func (p *Painter) prose(ink color.NRGBA) fonts.Style {
	return fonts.Style{Size: p.Size + 1, Color: ink, LineHeight: 1.5}
}

func (p *Painter) block(b block, key string) layout.Widget {
	k, style := p.Kit, p.prose(p.Kit.Text)
	if b.quotes > 0 {
		style.Color = kit.Mix(k.Text, k.Muted, 0.6)
	}
	switch b.kind {
	case heading:
		style.Size *= [...]unit.Sp{1.7, 1.35, 1.15, 1, 1, 1}[b.level-1]
		return kit.Column(3, p.flow(b.cells[0], style, key), kit.If(b.level <= 2, kit.Rule(k.Border)))
	case rule:
		return kit.Pad(0, 8, kit.Rule(k.Outline))
	case figure:
		if picture := p.Image(b.image); picture != nil {
			return picture
		}
		return k.Boxed(kit.Box{Edge: k.Border, Radius: 6}, kit.Pad(10, 6, k.Label(cmp.Or(b.about, "Image")+" · not loaded: "+kit.Excerpt(b.image)).Small().Muted().Layout))
	case code:
		inset, lines := layout.Inset{Left: 12, Right: 12, Top: 8, Bottom: 8}, []layout.Widget{}
		if b.joinsAbove {
			inset.Top = 0
		}
		if b.joinsBelow {
			inset.Bottom = 0
		}
		for _, line := range b.cells {
			lines = append(lines, p.flow(line, fonts.Style{Size: p.Size, Mono: true, LineHeight: 1.4}, key))
		}
		return kit.Wide(k.Boxed(kit.Box{Fill: k.Surface}, kit.Wide(kit.Inset(inset, kit.Column(0, lines...)))))
	case tableRow:
		var cells []layout.FlexChild
		for i, cell := range b.cells {
			cells = append(cells, layout.Flexed(b.weights[i], kit.Pad(8, 4, p.flow(cell, style, fmt.Sprint(key, "/", i)))))
		}
		box := kit.Box{}
		if b.level == 1 {
			box.Fill = k.Surface
		}
		return kit.Column(0, k.Boxed(box, func(gtx layout.Context) layout.Dimensions { return layout.Flex{}.Layout(gtx, cells...) }), kit.Rule(k.Border))
	default:
		return p.flow(b.cells[0], style, key)
	}
}

func (p *Painter) styleOf(s span, style fonts.Style) fonts.Style {
	if style.Italic = s.italic; s.bold {
		style.Weight = fonts.SemiBold
	}
	if s.code {
		style.Mono, style.Size, style.LineHeight = true, style.Size*0.9, style.LineHeight/0.9
	}
	if s.token != nil {
		style.Color = s.token.Ink(p.Kit.Theme)
	} else if s.link != "" {
		style.Color = p.Kit.Accent
	}
	return style
}

// flow sets spans one after the other, and breaks lines at spaces. What a span has on one line is one label.
func (p *Painter) flow(spans []span, base fonts.Style, key string) layout.Widget {
	// maxWords bounds a frame's work on a paragraph or a line that never ends.
	const maxWords = 3000
	return func(gtx layout.Context) layout.Dimensions {
		least := gtx.Constraints.Min.X
		gtx.Constraints.Min = image.Point{}
		set, room, at, words := p.Kit.Fonts, gtx.Constraints.Max.X, image.Point{}, 0
		height := set.Measure(gtx, base, "x").Size.Y
		for i, s := range spans {
			style := p.styleOf(s, base)
			width := func(text string) int { return set.Measure(gtx, style, text).Size.X }
			space, run, end := width("x x")-width("xx"), "", at.X
			finish := func() {
				if text := strings.TrimRight(run, " "); text != "" {
					size := p.piece(gtx, s, style, text, at, fmt.Sprint(key, "/", i, "/", at.Y))
					at = at.Add(image.Pt(size.X, max(0, size.Y-height)/height*height))
					run = run[len(text):]
				}
				at.X, run = at.X+space*len(run), ""
			}
			for rest := s.text; rest != "" && words <= maxWords; words++ {
				cut := strings.IndexAny(rest, " \n")
				if cut < 0 {
					cut = len(rest)
				}
				word := rest[:max(1, cut)]
				if rest = rest[len(word):]; word == " " {
					if words--; run == "" {
						at.X += space
					} else {
						run += word
					}
					end += space
					continue
				} else if words == maxWords {
					word = "… (the rest is in the source)"
				}
				word = kit.Excerpt(word)
				if word == "\n" || end > 0 && end+width(word) >= room {
					finish()
					at, end = image.Pt(0, at.Y+height), 0
				}
				if word != "\n" {
					run, end = run+word, end+width(word)
				}
			}
			finish()
		}
		return layout.Dimensions{Size: image.Pt(max(least, min(at.X, room)), at.Y+height)}
	}
}

// piece draws text at a place. One word that is wider than a line wraps by itself.
func (p *Painter) piece(gtx layout.Context, s span, style fonts.Style, text string, at image.Point, key string) image.Point {
	k := p.Kit
	style.Wrap = at.X == 0
	label := func(gtx layout.Context) layout.Dimensions { return k.Fonts.Label(gtx, style, text) }
	size := k.Fonts.Measure(gtx, style, text).Size
	if s.code {
		k.DrawBox(gtx, image.Rectangle{Min: at.Add(image.Pt(-gtx.Dp(2), gtx.Dp(2))), Max: at.Add(size).Add(image.Pt(gtx.Dp(2), -gtx.Dp(1)))}, kit.Box{Fill: k.Raised, Radius: 3})
	}
	if s.link != "" {
		b := p.Links.Get(key)
		if b.Clicked(gtx) {
			p.OnLink(s.link)
		}
		label = k.Tip(b, kit.Excerpt(s.link), "", b.Area(label))
	}
	if s.struck {
		kit.Fill(gtx, image.Rect(at.X, at.Y+size.Y/2, at.X+size.X, at.Y+size.Y/2+kit.Hairline(gtx)), style.Color)
	}
	kit.At(gtx, at, label)
	return size
}
