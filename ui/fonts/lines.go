package fonts

import (
	"strings"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"quay/assets/safetext"
)

// A label shows at most this much of its text, then an ellipsis: an agent can
// make a title of any length, and shaping runs on the frame loop.
const (
	maxLineBytes    = 2 << 10
	maxWrappedBytes = 16 << 10
	maxLabelLines   = 400
)

// breakLines shapes the label's text and passes on each line, which is valid only during the call.
func (s *Set) breakLines(key labelKey, primary *face, each func(shaping.Line)) (natural, pending bool) {
	limit, linesLeft, policy := maxLineBytes, 1, shaping.Always
	if key.style.Wrap {
		limit, linesLeft, policy = maxWrappedBytes, maxLabelLines, shaping.WhenNecessary
		if key.style.MaxLines > 0 {
			linesLeft = min(key.style.MaxLines, maxLabelLines)
		}
	}
	text := key.text
	if len(text) > limit {
		text = strings.ToValidUTF8(text[:limit], "") + "…"
	}
	paragraphs := strings.Split(printable(text, key.style.Wrap), "\n")
	ellipsis, pending := s.shape([]rune("…"), key, primary)
	natural = true
	for i, paragraph := range paragraphs {
		runes := []rune(paragraph)
		runs, waits := s.shape(runes, key, primary)
		pending = pending || waits
		config := shaping.WrapConfig{
			TruncateAfterLines: linesLeft, Truncator: ellipsis[0], BreakPolicy: policy,
			TextContinues: i < len(paragraphs)-1, DisableTrailingWhitespaceTrim: !key.style.Wrap,
		}
		lines, cut := s.wrapper.WrapParagraph(config, key.width, runes, shaping.NewSliceIterator(runs))
		if len(lines) == 0 {
			lines = []shaping.Line{nil}
		}
		natural = natural && cut == 0 && len(lines) == 1
		for _, line := range lines {
			each(line)
		}
		if linesLeft -= len(lines); linesLeft <= 0 {
			break
		}
	}
	return natural, pending
}

// printable leaves no control character, nor any that could reorder the text around it.
func printable(text string, keepNewlines bool) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' && keepNewlines:
			return r
		case r == '\r', unicode.Is(unicode.Bidi_Control, r):
			return -1
		case safetext.IsUnsafe(r):
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

func (s *Set) shape(text []rune, key labelKey, primary *face) (runs []shaping.Output, pending bool) {
	if len(text) == 0 {
		return nil, false
	}
	faces := s.resolverFor(text, primary)
	whole := shaping.Input{Text: text, RunEnd: len(text), Direction: di.DirectionLTR, Size: fixed.I(key.pixels), FontFeatures: literal}
	for _, input := range s.segmenter.Split(whole, faces) {
		if input.Face == nil { // a run of spaces only
			input.Face = primary.Face
		}
		run := s.shaper.Shape(input)
		if input.Face != primary.Face {
			narrowSpaces(&run, text, primary)
		}
		if s.faces[input.Face].mapped != nil {
			assumeInk(run.Glyphs, text)
		}
		if faces.pending {
			blankMissing(run.Glyphs)
		}
		runs = append(runs, run)
	}
	if key.style.Tracking != 0 {
		shaping.AddSpacing(runs, text, 0, fixed.Int26_6(key.style.Tracking*float32(key.pixels)*64))
	}
	return runs, faces.pending
}

// assumeInk gives widths to glyphs whose outlines the shaper cannot see. The
// line breaker would take them for spaces, and let them hang past the edge.
func assumeInk(glyphs []shaping.Glyph, text []rune) {
	for i, glyph := range glyphs {
		if !unicode.IsSpace(text[glyph.TextIndex()]) {
			glyphs[i].Width = glyph.Advance
		}
	}
}

// blankMissing keeps the box that means "no glyph" from flashing while a font is read.
func blankMissing(glyphs []shaping.Glyph) {
	for i := range glyphs {
		if glyphs[i].GlyphID == 0 {
			glyphs[i].GlyphID = font.EmptyGlyph
		}
	}
}

// narrowSpaces gives a fallback run's spaces the primary face's width: an emoji font's are an em wide.
func narrowSpaces(run *shaping.Output, text []rune, primary *face) {
	space, _ := primary.NominalGlyph(' ')
	for i, glyph := range run.Glyphs {
		if text[glyph.TextIndex()] == ' ' && glyph.Advance != 0 {
			run.Glyphs[i].Advance = fixed.Int26_6(primary.HorizontalAdvance(space) / float32(primary.Upem()) * float32(run.Size))
		}
	}
	run.RecomputeAdvance()
}

// literal turns off contextual alternates, which join "--" and "->" in a command into other symbols.
var literal = []shaping.FontFeature{{Tag: ot.NewTag('c', 'a', 'l', 't')}}

// resolver chooses faces for the shaper's segmenter, for one text.
type resolver struct {
	set     *Set
	primary *face
	emoji   map[rune]bool
	pending bool
}

func (s *Set) resolverFor(text []rune, primary *face) *resolver {
	r := &resolver{set: s, primary: primary, emoji: map[rune]bool{}}
	for i, c := range text {
		// A keycap's digit stays text, or every such digit in the label would change font.
		if c > unicode.MaxASCII && isEmoji(text[i:]) {
			r.emoji[c] = true
		}
	}
	return r
}

func (r *resolver) ResolveFace(c rune) *font.Face {
	f, ready := r.set.faceFor(c, r.emoji[c], r.primary)
	r.pending = r.pending || !ready
	return f.Face
}
