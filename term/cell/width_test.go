package cell

import (
	"testing"
	"unicode/utf8"
)

func TestWidths(t *testing.T) {
	for text, want := range map[string]int{
		"aé─❯\u00ad\ue0b0\U000f0219ｱ🇸": 1,
		"日한Ａ🚀⌚\U00020000":              2,
		"\u0301\u200b\u200d\ufe0f":     0,
	} {
		for _, r := range text {
			if got := Classify(r).Width(); got != want {
				t.Errorf("%U takes %d columns, want %d", r, got, want)
			}
		}
	}
}

func TestSimplePrefixDecodesAsTheStandardLibraryDoes(t *testing.T) {
	for lead := 0x80; lead <= 0xff; lead++ {
		for second := range 256 {
			for _, third := range []byte{0x41, 0x80, 0xbf, 0xc0} {
				text := []byte{byte(lead), byte(second), third, 0x80}
				r, size := utf8.DecodeRune(text)
				class := Classify(r)
				if !class.Simple() {
					size, class = 0, 0
				}
				bytes, columns, wide := SimplePrefix(text, max(class.Width(), 1))
				if bytes != size || columns != class.Width() || wide != (columns == 2) {
					t.Fatalf("%x: %d bytes, %d columns, wide %v", text, bytes, columns, wide)
				}
			}
		}
	}
}
