package cell

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkSimplePrefix compares SimplePrefix with the standard library's decoder.
func checkSimplePrefix(t *testing.T, text []byte, room int) {
	t.Helper()
	var want SimpleRun
	for want.Bytes < len(text) {
		r, size := utf8.DecodeRune(text[want.Bytes:])
		width, next := 1, want.Bytes+size
		if r >= utf8.RuneSelf {
			if !Classify(r).Simple() {
				break
			}
			width = Classify(r).Width()
		}
		if want.Columns+width > room {
			break
		}
		want = SimpleRun{next, want.Columns + width, want.Wide || width == 2, r}
	}
	if got := SimplePrefix(text, room); got != want {
		t.Fatalf("%q in %d columns: %+v, want %+v", text, room, got, want)
	}
}

func TestSimplePrefixDecodesAsTheStandardLibraryDoes(t *testing.T) {
	for lead := 0x80; lead <= 0xff; lead++ {
		for second := range 256 {
			for _, rest := range []string{"", "A", "\x80", "\xbfA", "\xc0\x80", "\x80\x80", "\x80\x80\x80"} {
				checkSimplePrefix(t, append([]byte{byte(lead), byte(second)}, rest...), 9)
			}
		}
	}
}

func TestSimplePrefixMeasuresMixedText(t *testing.T) {
	common := []string{"a", " ", "some words ", "é", "ж", "日", "─", "🚀"}
	rare := []string{"\u0301", "\x80", "\xe6\x97", "\xed\xa0\x80", "\xf4\x90\x80\x80"}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		var text strings.Builder
		for range rng.IntN(60) {
			if text.WriteString(common[rng.IntN(len(common))]); rng.IntN(60) == 0 {
				text.WriteString(rare[rng.IntN(len(rare))])
			}
		}
		checkSimplePrefix(t, []byte(text.String()), rng.IntN(150))
	}
}

func FuzzSimplePrefix(f *testing.F) {
	f.Add([]byte("build ビルド réussi 🎉 e\u0301"), uint8(40))
	f.Fuzz(func(t *testing.T, text []byte, room uint8) { checkSimplePrefix(t, text, int(room)) })
}

func TestRememberedJoinsAreTheSegmentersOwn(t *testing.T) {
	parts := []rune("aé👩💻🏽\u200d\u0301\ufe0f🇸🇪\u1100\u1161क्")
	rng := rand.New(rand.NewPCG(2, 2))
	var s Segmenter
	for range 20_000 {
		var cluster []byte
		for range 1 + rng.IntN(5) {
			cluster = utf8.AppendRune(cluster, parts[rng.IntN(len(parts))])
		}
		if r := parts[rng.IntN(len(parts))]; s.Continues(cluster, r) != s.segment(cluster, r) {
			t.Fatalf("%+q before %U is remembered wrongly", cluster, r)
		}
	}
}
