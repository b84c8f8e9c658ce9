package safetext

import (
	"testing"
	"unicode"
)

func TestEachClassHoldsTheOneBefore(t *testing.T) {
	for r := range rune(unicode.MaxRune + 1) {
		if IsUnsafe(r) && !IsInvisible(r) || IsInvisible(r) && !IsHidden(r) || IsShaping(r) && IsUnsafe(r) {
			t.Fatalf("%U", r)
		}
	}
}

func TestClasses(t *testing.T) {
	for text, want := range map[string][3]bool{
		"a é日\u0301👩":                        {false, false, false},
		"\u00a0\u2800\u3164\ufe0f\ue000":     {false, false, true},
		"\u00ad\u200b\U000E0041\U000E0100":   {false, true, true},
		"\n\x1b\x7f\u009b\u061c\u202e\u2028": {true, true, true},
	} {
		for _, r := range text {
			if got := [3]bool{IsUnsafe(r), IsInvisible(r), IsHidden(r)}; got != want {
				t.Errorf("%U: unsafe, invisible and hidden are %v, want %v", r, got, want)
			}
		}
	}
}
