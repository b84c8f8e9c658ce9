package input

import (
	"strings"
	"unicode"
)

// The brackets of mode 2004.
const (
	PasteStart = "\x1b[200~"
	PasteEnd   = "\x1b[201~"
)

// Clean returns text with LF for every kind of line end, and with no other control
// character but the tab, so that it can neither end a paste nor act as a key.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// EncodePaste returns the bytes that paste text. Without brackets a line end is the Enter key.
func EncodePaste(text string, bracketed bool) []byte {
	if bracketed {
		return []byte(PasteStart + Clean(text) + PasteEnd)
	}
	return []byte(strings.ReplaceAll(Clean(text), "\n", "\r"))
}
