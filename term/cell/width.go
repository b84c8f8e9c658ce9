package cell

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// MaxClusterBytes bounds a grapheme cluster; further marks are dropped.
// The longest emoji sequence takes 35 bytes.
const MaxClusterBytes = 64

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
	if page := classes[r>>8].Load(); page != nil {
		return page[uint8(r)]
	}
	return loadPage(r)
}

func loadPage(r rune) Class {
	page := new([256]Class)
	for i := range page {
		page[i] = classify(r&^0xff | rune(i))
	}
	classes[r>>8].Store(page)
	return page[uint8(r)]
}

func classify(r rune) Class {
	width := displaywidth.Rune(r)
	// wcwidth gives one column to the soft hyphen and to each half of a flag.
	if r == 0xad || unicode.Is(unicode.Regional_Indicator, r) {
		width = 1
	}
	var buffer [utf8.UTFMax]byte
	itself := utf8.AppendRune(buffer[:0], r)
	if width == 0 || r == utf8.RuneError || Continues([]byte("a"), r) || Continues(itself, r) {
		return Class(width) | special
	}
	return Class(width)
}

// Continues reports whether r belongs to the grapheme cluster before it.
func Continues(cluster []byte, r rune) bool {
	var buffer [MaxClusterBytes + utf8.UTFMax]byte
	joined := utf8.AppendRune(append(buffer[:0], cluster...), r)
	for segments := graphemes.FromBytes(joined); segments.Next(); {
		if segments.End() == len(cluster) {
			return false
		}
	}
	return true
}

// Widens reports whether r makes the one-column cluster that it continues take two.
func Widens(cluster []byte, r rune) bool {
	const emojiPresentation = 0xfe0f
	if r != emojiPresentation {
		return Classify(r).Width() > 0
	}
	base, _ := utf8.DecodeRune(cluster)
	if base < utf8.RuneSelf {
		return base == '#' || base == '*' || '0' <= base && base <= '9' // keycaps
	}
	// Only a pictograph has an emoji form, and only pictographs join across a ZWJ.
	return Continues([]byte("\u2764\u200d"), base)
}
