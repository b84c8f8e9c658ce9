package cell

import "testing"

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
