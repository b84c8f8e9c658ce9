package fonts

import "golang.org/x/text/width"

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
