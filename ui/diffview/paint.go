package diffview

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"regexp"
	"slices"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/op/paint"

	"quay/assets"
	"quay/assets/colour"
	"quay/panels/api"
	"quay/panels/git/diff"
	"quay/ui/fonts"
	"quay/ui/kit"
)

// look is what, besides a line itself, decides its pixels.
type look struct {
	document *Document
	grid     *fonts.Grid
	theme    *assets.Theme
	split    bool
	width    int
	sought   *regexp.Regexp
}

// A strip is the image of one line with its numbers, as wide as its text.
type strip struct {
	image paint.ImageOp
	paper color.NRGBA
	used  bool
	// It is composed again when its font has been read, or its passage lexed.
	lacksGlyph bool
	uncoloured *passage
}

type stripKey struct {
	file, hunk, line int
	left             bool
}

// painter keeps the strips of the lines in view.
type painter struct {
	look
	strips map[stripKey]*strip
	setter typesetter
	// unlexed are the passages that this frame drew without colour.
	unlexed []*passage
}

func (p *painter) begin(now look) {
	if p.look != now {
		p.look, p.strips = now, map[stripKey]*strip{}
	}
	p.unlexed = p.unlexed[:0]
}

// end forgets what the frame did not draw: Gio has dropped those textures anyway.
func (p *painter) end() {
	for key, s := range p.strips {
		if !s.used {
			delete(p.strips, key)
		}
		s.used = false
	}
}

// gutter is the width of the numbers and the sign, in columns.
func (l look) gutter() int {
	if l.split || l.document.whole {
		return l.document.digits + 4
	}
	return 2*l.document.digits + 5
}

// drawLines draws a row of one line, or of two beside each other.
func (p *painter) drawLines(gtx layout.Context, r row) layout.Dimensions {
	if !p.split {
		s := p.strip(r, r.shown()[0], false, p.width)
		size := image.Pt(p.width, s.height())
		p.draw(gtx, s, image.Rectangle{Max: size})
		return layout.Dimensions{Size: size}
	}
	half, rule := p.width/2, kit.Hairline(gtx)
	left, right := p.strip(r, r.Old, true, half-rule), p.strip(r, r.New, false, half-rule)
	height := max(left.height(), right.height())
	p.draw(gtx, left, image.Rect(0, 0, half-rule, height))
	kit.Fill(gtx, image.Rect(half-rule, 0, half, height), p.theme.UI.Border)
	p.draw(gtx, right, image.Rect(half, 0, p.width, height))
	return layout.Dimensions{Size: image.Pt(p.width, height)}
}

func (s *strip) height() int {
	if s == nil {
		return 0
	}
	return s.image.Size().Y
}

func (p *painter) draw(gtx layout.Context, s *strip, area image.Rectangle) {
	if s == nil {
		kit.Fill(gtx, area, p.theme.UI.Rail)
		return
	}
	// A software renderer pays for every pixel, so none is painted twice.
	if size := s.image.Size(); s.paper != p.theme.UI.Background {
		kit.Fill(gtx, image.Rect(area.Min.X+size.X, 0, area.Max.X, size.Y), s.paper)
		if size.Y < area.Max.Y {
			kit.Fill(gtx, image.Rect(area.Min.X, size.Y, area.Max.X, area.Max.Y), s.paper)
		}
	}
	defer op.Offset(area.Min).Push(gtx.Ops).Pop()
	s.image.Add(gtx.Ops)
	paint.PaintOp{}.Add(gtx.Ops)
}

func (p *painter) strip(r row, line int, left bool, width int) *strip {
	if line == diff.NoLine {
		return nil
	}
	key := stripKey{r.file, r.hunk, line, left}
	s := p.strips[key]
	if s == nil || s.lacksGlyph || s.uncoloured != nil && s.uncoloured.tokens.Load() != nil {
		s = p.compose(r, line, left, width)
		p.strips[key] = s
	}
	if s.used = true; s.uncoloured != nil && !slices.Contains(p.unlexed, s.uncoloured) {
		p.unlexed = append(p.unlexed, s.uncoloured)
	}
	return s
}

