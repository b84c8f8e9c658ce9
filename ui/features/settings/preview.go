package settings

import (
	"image"
	"image/color"

	"gioui.org/layout"
	"gioui.org/op/clip"
	"gioui.org/unit"

	"quay/assets"
	"quay/assets/colour"
	"quay/ui/fonts"
	"quay/ui/kit"
)

// A sample draws a made-up piece of the window, in a theme and a font that need not be the window's own.
type sample struct {
	k     *kit.Kit
	theme *assets.Theme
	fonts *fonts.Set
	size  unit.Sp
}

// A span is some text of a sample, in one colour.
type span struct {
	text string
	ink  color.NRGBA
	bold bool
}

func in(ink color.NRGBA, text string) span { return span{text: text, ink: ink} }

func (s sample) line(spans ...span) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		room := gtx.Constraints.Max.X
		gtx.Constraints.Min, gtx.Constraints.Max.X = image.Point{}, 8*room // A long line is cut off by the frame, as in a pane.
		var size image.Point
		for _, it := range spans {
			style := fonts.Style{Size: s.size, Mono: true, Color: it.ink}
			if it.bold {
				style.Weight = fonts.Bold
			}
			kit.At(gtx, image.Pt(size.X, 0), func(gtx layout.Context) layout.Dimensions { return s.fonts.Label(gtx, style, it.text) })
			// A label has no width for a space at its end, so each letter is counted as a cell.
			cells := s.fonts.Measure(gtx, style, "0000000000").Size
			size = image.Pt(size.X+len([]rune(it.text))*cells.X/10, cells.Y)
		}
		return layout.Dimensions{Size: image.Pt(room, size.Y)}
	}
}

// band is w on a strip of colour as wide as the sample.
func (s sample) band(paper color.NRGBA, padding unit.Dp, w layout.Widget) layout.Widget {
	return s.k.Boxed(kit.Box{Fill: paper}, kit.Pad(10, padding, kit.Wide(w)))
}

// framed fills all the room with the terminal's background, and cuts off whatever does not fit.
func (s sample) framed(rows ...layout.Widget) layout.Widget {
	return func(gtx layout.Context) layout.Dimensions {
		area := image.Rectangle{Max: gtx.Constraints.Max}
		defer clip.Rect(area).Push(gtx.Ops).Pop()
		kit.Fill(gtx, area, s.theme.Terminal.Background)
		gtx.Constraints.Min.Y, gtx.Constraints.Max.Y = 0, 8*area.Max.Y
		kit.Column(0, rows...)(gtx)
		s.k.Frame(gtx, area, 6, s.k.Outline, s.k.Raised)
		return layout.Dimensions{Size: area.Max}
	}
}

func (s sample) statuses() layout.Widget {
	ui := &s.theme.UI
	status := func(mark kit.Mark, ink color.NRGBA, text string) layout.Widget {
		return kit.Row(4, kit.Fit(s.k.Mark(mark, ink)), kit.Fit(s.k.Label(text).In(ui.Text).Layout))
	}
	return s.band(ui.Surface, 7, kit.Flow(14, status(kit.MarkHalf, ui.Accent, "Working"), status(kit.MarkTriangle, ui.Warning, "Needs you"),
		status(kit.MarkCheck, ui.Success, "Done"), status(kit.MarkCross, ui.Danger, "Failed")))
}

func (s sample) shell(whole bool) layout.Widget {
	const red, green, yellow, blue, magenta, cyan, grey = 1, 2, 3, 4, 5, 6, 8
	text, ansi := s.theme.Terminal.Foreground, s.theme.Terminal.ANSI
	for i, c := range ansi {
		ansi[i] = colour.Readable(c, s.theme.Terminal.Background, 2.2) // as a pane does
	}
	prompt := func(command string) layout.Widget {
		return s.line(span{"~/shop ", ansi[blue], true}, in(ansi[magenta], "main "), in(text, "$ "+command))
	}
	return kit.Pad(10, 8, kit.Column(1,
		prompt("npm test"),
		s.line(span{"PASS ", ansi[green], true}, in(text, "cart.test.js "), in(ansi[grey], "12 ms")),
		s.line(span{"FAIL ", ansi[red], true}, in(text, "tax.test.js "), in(ansi[yellow], "1 skipped")),
		kit.If(whole, s.line(in(text, "     at "), in(ansi[cyan], "src/tax.js:14"))),
		kit.If(whole, prompt("git diff"))))
}

// palette shows the 16 colours, with the bright ones below.
func (s sample) palette(gtx layout.Context) layout.Dimensions {
	cell := image.Pt(gtx.Constraints.Max.X/8, gtx.Dp(14))
	for i, c := range s.theme.Terminal.ANSI {
		kit.Fill(gtx, image.Rectangle{Max: cell}.Add(image.Pt(i%8*cell.X, i/8*cell.Y)).Inset(gtx.Dp(1)), c)
	}
	return layout.Dimensions{Size: image.Pt(8*cell.X, 2*cell.Y)}
}

func (s sample) diff(whole bool) layout.Widget {
	ui, code := &s.theme.UI, &s.theme.Syntax
	returns := func(paper color.NRGBA, sign span, rest ...span) layout.Widget {
		return s.band(paper, 1, s.line(append([]span{sign, in(code.Keyword, "return "), in(code.Function, "round")}, rest...)...))
	}
	return kit.Column(0,
		kit.If(whole, s.band(ui.Surface, 7, s.k.Label("src/tax.js").In(ui.Muted).Layout)),
		kit.If(whole, s.band(ui.Background, 1, s.line(in(code.Comment, "  // The tax on one line.")))),
		kit.If(whole, s.band(ui.Background, 1, s.line(in(code.Keyword, "  const "), in(ui.Text, "net = "), in(code.Type, "Money"), in(ui.Text, "(price, "), in(code.Quoted, `"EUR"`), in(ui.Text, ")")))),
		returns(ui.RemovedFill, in(ui.Danger, "- "), in(ui.Text, "(net * "), in(code.Literal, "0.2"), in(ui.Text, ")")),
		returns(ui.AddedFill, in(ui.Success, "+ "), in(ui.Text, "(net * rate, "), in(code.Literal, "2"), in(ui.Text, ")")))
}

// previewThemes shows one theme, or a light and a dark one in half the room each.
func previewThemes(k *kit.Kit, themes []*assets.Theme) layout.Widget {
	var samples []layout.FlexChild
	for _, theme := range themes {
		s, whole := sample{k, theme, k.Fonts, 13}, len(themes) == 1
		samples = append(samples, kit.Grow(s.framed(s.statuses(), s.shell(whole), kit.Inset(layout.Inset{Left: 9, Right: 9, Bottom: 10}, s.palette), s.diff(whole))))
	}
	return kit.Stack(8, samples...)
}

func previewFont(k *kit.Kit, set *fonts.Set, size unit.Sp) layout.Widget {
	s, text := sample{k, k.Theme, set, size}, k.Theme.Terminal.Foreground
	_, family := set.Families()
	return s.framed(s.band(k.Surface, 7, k.Label(family).Muted().Layout), s.shell(true),
		kit.Pad(10, 8, kit.Column(1, s.line(in(text, "The quick brown fox jumps over it.")), s.line(in(text, "0O 1lI| 5S 8B {}[]() <= != -> ~-_ ;:")))),
		s.diff(true))
}
