package markdown

import (
	"slices"
	"strings"
	"testing"

	"quay/panels/git/diff"
)

const sample = "# A &amp; B\n\nOne **two** `*3*`\nfour [five](x.md)\n\n- [x] a\n  1. b\n\n---\n```go\nvar x\n```\n| c | d |\n|---|---|\n| e | f |\n\n> g\n\n<!-- hidden -->\n"

func TestEachBlockIsASectionAtItsOwnLine(t *testing.T) {
	page := Parse([]byte(sample))
	var got []string
	for _, section := range page.sections {
		text := section[0].marker
		for _, cell := range section[0].cells {
			text += plain(cell)
		}
		got = append(got, text)
	}
	want := []string{"A & B", "One two *3* four five", "☑a", "1.b", "", "var x", "cd", "ef", "g", "<!-- hidden -->"}
	if !slices.Equal(got, want) || !slices.Equal(page.Cuts, []int{3, 6, 7, 9, 10, 13, 15, 17, 19}) {
		t.Errorf("the sections are %q, at %v", got, page.Cuts)
	}
	if links := page.Links(1); len(links) != 1 || page.LineOf("a--b") != 1 {
		t.Errorf("the links are %q", links)
	}
}

func FuzzEverySectionHasItsLines(f *testing.F) {
	f.Add(sample)
	f.Add("\n\n- > - ```\n" + strings.Repeat("x\n", 70) + "\n|\n-|\n![![a](b)](c)")
	f.Fuzz(func(t *testing.T, text string) {
		page := Parse([]byte(text))
		if hunks := diff.Unchanged("a", text, page.Cuts...).Hunks; len(page.sections) > 0 && len(hunks) != len(page.sections) {
			t.Errorf("%d sections, cut at %v, have %d hunks", len(page.sections), page.Cuts, len(hunks))
		}
	})
}
