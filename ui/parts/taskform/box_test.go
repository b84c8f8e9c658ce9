package taskform

import (
	"slices"
	"testing"
)

func TestAMentionStartsAWordAndMayBeQuoted(t *testing.T) {
	got := mentions([]rune("é me@x.org @a/b.go @\"c d\" @\"open e\n@"))
	if want := []mention{{11, 18, "a/b.go"}, {19, 25, "c d"}, {26, 34, "open e"}, {35, 36, ""}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzMentionsLieInOrderWithinTheText(f *testing.F) {
	f.Add(`@"" @" @@ @"a"b c`)
	f.Fuzz(func(t *testing.T, text string) {
		runes, end := []rune(text), 0
		for _, m := range mentions(runes) {
			if m.from < end || m.to <= m.from || m.to > len(runes) || runes[m.from] != '@' {
				t.Fatalf("%q has the mention %v", text, m)
			}
			end = m.to
		}
	})
}
