package fonts

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"golang.org/x/text/width"
)

// Families are tried in the order of the first of these words in their name.
// The empty word stands for all the others.
var fallbackOrder = []string{
	"symbolsnerd", "nerd", "sanssymbols", "segoeuisymbol", "applesymbols", "symbola",
	"sansmonocjk", "sanscjk", "pingfang", "hiraginosans", "applesdgothic", "yahei", "yugothic", "malgun",
	"mono", "sans", "",
}

// fallbacks are the fonts for what the chosen families lack. Which one draws a
// character depends only on what is installed, never on what was drawn before.
type fallbacks struct {
	builtIn []*later[*face]
	system  *later[systemFonts]
}

// systemFonts has the same fonts in two orders.
type systemFonts struct{ forText, forEmoji []systemFont }

type systemFont struct {
	runes fontscan.RuneSet
	face  *later[*face] // nil if the file cannot be read
}

func newFallbacks(cacheDir string) fallbacks {
	return fallbacks{
		builtIn: []*later[*face]{
			newLater(func() *face { return builtInFace(variant{mono: true, weight: Regular}) }),
			newLater(func() *face { return builtInFace(variant{weight: Regular}) }),
		},
		system: newLater(func() systemFonts { return indexSystemFonts(cacheDir) }),
	}
}

func indexSystemFonts(cacheDir string) systemFonts {
	found, _ := fontscan.SystemFonts(quiet, cacheDir) // with none, the built-in fonts serve
	rank := func(f fontscan.Footprint) int {
		return slices.IndexFunc(fallbackOrder, func(word string) bool { return strings.Contains(f.Family, word) })
	}
	plain := variant{weight: Regular}
	slices.SortStableFunc(found, func(a, b fontscan.Footprint) int {
		return cmp.Or(
			cmp.Compare(rank(a), rank(b)),
			cmp.Compare(plain.distance(a.Aspect), plain.distance(b.Aspect)),
			cmp.Compare(regionRank(a.Family), regionRank(b.Family)),
			cmp.Compare(a.Location.File, b.Location.File),
		)
	})
	var text, emoji []systemFont
	for _, footprint := range found {
		location := footprint.Location
		candidate := systemFont{footprint.Runes, newLater(func() *face {
			f, _ := openFace(location, Regular)
			return f
		})}
		switch name := footprint.Family; {
		case strings.Contains(name, "lastresort"): // macOS's font of placeholders
		case strings.Contains(name, "coloremoji"), name == "segoeuiemoji", name == "twemoji", name == "joypixels":
			emoji = append(emoji, candidate)
		default:
			text = append(text, candidate)
		}
	}
	return systemFonts{forText: slices.Concat(text, emoji), forEmoji: emoji}
}

// regionRank puts first the CJK font whose Han characters have the shapes of the user's language.
func regionRank(family string) int {
	suffix := "sc"
	switch locale := string(language.DefaultLanguage()); {
	case strings.HasPrefix(locale, "ja"):
		suffix = "jp"
	case strings.HasPrefix(locale, "ko"):
		suffix = "kr"
	case strings.HasPrefix(locale, "zh-tw"), strings.HasPrefix(locale, "zh-hk"):
		suffix = "tc"
	}
	if strings.HasSuffix(family, suffix) {
		return 0
	}
	return 1
}

// faceFor returns the face that draws r, or the primary one if none can. While
// a font that must be consulted is still being read, it returns that and false.
func (s *Set) faceFor(r rune, emoji bool, primary *face) (f *face, ready bool) {
	ready = true
	if emoji {
		f, ready = s.systemFace(r, true)
	}
	if f == nil && ready && !primary.has(r) {
		if f, ready = s.builtInFallback(r); f == nil && ready {
			f, ready = s.systemFace(r, false)
		}
	}
	if f == nil {
		return primary, ready
	}
	s.faces[f.Face] = f
	return f, true
}

func (s *Set) builtInFallback(r rune) (*face, bool) {
	for _, source := range s.fallbacks.builtIn {
		if f, ready := source.poll(s.invalidate); !ready || f.has(r) {
			return f, ready
		}
	}
	return nil, true
}

func (s *Set) systemFace(r rune, emoji bool) (*face, bool) {
	system, ready := s.fallbacks.system.poll(s.invalidate)
	candidates := system.forText
	if emoji {
		candidates = system.forEmoji
	}
	for _, candidate := range candidates {
		if !candidate.runes.Contains(r) {
			continue
		}
		if f, ready := candidate.face.poll(s.invalidate); !ready || f != nil {
			return f, ready
		}
	}
	return nil, ready
}

const (
	textSelector  = '\ufe0e'
	emojiSelector = '\ufe0f'
)

// isEmoji reports whether text starts with a character that is shown as a colour picture.
func isEmoji(text []rune) bool {
	if len(text) > 1 {
		switch next := text[1]; {
		case next == textSelector:
			return false
		case next == emojiSelector, next >= 0x1f3fb && next <= 0x1f3ff: // or a skin tone
			return true
		}
	}
	switch r := text[0]; {
	case r >= 0x1f1e6 && r <= 0x1f1ff: // the halves of flags
		return true
	case r >= 0x231a && r <= 0x2b55, r >= 0x1f000 && r <= 0x1faff:
		// In these blocks, Unicode gives two columns to those that are pictures by default.
		return width.LookupRune(r).Kind() == width.EastAsianWide
	}
	return false
}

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
