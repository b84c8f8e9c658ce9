package fonts

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"gioui.org/layout"
	"gioui.org/op"
	"gioui.org/unit"
	"gioui.org/widget"
	"github.com/go-fonts/dejavu/dejavuserif"
	"github.com/go-text/typesetting/font"
)

var white = color.NRGBA{0xff, 0xff, 0xff, 0xff}

func load(tb testing.TB, options Options) *Set {
	tb.Helper()
	options.CacheDir = tb.TempDir()
	return Load(options)
}

func frame(width int, scale float32) layout.Context {
	return layout.Context{
		Ops:         new(op.Ops),
		Metric:      unit.Metric{PxPerDp: scale, PxPerSp: scale},
		Constraints: layout.Constraints{Max: image.Pt(width, 1000)},
	}
}

func eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatalf("no %s within a minute", what)
		}
	}
}

func glyphOf(tb testing.TB, g *Grid, c Char) (glyph *Glyph) {
	tb.Helper()
	eventually(tb, "font", func() bool { glyph = g.Glyph(c); return glyph != nil })
	return glyph
}

func TestPlainTextDoesNotScanTheSystemFonts(t *testing.T) {
	s := load(t, Options{})
	if s.Grid(13).Glyph(Char{Rune: 'a'}).Mask == nil || s.Label(frame(500, 1), Style{Size: 13, Color: white}, "Panels · 3…").Size.X == 0 {
		t.Fatal("nothing was drawn")
	}
	if s.fallbacks.queue != nil || s.fallbacks.system.done.Load() {
		t.Error("the system's fonts were indexed for plain text")
	}
}

func TestFamilies(t *testing.T) {
	folder := t.TempDir()
	oddlyNamed, damaged := filepath.Join(folder, "a1.ttf"), filepath.Join(folder, "Inter-Regular.ttf")
	for path, data := range map[string][]byte{oddlyNamed: dejavuserif.TTF, damaged: dejavuserif.TTF[:100]} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, tc := range []struct {
		name, chosen, want, missing string
		files                       []string
	}{
		{"the preferred one when installed", "", "Inter", "", fontFiles()},
		{"the built-in one with no fonts", "", "DejaVu Sans", "", nil},
		{"the built-in one when the preferred is damaged", "", "DejaVu Sans", "", []string{damaged}},
		{"a named one in a file of another name", "dejavu serif", "dejavu serif", "", []string{oddlyNamed}},
		{"the usual one when the named is missing", "No Such Font", "Inter", "No Such Font", fontFiles()},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := findFamilies(Options{UI: tc.chosen}, tc.files).ui
			if got.name != tc.want || got.missing != tc.missing {
				t.Errorf("got %q, missing %q; want %q, missing %q", got.name, got.missing, tc.want, tc.missing)
			}
			if !got.open(variant{weight: Regular}).has('a') {
				t.Error("its face has no letters")
			}
		})
	}
	if err := load(t, Options{Mono: "No Such Font"}).Err(); err == nil || !strings.Contains(err.Error(), "No Such Font") {
		t.Errorf("Err() = %v, want it to name the font", err)
	}
}

func TestBoldAndItalicDifferEvenInAFamilyWithout(t *testing.T) {
	for _, family := range []string{"JetBrains Mono", "DejaVu Math TeX Gyre"} {
		g := load(t, Options{Mono: family}).Grid(20)
		seen := map[string]bool{}
		for _, c := range []Char{{}, {Bold: true}, {Italic: true}, {Bold: true, Italic: true}} {
			c.Rune = 'l'
			seen[string(g.Glyph(c).Mask.Pix)] = true
		}
		if len(seen) != 4 {
			t.Errorf("%s has %d looks for four styles", family, len(seen))
		}
	}
}

