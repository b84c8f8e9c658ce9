package cell

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// Class is a code point's width, and whether it takes part in longer clusters.
type Class uint8

const (
	widthBits Class = 3
	special   Class = 4
)

// Width returns the columns that the code point takes by itself: 0, 1 or 2.
func (c Class) Width() int { return int(c & widthBits) }

// Simple reports that the code point takes up room and, after another simple one,
// starts a cluster of its own. Runs of such text need no segmenting.
func (c Class) Simple() bool { return c&special == 0 }

// classes caches what the Unicode libraries say, a page when it is first met, so that
// printing pays one look-up a code point and starting pays nothing.
var classes [(unicode.MaxRune + 1) / 256]atomic.Pointer[[256]Class]

// Classify returns the class of a valid code point.
func Classify(r rune) Class {
	page := classes[r>>8].Load()
	if page == nil {
		page = loadPage(r)
	}
	return page[uint8(r)]
}

func loadPage(r rune) *[256]Class {
	var s Segmenter
	page := new([256]Class)
	for i := range page {
		page[i] = classify(&s, r&^0xff|rune(i))
	}
	classes[r>>8].Store(page)
	return page
}

func classify(s *Segmenter, r rune) Class {
	width := displaywidth.Rune(r)
	// wcwidth gives one column to the soft hyphen and to each half of a flag.
	if r == 0xad || unicode.Is(unicode.Regional_Indicator, r) {
		width = 1
	}
	var buffer [utf8.UTFMax]byte
	itself := utf8.AppendRune(buffer[:0], r)
	if width == 0 || r == utf8.RuneError || !utf8.ValidRune(r) || s.segment([]byte("a"), r) || s.segment(itself, r) {
		return Class(width) | special
	}
	return Class(width)
}