func (p *painter) compose(r row, index int, left bool, width int) *strip {
	colours, size, line := p.theme.UI, p.grid.Cell, p.document.hunk(r).Line(index)
	s, signInk := &strip{paper: colours.Background}, colours.Faint
	if line.IsAdded() {
		s.paper, signInk = colours.AddedFill, colours.Success
	} else if line.IsRemoved() {
		s.paper, signInk = colours.RemovedFill, colours.Danger
	}
	var tokens []token
	if passage := p.document.syntax.passageOf(r, index); passage.tokens.Load() != nil {
		tokens = (*passage.tokens.Load())[index-passage.first]
	} else {
		s.uncoloured = passage
	}
	gutter, t := p.gutter(), &p.setter
	t.words = api.IsProse(p.document.Files[r.file].Path)
	t.set(line.Text, width/size.X-gutter-1, tokens, p.changedWords(r, line))
	switch ends := p.document.Files[r.file].Endings; {
	case p.document.whole:
	case line.Ending == diff.NoEnding && p.document.Files[r.file].Mode != diff.ModeLink:
		t.note("  no line break at the end", faint, false)
	case line.Ending == diff.CRLF && ends.Has(diff.LF):
		t.note("^M", escaped, false)
	}

	columns := gutter + t.column + 1
	if t.row > 0 {
		columns = gutter + t.columns + 1
	}
	pixels := image.NewRGBA(image.Rect(0, 0, max(1, min(columns*size.X, width)), (t.row+1)*size.Y))
	draw.Draw(pixels, pixels.Rect, image.NewUniform(s.paper), image.Point{}, draw.Src)
	put := func(char fonts.Char, column, row int, ink color.NRGBA) {
		if char.Rune == ' ' {
			return
		}
		if glyph := p.grid.Glyph(char); glyph != nil {
			glyph.Draw(pixels, image.Pt(column*size.X, row*size.Y), color.RGBA(ink))
		} else {
			s.lacksGlyph = true
		}
	}
	numberInk := kit.Mix(colours.Faint, signInk, 0.45)
	for column, digit := range p.numbers(line, left) {
		put(fonts.Char{Rune: digit}, column, 0, numberInk)
	}
	put(fonts.Char{Rune: rune(line.Sign()[0])}, gutter-2, 0, signInk)
	markedPaper, foundPaper := kit.Mix(s.paper, signInk, 0.27), kit.Mix(s.paper, colours.Warning, 0.4)
	var found [][]int
	if p.sought != nil && len(t.cells) > 0 {
		found = p.sought.FindAllStringIndex(line.Text[:min(len(line.Text), 4*maxLineRows*t.columns)], -1)
	}
	inks := make([]color.NRGBA, len(t.cells))
	for i, c := range t.cells {
		for len(found) > 0 && found[0][1] <= c.offset {
			found = found[1:]
		}
		inks[i] = c.class.ink(p.theme)
		paper := markedPaper
		if len(found) > 0 && found[0][0] <= c.offset {
			paper = foundPaper
		} else if !c.changed {
			continue
		}
		area := image.Rect((gutter+c.column)*size.X, c.row*size.Y, (gutter+c.column+c.width)*size.X, (c.row+1)*size.Y)
		draw.Draw(pixels, area, image.NewUniform(paper), image.Point{}, draw.Src)
		// Dim colours would sink into the mark.
		inks[i] = colour.Readable(kit.Mix(inks[i], colours.Text, 0.45), paper, 4.5)
	}
	// The text comes after all the marks, since a glyph may reach into the next cell.
	for i, c := range t.cells {
		put(c.Char, gutter+c.column, c.row, inks[i])
	}
	s.image = fonts.Picture(pixels)
	return s
}

func (p *painter) changedWords(r row, line diff.Line) []diff.Span {
	if r.Old == r.New || r.Old == diff.NoLine || r.New == diff.NoLine {
		return nil
	}
	hunk := p.document.hunk(r)
	removed, added := diff.ChangedWords(hunk.Line(r.Old).Text, hunk.Line(r.New).Text)
	if line.IsAdded() {
		return added
	}
	return removed
}

func (p *painter) numbers(line diff.Line, left bool) string {
	padded := func(number int) string {
		if number == 0 {
			return fmt.Sprintf(" %*s", p.document.digits, "")
		}
		return fmt.Sprintf(" %*d", p.document.digits, number)
	}
	switch {
	case p.document.whole:
	case !p.split:
		return padded(line.Old) + padded(line.New)
	case left:
		return padded(line.Old)
	}
	return padded(line.New)
}

func (c class) ink(theme *assets.Theme) color.NRGBA {
	colours, code := &theme.UI, &theme.Syntax
	return [...]color.NRGBA{
		plain: colours.Text, keyword: code.Keyword, typeName: code.Type, function: code.Function, literal: code.Literal,
		quoted: code.Quoted, comment: code.Comment, faint: colours.Faint, escaped: colours.Warning,
	}[c]
}