func TestLetterTopsLieOnPixelEdgesAtEveryScale(t *testing.T) {
	s := load(t, Options{})
	for _, pixels := range []int{13, 20, 26} {
		for _, r := range "zT" {
			mask := s.Grid(pixels).Glyph(Char{Rune: r}).Mask
			for y := mask.Rect.Min.Y; ; y++ {
				if a := mask.AlphaAt((mask.Rect.Min.X+mask.Rect.Max.X)/2, y).A; a > 0xe0 {
					break
				} else if a > 0x10 {
					t.Fatalf("%c at %d pixels starts with a blurred row (%#x)", r, pixels, a)
				}
			}
		}
	}
}

func TestFallbacks(t *testing.T) {
	g := load(t, Options{}).Grid(16)
	missing := glyphOf(t, g, Char{Rune: 0x10fffd, Wide: true}).Mask
	for _, tc := range []struct {
		text         string
		wide, colour bool
	}{
		{"語", true, false}, {"한", true, false}, {"✻", false, false}, {"e\u0301", false, false}, {"❤", false, false},
		{"🚀", true, true}, {"👍🏽", true, true}, {"❤\ufe0f", true, true}, {"👩‍💻", true, true}, {"🇯🇵", true, true},
	} {
		c := Char{Rune: []rune(tc.text)[0], Wide: tc.wide}
		if len([]rune(tc.text)) > 1 {
			c.Cluster = tc.text
		}
		glyph := glyphOf(t, g, c)
		if (glyph.Picture != nil) != tc.colour || glyph.Bounds().Empty() || !tc.colour && bytes.Equal(glyph.Mask.Pix, missing.Pix) {
			t.Errorf("%s: colour is %v, bounds %v; want a glyph of its own with colour %v", tc.text, glyph.Picture != nil, glyph.Bounds(), tc.colour)
		}
		room := image.Rectangle{Max: g.Cell}
		if tc.wide {
			room.Max.X *= 2
		}
		if !glyph.Bounds().In(room.Inset(-2)) {
			t.Errorf("%s: %v is outside its cells %v", tc.text, glyph.Bounds(), room)
		}
	}
	thumb, toned := glyphOf(t, g, Char{Rune: '👍', Wide: true}), glyphOf(t, g, Char{Rune: '👍', Cluster: "👍🏽", Wide: true})
	if bytes.Equal(thumb.Picture.Pix, toned.Picture.Pix) {
		t.Error("a skin tone changes nothing")
	}
}

func TestOneFrameIsAskedForWhenTheFallbacksArrive(t *testing.T) {
	arrived := make(chan struct{}, 10)
	g := load(t, Options{Invalidate: func() { arrived <- struct{}{} }}).Grid(16)
	char := Char{Rune: '語', Wide: true}
	if g.Glyph(char) != nil {
		t.Fatal("the font was read on the caller's goroutine")
	}
	if <-arrived; g.Glyph(char) == nil {
		t.Error("a frame was asked for before the glyph could be drawn")
	}
}

func TestLargeFontsStayOutOfTheHeap(t *testing.T) {
	checked := 0
	for _, path := range fontFiles() {
		if name := filepath.Base(path); name != "NotoSansCJK-Regular.ttc" && name != "NotoColorEmoji.ttf" {
			continue
		}
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		f, err := openFace(font.FontID{File: path}, Regular)
		if err != nil {
			t.Fatal(err)
		}
		runtime.GC()
		runtime.ReadMemStats(&after)
		info, _ := os.Stat(path)
		kept := int64(after.HeapAlloc) - int64(before.HeapAlloc)
		t.Logf("%s: %d of %d bytes kept", path, kept, info.Size())
		if f.mapped == nil || kept > info.Size()/2 {
			t.Errorf("%s keeps %d bytes of its %d on the heap", path, kept, info.Size())
		}
		checked++
	}
	if checked < 2 {
		t.Fatal("the Noto CJK and colour emoji fonts are not installed; run make setup")
	}
}

