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
	if width == 0 || r == utf8.RuneError || s.Continues([]byte("a"), r) || s.Continues(itself, r) {
		return Class(width) | special
	}
	return Class(width)
}

// SimplePrefix measures the longest start of text that is Simple and fits in room columns.
func SimplePrefix(text []byte, room int) (bytes, columns int, wide bool) {
	var seen Class
	for bytes < len(text) && columns < room {
		lead := text[bytes]
		if lead < utf8.RuneSelf {
			bytes++
			columns++
			continue
		}
		// Most scripts and symbols take two or three bytes that need no range check.
		// Decoding them here spares a call that would be a third of this loop's time.
		var r rune
		size := 3
		if rest := text[bytes:]; len(rest) >= 3 && lead-0xe1 < 0xed-0xe1 && rest[1]&0xc0 == 0x80 && rest[2]&0xc0 == 0x80 {
			r = rune(lead&0x0f)<<12 | rune(rest[1]&0x3f)<<6 | rune(rest[2]&0x3f)
		} else if len(rest) >= 2 && lead-0xc2 < 0xe0-0xc2 && rest[1]&0xc0 == 0x80 {
			r, size = rune(lead&0x1f)<<6|rune(rest[1]&0x3f), 2
		} else {
			r, size = utf8.DecodeRune(rest)
		}
		page := classes[r>>8].Load()
		if page == nil {
			page = loadPage(r)
		}
		class := page[uint8(r)]
		if !class.Simple() || columns+class.Width() > room {
			break
		}
		seen |= class
		bytes += size
		columns += class.Width()
	}
	return bytes, columns, seen&2 != 0
}
