package cell

import (
	"encoding/binary"
	"unicode/utf8"
)

// SimpleRun is a start of some text in which every code point is Simple.
type SimpleRun struct {
	Bytes, Columns int
	Wide           bool // some code point takes two columns
	Last           rune
}

// SimplePrefix measures the longest start of text that is known to be Simple and fits in room
// columns. A code point is known once Classify has been asked about it.
//
// The loop decodes UTF-8 itself and calls nothing, which keeps its state in registers.
func SimplePrefix(text []byte, room int) SimpleRun {
	var (
		end  int
		last rune
		seen Class
	)
	left := room
	for end < len(text) && left > 0 {
		var word uint32
		if rest := text[end:]; len(rest) >= 4 {
			word = binary.LittleEndian.Uint32(rest)
		} else {
			for i, c := range rest {
				word |= uint32(c) << (8 * i)
			}
		}
		r, size, least := word&0x7f, 1, uint32(0x80) // which turns away what no case below decodes
		switch {
		case word&0x80808080 == 0 && word>>24 != 0 && left >= 4:
			end, left, last = end+4, left-4, rune(word>>24)
			continue
		case word&0x80 == 0:
			end, left, last = end+1, left-1, rune(r)
			continue
		case word&0xc0c0f0 == 0x8080e0:
			r, size, least = word&0x0f<<12|word>>2&0xfc0|word>>16&0x3f, 3, 0x800
		case word&0xc0e0 == 0x80c0:
			r, size, least = word&0x1f<<6|word>>8&0x3f, 2, 0x80
		case word&0xc0c0c0f8 == 0x808080f0:
			r, size, least = word&0x07<<18|word&0x3f00<<4|word>>10&0xfc0|word>>24&0x3f, 4, 0x10000
		}
		if r < least || r > utf8.MaxRune {
			break
		}
		page := classes[r>>8].Load()
		if page == nil {
			break
		}
		class := page[uint8(r)]
		if !class.Simple() || class.Width() > left {
			break
		}
		end, left, last, seen = end+size, left-class.Width(), rune(r), seen|class
	}
	return SimpleRun{end, room - left, seen&2 != 0, last}
}
