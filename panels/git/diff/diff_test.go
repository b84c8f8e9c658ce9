package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const sample = `diff --git a/x b/y.txt b/x b/y.txt
index 1..2 100644
--- a/x b/y.txt	
+++ b/x b/y.txt	
@@ -4,3 +4,4 @@ func total() {
 same
--- a/looks like a header
+diff --git a/z b/z
+crlf` + "\r" + `
 last
\ No newline at end of file
diff --git "a/caf\303\251\n" "b/caf\303\251\n"
new file mode 100755
index 0..1
Binary files /dev/null and "b/caf\303\251\n" differ
diff --git a/old b/a longer name
similarity index 100%
rename from old
rename to a longer name
`

func TestParse(t *testing.T) {
	want := []File{
		{Path: "x b/y.txt", OldPath: "x b/y.txt", OldMode: "100644", Mode: "100644", Objects: "1..2", Added: 2, Removed: 1, Endings: 1<<LF | 1<<CRLF | 1<<NoEnding, LastNumber: 7},
		{Path: "café\n", OldPath: "café\n", Change: Added, Mode: ModeExecutable, Objects: "0..1", Binary: true},
		{Path: "a longer name", OldPath: "old", Change: Renamed},
	}
	got, err := Parse(sample)
	if difference := cmp.Diff(want, got, cmpopts.IgnoreFields(File{}, "Hunks")); err != nil || difference != "" {
		t.Errorf("%v\n%s", err, difference)
	}
	lines, pairs := unfold(&got[0].Hunks[0])
	if got[0].Hunks[0].Heading != "func total() {" || !slices.Equal(lines, []Line{
		{"same", 4, 4, LF}, {"-- a/looks like a header", 5, 0, LF}, {"diff --git a/z b/z", 0, 5, LF}, {"crlf", 0, 6, CRLF}, {"last", 6, 7, NoEnding},
	}) {
		t.Errorf("lines = %v", lines)
	}
	if !slices.Equal(pairs, []Pair{{0, 0}, {1, 2}, {NoLine, 3}, {4, 4}}) {
		t.Errorf("pairs = %v", pairs)
	}
	short, _, _ := strings.Cut(sample, "+crlf")
	if _, err := Parse(short); err == nil {
		t.Error("a hunk that stops short was accepted")
	}
}

func unfold(h *Hunk) (lines []Line, pairs []Pair) {
	for i := range h.Len() {
		lines = append(lines, h.Line(i))
	}
	for n := range h.Pairs() {
		pairs = append(pairs, h.Pair(n))
	}
	return lines, pairs
}

func TestEveryLineAndPairOfALongHunkIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var body strings.Builder
	var lines []Line
	var pairs []Pair
	old, now := 5, 9
	add := func(sign string, count int) {
		for range count {
			line := Line{Text: strings.Repeat("x", []int{0, 1, 40, markBytes}[random.IntN(100)/33])}
			if sign != "+" {
				line.Old, old = old, old+1
			}
			if sign != "-" {
				line.New, now = now, now+1
			}
			lines = append(lines, line)
			body.WriteString(sign + line.Text + "\n")
		}
	}
	for range 200 {
		lengths := []int{0, 0, 1, 1, 2, 5, markLines, 300}
		first, removed, added := len(lines), lengths[random.IntN(len(lengths))], lengths[random.IntN(len(lengths))]
		add("-", removed)
		add("+", added)
		for n := range max(removed, added) {
			pair := Pair{first + n, first + removed + n}
			if n >= removed {
				pair.Old = NoLine
			} else if n >= added {
				pair.New = NoLine
			}
			pairs = append(pairs, pair)
		}
		pairs = append(pairs, Pair{len(lines), len(lines)})
		add(" ", 1)
	}
	file := parseHunks(t, fmt.Sprintf("@@ -5,%d +9,%d @@\n%s", old-5, now-9, &body))
	hunk := &file.Hunks[0]
	if gotLines, gotPairs := unfold(hunk); !slices.Equal(gotLines, lines) || !slices.Equal(gotPairs, pairs) {
		t.Fatal("the lines or the pairs differ")
	}
	for i, line := range lines {
		if pair, n := hunk.PairOf(i); pair != pairs[n] || pair.Old != i && pair.New != i {
			t.Fatalf("line %d is in pair %d, %v", i, n, pair)
		}
		found := NoLine
		for at := range file.Side(line.IsRemoved(), line.Number(line.IsRemoved())) {
			found = at.Line
			break
		}
		if found != i {
			t.Fatalf("the number of line %d leads to %d", i, found)
		}
	}
}

