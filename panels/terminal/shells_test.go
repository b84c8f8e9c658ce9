package terminal

import (
	"strings"
	"testing"
	"unicode"
)

func TestWhatMayBeTyped(t *testing.T) {
	for _, command := range []string{"", "npm run dev -- --port $QUAY_PORT", `echo 'é' "日本語" é 🙂 \`, "ls שלום"} {
		if err := checkTypable(command); err != nil {
			t.Errorf("%q: %v", command, err)
		}
	}
	for _, command := range []string{"a\xffb", "a\x9b", "a" + strings.Repeat(" ", maxSpaces+1) + "b"} {
		if checkTypable(command) == nil {
			t.Errorf("%q may be typed", command)
		}
	}
}

func TestNoControlOrInvisibleCharacterMayBeTyped(t *testing.T) {
	hidden := []*unicode.RangeTable{
		unicode.Cc, unicode.Cf, unicode.Co, unicode.Z, unicode.White_Space, unicode.Bidi_Control,
		unicode.Noncharacter_Code_Point, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point,
	}
	for r := range rune(unicode.MaxRune + 1) {
		if r != ' ' && unicode.In(r, hidden...) && checkTypable("a"+string(r)) == nil {
			t.Fatalf("%U may be typed", r)
		}
	}
}
