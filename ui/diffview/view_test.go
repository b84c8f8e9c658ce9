package diffview

import (
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"gioui.org/io/key"
	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
	"github.com/alecthomas/chroma/v3/lexers"

	"quay/assets"
	"quay/panels/git"
	"quay/panels/git/diff"
	"quay/panels/git/gittest"
	"quay/ui/fonts"
	"quay/ui/kit"
)

const patch = `diff --git a/a.go b/a.go
@@ -1,3 +1,4 @@
 /* func
-*/ var old
+still a comment
+*/ var new
 end
@@ -40 +41 @@ func far()
-x
+y
diff --git a/b.png b/b.png
Binary files a/b.png and b/b.png differ
diff --git a/c.txt b/c.txt
@@ -1 +0,0 @@
-gone
`

type harness struct {
	*View
	kit *kit.Kit
	gtx layout.Context
}

func newHarness(t testing.TB, document *Document) *harness {
	h := &harness{View: &View{Invalidate: func() {}, OnComments: func([]diff.Comment) {}}}
	h.kit = kit.New(assets.ThemeNamed(""), fonts.Load(fonts.Options{CacheDir: t.TempDir(), Invalidate: func() {}}))
	h.gtx = layout.Context{Ops: new(op.Ops), Constraints: layout.Exact(image.Pt(1200, 800)), Metric: unit.Metric{PxPerDp: 1, PxPerSp: 1}}
	h.Show(document)
	h.frame()
	return h
}

func (h *harness) frame() {
	h.gtx.Ops.Reset()
	h.Layout(h.gtx, h.kit, 13)
}

func (h *harness) key(name key.Name, modifiers key.Modifiers) {
	h.press(h.gtx, key.Event{Name: name, Modifiers: modifiers})
	h.frame()
}

func (h *harness) place() string { return h.rows().quote(h.cursor, h.cursor).Place() }

func parse(t *testing.T, text string) *Document {
	files, err := diff.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return NewDocument(files)
}

func TestKeysMoveByHunkAndFileAndThePlaceOutlastsAnEdit(t *testing.T) {
	h := newHarness(t, parse(t, patch))
	h.SetSplit(true)
	for _, step := range [][2]string{{"N", "a.go:2"}, {"N", "a.go:41"}, {"N", "b.png"}, {"]", "c.txt"}, {"[", "b.png"}, {"P", "a.go:41"}, {"K", "a.go:4"}} {
		if h.key(key.Name(step[0]), 0); h.place() != step[1] {
			t.Fatalf("%s went to %s, want %s", step[0], h.place(), step[1])
		}
	}
	h.SetSplit(false)
	if h.Show(parse(t, strings.Replace(patch, "+1,4 @@\n", "+1,5 @@\n+above\n", 1))); h.place() != "a.go:5" || h.Selection() != "end\n" {
		t.Errorf("the cursor is at %s, on %q", h.place(), h.Selection())
	}
}

func TestTheCursorStaysOnALineThatIsThenRewritten(t *testing.T) {
	h := newHarness(t, parse(t, "diff --git a/a b/a\n@@ -1,2 +1,2 @@\n first\n-x\n+y\n"))
	h.key("J", 0)
	if h.Show(parse(t, "diff --git a/a b/a\n@@ -1,2 +1,2 @@\n-first\n-x\n+1st\n+y\n")); h.Selection() != "first\n" {
		t.Errorf("the cursor is on %q", h.Selection())
	}
}

func TestNoSequenceOfKeysAndReloadsLosesAComment(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	documents := []*Document{parse(t, patch), parse(t, strings.ReplaceAll(patch, "a.go", "z.go")), parse(t, "")}
	names := []key.Name{"J", "K", "N", "P", "[", "]", key.NameHome, key.NameEnd, key.NamePageUp, key.NamePageDown}
	h := newHarness(t, documents[0])
	h.key("N", 0)
	h.key("C", 0)
	h.field.SetText("Why?")
	h.KeepDraft()
	for range 500 {
		switch n := random.IntN(12); {
		case n == 10:
			h.SetSplit(!h.Split())
		case n == 11 || h.rows().len() == 0:
			h.Show(documents[random.IntN(len(documents))])
		default:
			h.key(names[n], key.ModShift*key.Modifiers(random.IntN(2)))
		}
		if h.frame(); h.rows().len() > 0 && (len(h.under) != 1 || h.cards[0].adrift != (h.document != documents[0])) {
			t.Fatalf("the comment is under %v; adrift: %v", h.under, h.cards[0].adrift)
		}
	}
}

func TestEachSideIsLexedAsItsOwnText(t *testing.T) {
	p := parse(t, patch).syntax.passageOf(row{}, 0)
	p.lex(lexers.Match(p.path))
	for _, want := range []struct {
		line, offset int
		class        class
	}{{0, 3, comment}, {1, 3, keyword}, {2, 0, comment}, {3, 3, keyword}} {
		var setter typesetter
		if setter.set(p.lines[want.line].Text, 80, (*p.tokens.Load())[want.line], nil); setter.cells[want.offset].class != want.class {
			t.Errorf("%+v: got class %d", want, setter.cells[want.offset].class)
		}
	}
}

func TestNothingInALineIsHidden(t *testing.T) {
	for text, want := range map[string]string{
		"a\u202eb\u200b":   "a<U+202E>b<U+200B>",
		"\x1b[2J\xff":      `<U+001B>[2J\xFF`,
		"a\U000e0041":      "a<U+E0041>",
		"e\u0301👩\u200d💻語": "e\u0301👩\u200d💻語",
	} {
		var setter typesetter
		var got strings.Builder
		setter.set(text, 5, nil, nil)
		for _, c := range setter.cells {
			if got.WriteString(c.Cluster); c.Cluster == "" {
				got.WriteRune(c.Rune)
			}
			if c.column+c.width > 5 {
				t.Errorf("%q runs past the edge", text)
			}
		}
		if got.String() != want {
			t.Errorf("%q shows as %q", text, got.String())
		}
	}
}

// BenchmarkScroll times the frame after Page Down, in which every row is new, in a long diff and a short one.
func BenchmarkScroll(b *testing.B) {
	for _, lines := range []int{500, 50_000} {
		changes, err := git.ReadChanges(b.Context(), gittest.LargeChange(b, 1, lines), "")
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint("lines=", lines), func(b *testing.B) {
			h := newHarness(b, NewDocument(changes.Files))
			for b.Loop() {
				if h.cursor == h.rows().len()-1 {
					h.key(key.NameHome, 0)
				} else {
					h.key(key.NamePageDown, 0)
				}
			}
		})
	}
}

func TestProseWrapsAtWords(t *testing.T) {
	setter, rows := typesetter{words: true}, make([]string, 5)
	setter.set("one two three exactly 8 unbreakable", 9, nil, nil)
	for _, c := range setter.cells {
		rows[c.row] += string(c.Rune)
	}
	if got := strings.Join(rows, "|"); got != "one two |three |exactly 8|unbreakab|le" {
		t.Errorf("the rows are %q", got)
	}
}