func parseHunks(t *testing.T, hunks string) File {
	files, err := Parse("diff --git a/a b/a\n" + hunks)
	if err != nil {
		t.Fatal(err)
	}
	return files[0]
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, patch string) {
		files, _ := Parse(patch)
		for _, file := range files {
			for _, hunk := range file.Hunks {
				seen := map[int]bool{}
				lines, pairs := unfold(&hunk)
				for _, pair := range pairs {
					seen[pair.Old], seen[pair.New] = true, true
				}
				if delete(seen, NoLine); len(seen) != len(lines) {
					t.Fatalf("the pairs show %d of %d lines", len(seen), len(lines))
				}
			}
		}
	})
}

func bracketed(text string, spans []Span) string {
	for _, span := range slices.Backward(spans) {
		text = text[:span.Start] + "«" + text[span.Start:span.End] + "»" + text[span.End:]
	}
	return text
}

func TestChangedWords(t *testing.T) {
	plain := strings.NewReplacer("«", "", "»", "").Replace
	for name, want := range map[string][2]string{
		"a whole identifier":       {"total := «sum»(lines)", "total := «sumRounded»(lines)"},
		"an insertion":             {"f(a)", "f(a«, b»)"},
		"a phrase is one mark":     {"keep the «old red» car parked", "keep the «new blue» car parked"},
		"only the indentation":     {"«\t»return", "«    »return"},
		"one character of a word":  {"合計を«丸»める", "合計を«求»める"},
		"an accent stays attached": {"le «cafe\u0301» noir", "le «cafe\u0300» noir"},
		"unrelated lines get none": {"return total, nil", "for _, line := range lines {"},
	} {
		before, after := plain(want[0]), plain(want[1])
		removed, added := ChangedWords(before, after)
		if got := [2]string{bracketed(before, removed), bracketed(after, added)}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestWhatIsNotMarkedIsCommonToBothLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "bb", " ", "(", "é", "語", "\xff", "\t", "_1"}
	unmarked := func(text string, spans []Span) string {
		for _, span := range slices.Backward(spans) {
			text = text[:span.Start] + text[span.End:]
		}
		return strings.Join(strings.Fields(text), "")
	}
	marked := 0
	for range 2000 {
		var before, after string
		for range 20 {
			piece := pieces[random.IntN(len(pieces))]
			if before += piece; random.IntN(8) == 0 {
				piece = pieces[random.IntN(len(pieces))]
			}
			after += piece
		}
		if removed, added := ChangedWords(before, after); len(removed)+len(added) > 0 {
			if marked++; unmarked(before, removed) != unmarked(after, added) {
				t.Fatalf("%q and %q differ outside their marks", bracketed(before, removed), bracketed(after, added))
			}
		}
	}
	if marked < 1000 {
		t.Errorf("only %d pairs were marked", marked)
	}
}

func TestACommentFollowsItsLineAndQuotesIt(t *testing.T) {
	removed, added := Line{Text: "old()", Old: 9}, Line{Text: "new()", New: 10}
	comment := Comment{Path: "a\u202e.go", Lines: []QuotedLine{removed.Quote(), added.Quote()}, Text: "Why?"}
	moved := parseHunks(t, "@@ -0,0 +1 @@\n+new()\n@@ -10 +14 @@\n-new()\n+new()\n")
	if hunk, line, found := comment.Anchor(moved); !found || hunk != 1 || line != 1 {
		t.Errorf("anchored at %d, %d, %v", hunk, line, found)
	}
	if _, _, found := comment.Anchor(parseHunks(t, "@@ -9 +8,0 @@\n-old()\n")); found {
		t.Error("anchored to a line that reads otherwise")
	}
	got := Review("/w", []Comment{comment, {Path: "b.go", Lines: []QuotedLine{removed.Quote()}, Text: "Keep."}, {Path: "c.png", Text: "Too big."}})
	want := `Review comments on the changes in /w. Address each one.

1. "a\u202e.go":10
> - old()
> + new()
Why?

2. b.go:9 (removed, numbered as before the change)
> - old()
Keep.

3. c.png
Too big.`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}