func TestMappedTrueTypeOutlinesMatchParsedOnes(t *testing.T) {
	parsed, err := parseFace(dejavuserif.TTF, 0, Regular)
	if err != nil {
		t.Fatal(err)
	}
	mapped, err := mapTrueType(dejavuserif.TTF, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range "Ag&é" {
		id, _ := parsed.NominalGlyph(r)
		wantLow, wantHigh := outlineBounds(parsed.outline(id))
		if low, high := outlineBounds(mapped.outline(id)); low != wantLow || high != wantHigh {
			t.Errorf("%c spans %v to %v, want %v to %v", r, low, high, wantLow, wantHigh)
		}
	}
}

func TestLabels(t *testing.T) {
	s := load(t, Options{})
	plain, wrapped := Style{Size: 10, Color: white}, Style{Size: 10, Color: white, Wrap: true}
	twoLines := wrapped
	twoLines.MaxLines = 2
	long := strings.Repeat("some words ", 10)
	for _, tc := range []struct {
		name, text      string
		style           Style
		fewest, longest int // lines
	}{
		{"empty text has the height of a line", "", plain, 1, 1},
		{"long text is cut", long, plain, 1, 1},
		{"controls do not break a line", "a\nb\r\x1b[2J\u2028c", plain, 1, 1},
		{"long text wraps", long, wrapped, 5, 10},
		{"a long word wraps", strings.Repeat("m", 40), wrapped, 3, 5},
		{"blank lines count, however they end", "a\r\n\r\nb", wrapped, 3, 3},
		{"lines are limited", long + "\nmore", twoLines, 2, 2},
		{"huge text is limited", strings.Repeat("word\n", 1e6), wrapped, maxLabelLines, maxLabelLines},
	} {
		t.Run(tc.name, func(t *testing.T) {
			size := s.Measure(frame(100, 1), tc.style, tc.text).Size
			if lines := size.Y / 13; size.X > 100 || lines < tc.fewest || lines > tc.longest {
				t.Errorf("size is %v: want at most 100 wide and %d to %d lines", size, tc.fewest, tc.longest)
			}
		})
	}
}

func TestFallbackTextStaysWithinItsWidth(t *testing.T) {
	s := load(t, Options{})
	for _, style := range []Style{{Size: 13, Color: white}, {Size: 13, Color: white, Wrap: true}} {
		for width := 100; width < 114; width++ {
			var l *label
			eventually(t, "fonts", func() bool {
				l = s.label(frame(width, 1), style, "レビュー担当の🚀🚀🚀🚀とても長い名前")
				return !l.pending
			})
			for _, line := range l.lines {
				if right := line.at.X + line.image.Size().X; right > width+1 {
					t.Errorf("with Wrap %v, a line reaches %d of %d pixels", style.Wrap, right, width)
				}
			}
		}
	}
}

func TestALabelThatFitsIsNotCutOrDrawnAgain(t *testing.T) {
	s, style := load(t, Options{}), Style{Size: 13, Color: white}
	roomy := s.label(frame(1000, 1.5), style, "builder")
	if s.label(frame(roomy.dims.Size.X, 1.5), style, "builder") != roomy {
		t.Error("the label was rendered again for a width that it fits")
	}
	gtx := frame(1000, 1.5)
	if n := testing.AllocsPerRun(10, func() { gtx.Ops.Reset(); s.Label(gtx, style, "builder") }); n != 0 {
		t.Errorf("a cached label allocates %v times", n)
	}
}

func TestCachesAreBounded(t *testing.T) {
	s := load(t, Options{})
	s.labels.limit = 64 << 10
	for i := range 300 {
		s.Label(frame(1000, 1), Style{Size: 13, Color: white}, fmt.Sprint("title ", i))
	}
	if s.labels.used > s.labels.limit || s.labels.entries.Len() >= 300 {
		t.Errorf("%d labels in %d bytes are kept", s.labels.entries.Len(), s.labels.used)
	}
}

func TestAnEditorMeasuresFallbackText(t *testing.T) {
	s := load(t, Options{})
	editor := widget.Editor{SingleLine: true}
	editor.SetText("日本語")
	eventually(t, "width of three ideographs", func() bool {
		return s.Editor(frame(500, 1), &editor, Style{Size: 20, Color: white}, white).Size.X == 60
	})
}
