// Package safetext says which characters cannot be trusted in text from an agent,
// a page or a file. Each of its three classes holds the one before it. Line feeds
// and tabs are in all three, so a caller that allows them says so.
package safetext

import "unicode"

// IsUnsafe reports whether r acts in place of showing: it controls a terminal, breaks
// the line or reorders the text around it. No name, label or typed message may hold one.
func IsUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// IsInvisible reports whether r is unsafe, or takes no room and so can carry what a
// model reads and the user does not see.
func IsInvisible(r rune) bool {
	const firstTag, lastSelector = 0xE0000, 0xE01EF
	return IsUnsafe(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) || firstTag <= r && r <= lastSelector
}

// IsHidden reports whether r is invisible, or may be drawn as nothing or as a space
// that it is not. It is for text that the user must be able to check exactly.
func IsHidden(r rune) bool {
	const brailleBlank = '\u2800'
	return !unicode.IsPrint(r) || r == brailleBlank ||
		r > unicode.MaxLatin1 && unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// IsShaping reports whether r is a joiner or an emoji's presentation selector. They are
// hidden, but scripts and emoji need them and they carry no words.
func IsShaping(r rune) bool { return r == '\u200c' || r == '\u200d' || r == '\ufe0e' || r == '\ufe0f' }
