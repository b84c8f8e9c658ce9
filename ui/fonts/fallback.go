package fonts

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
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

	mu    sync.Mutex
	queue []need // the first is being fetched
}

// systemFonts has the same fonts in two orders.
type systemFonts struct{ forText, forEmoji []systemFont }

type systemFont struct {
	runes fontscan.RuneSet
	face  *later[*face] // nil if the file cannot be read
}

func newFallbacks(cacheDir string) *fallbacks {
	return &fallbacks{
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

// A need is a character in search of a face.
type need struct {
	r                rune
	emoji, inPrimary bool
}

// faceFor returns the face that draws r, or the primary one if none can. While
// a font that must be consulted is still being read, it returns that and false.
func (s *Set) faceFor(r rune, emoji bool, primary *face) (f *face, ready bool) {
	wanted := need{r, emoji, primary.has(r)}
	if f, ready = s.fallbacks.find(wanted, false); !ready {
		s.fallbacks.fetch(wanted, s.invalidate)
	}
	if f == nil {
		return primary, ready
	}
	s.faces[f.Face] = f
	return f, true
}

// fetch reads the fonts for a need in the background. All that one frame lacks
// is fetched by one goroutine, which asks for one frame at the end.
func (f *fallbacks) fetch(wanted need, arrived func()) {
	const maxQueued = 4096 // the next frame asks again for the rest
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.queue) >= maxQueued {
		return
	}
	if f.queue = append(f.queue, wanted); len(f.queue) > 1 {
		return
	}
	go func() {
		for next, more := wanted, true; more; {
			f.find(next, true)
			f.mu.Lock()
			if f.queue = f.queue[1:]; len(f.queue) > 0 {
				next = f.queue[0]
			} else {
				more = false
			}
			f.mu.Unlock()
		}
		arrived()
	}()
}

// find returns nil for the primary face.
func (f *fallbacks) find(wanted need, patient bool) (found *face, ready bool) {
	if wanted.emoji {
		if found, ready = f.systemFace(wanted.r, true, patient); found != nil || !ready {
			return found, ready
		}
	}
	if wanted.inPrimary {
		return nil, true
	}
	for _, source := range f.builtIn {
		if found, ready = source.get(patient); !ready || found.has(wanted.r) {
			return found, ready
		}
	}
	return f.systemFace(wanted.r, false, patient)
}

func (f *fallbacks) systemFace(r rune, emoji, patient bool) (*face, bool) {
	system, ready := f.system.get(patient)
	candidates := system.forText
	if emoji {
		candidates = system.forEmoji
	}
	for _, candidate := range candidates {
		if !candidate.runes.Contains(r) {
			continue
		}
		if found, ready := candidate.face.get(patient); !ready || found != nil {
			return found, ready
		}
	}
	return nil, ready
}
