// Package fonts finds the system's fonts and rasterises their glyphs on the CPU.
//
// Gio draws text as vector paths, again in every frame. Here a glyph is
// rasterised once, and labels and terminal rows are images made from glyphs.
package fonts

import (
	"fmt"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
)

// Options choose the fonts. The zero value takes the platform's usual ones.
type Options struct {
	// UI and Mono name the families for labels and for terminals.
	UI, Mono string
	// CacheDir holds the index of the system's fonts.
	CacheDir string
	// Invalidate is called, from any goroutine, when a fallback font has
	// arrived and the window should be drawn again.
	Invalidate func()
}

// Weight is a CSS font weight. Zero means Regular.
type Weight uint16

// The weights that the interface uses.
const (
	Regular  Weight = 400
	Medium   Weight = 500
	SemiBold Weight = 600
	Bold     Weight = 700
)

// variant is one face of the two chosen families.
type variant struct {
	mono, italic bool
	weight       Weight
}

// A Set is the fonts of one window. It belongs to that window's goroutine.
type Set struct {
	invalidate func()
	families   *later[families]
	primaries  map[variant]*later[*face]
	fallbacks  *fallbacks
	faces      map[*font.Face]*face // finds the face behind a shaped run

	shaper    shaping.HarfbuzzShaper
	segmenter shaping.Segmenter
	wrapper   shaping.LineWrapper
	raster    rasteriser

	labelGlyphs *cache[labelGlyph, *Glyph]
	labels      *cache[labelKey, *label]
	cellGlyphs  *cache[gridGlyph, *Glyph]
	grid        *Grid
	editing     editing
}

// Each cache's limit, in bytes of pixels and bookkeeping.
const (
	labelGlyphBytes = 2 << 20
	labelBytes      = 16 << 20
	cellGlyphBytes  = 8 << 20
)

// Load returns at once and reads the fonts in the background, so call it
// before opening the window. The first text drawn waits for its own face only.
func Load(options Options) *Set {
	s := &Set{
		invalidate:  options.Invalidate,
		families:    newLater(func() families { return findFamilies(options, fontFiles()) }),
		primaries:   map[variant]*later[*face]{},
		fallbacks:   newFallbacks(options.CacheDir),
		faces:       map[*font.Face]*face{},
		labelGlyphs: newCache[labelGlyph, *Glyph](labelGlyphBytes),
		labels:      newCache[labelKey, *label](labelBytes),
		cellGlyphs:  newCache[gridGlyph, *Glyph](cellGlyphBytes),
	}
	if s.invalidate == nil {
		s.invalidate = func() {}
	}
	var first []*later[*face]
	for _, v := range []variant{{mono: true, weight: Regular}, {weight: Regular}, {weight: SemiBold}, {weight: Medium}} {
		first = append(first, s.primarySource(v))
	}
	go func() {
		for _, source := range first {
			source.wait()
		}
	}()
	return s
}

// Prepare indexes the system's fonts, which the first character that needs a fallback would
// else wait for. Every agent prints one at once. It blocks, and may be called from any goroutine.
func (s *Set) Prepare() { s.fallbacks.system.wait() }

// Families returns the names of the families in use.
func (s *Set) Families() (ui, mono string) {
	found := s.families.wait()
	return found.ui.name, found.mono.name
}

// Err says which family named in the options is not installed.
func (s *Set) Err() error {
	found := s.families.wait()
	for _, f := range []family{found.mono, found.ui} {
		if f.missing != "" {
			return fmt.Errorf("the font %q is not installed, so Quay uses %s; install it or name another in the settings", f.missing, f.name)
		}
	}
	return nil
}

func (s *Set) primarySource(v variant) *later[*face] {
	source := s.primaries[v]
	if source == nil {
		source = newLater(func() *face {
			found := s.families.wait()
			if v.mono {
				return found.mono.open(v)
			}
			return found.ui.open(v)
		})
		s.primaries[v] = source
	}
	return source
}

func (s *Set) primary(v variant) *face {
	f := s.primarySource(v).wait()
	s.faces[f.Face] = f
	return f
}
