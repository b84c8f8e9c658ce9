package termview

import (
	"bytes"
	"fmt"
	"image/color"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"quay/assets"
	"quay/assets/colour"
)

func TestEveryStyleHasALookOfItsOwn(t *testing.T) {
	h := newHarness(t, 10, 2)
	seen := map[string]string{}
	for _, sgr := range []string{"0", "1", "2", "3", "4", "4:2", "4:3", "4:4", "4:5", "4;58;5;1", "7", "8", "9", "53", "31", "41"} {
		h.print("\x1b[H\x1b[0;" + sgr + "mword")
		pixels := string(h.picture().Pix)
		if other, same := seen[pixels]; same {
			t.Errorf("SGR %s looks like %s", sgr, other)
		}
		seen[pixels] = sgr
	}
}

func TestBlocksLeaveNoSeamAtAnyScale(t *testing.T) {
	for _, scale := range []float32{1, 1.5, 2} {
		h := newHarness(t, 10, 3)
		h.scale = scale
		h.resize(10, 3)
		h.print("\x1b[38;2;1;2;3m" + strings.Repeat("█", 30))
		if size := h.picture().Rect.Size(); h.count(color.NRGBA{1, 2, 3, 0xff}) != size.X*size.Y {
			t.Errorf("at scale %v, full blocks do not fill %v", scale, size)
		}
	}
}

func TestTextStaysReadableOnEitherTheme(t *testing.T) {
	for name, sgr := range map[string]string{"dark": "30", "light": "38;2;255;255;255"} {
		h := newHarness(t, 10, 2)
		theme := assets.ThemeNamed(name)
		h.kit.SetTheme(theme)
		h.Terminal.SetPalette(Palette(theme))
		h.print("\x1b[" + sgr + ";1mHHH")
		picture, best := h.picture(), 1.0
		for pixel := range slices.Chunk(picture.Pix, 4) {
			best = max(best, colour.Contrast(color.NRGBA{pixel[0], pixel[1], pixel[2], 0xff}, theme.Terminal.Background))
		}
		if best < 2 {
			t.Errorf("SGR %s on the %s theme has contrast %.2f", sgr, name, best)
		}
	}
}

func TestTextOnAThemeColourHasFullContrast(t *testing.T) {
	h := newHarness(t, 10, 2)
	h.Terminal.SetPalette(Palette(assets.ThemeNamed("light")))
	h.print("\x1b[30;42mPID")
	pen := h.rows.painter.penFor(&h.snapshot.Rows[0].Cells[0], nil)
	if ratio := colour.Contrast(color.NRGBA(pen.text), color.NRGBA(pen.paper)); ratio < fullContrast {
		t.Errorf("black on green has contrast %.2f", ratio)
	}
}

func TestTypingAndScrollingComposeOnlyNewRows(t *testing.T) {
	h := newHarness(t, 20, 10)
	h.print(numberedLines(30))
	for _, text := range []string{"x", "\r\n"} {
		before, composed := slices.Collect(maps.Values(h.rows.strips)), 0
		h.print(text)
		for _, s := range h.rows.strips {
			if !slices.Contains(before, s) {
				composed++
			}
		}
		if composed != 1 {
			t.Errorf("%q composed %d rows", text, composed)
		}
	}
}

func TestThousandsOfGlyphsLeaveTheSamePixelsAsAFreshView(t *testing.T) {
	const probe = "\x1b[0m\x1b[2J\x1b[H一丁 plain \x1b[1;3m七丄 🚀\x1b[0;44m e\u0301 ─┐\r\n\x1b[0m短"
	used, fresh := newHarness(t, 40, 20), newHarness(t, 40, 20)
	for _, h := range []*harness{used, fresh} {
		h.scale = 3 // large glyphs fill the cache sooner
		h.resize(40, 20)
	}
	used.print(probe)
	used.picture()
	random := rand.New(rand.NewPCG(1, 2))
	for page := range 18 {
		var text strings.Builder
		for i := range 400 {
			fmt.Fprintf(&text, "\x1b[0;%d;38;5;%dm%c", []int{0, 1, 3, 4}[random.IntN(4)], random.IntN(256), 0x4e10+page*400+i)
		}
		used.print(text.String())
	}
	used.print(probe)
	fresh.print(probe)
	if !bytes.Equal(used.picture().Pix, fresh.picture().Pix) {
		t.Error("the pixels differ")
	}
	if kept := len(used.rows.strips) + len(used.rows.painter.spare); kept > 2*20 {
		t.Errorf("%d row images are kept for 20 rows", kept)
	}
}

func TestASynchronizedRedrawIsShownWholeAndLeavesTheViewPut(t *testing.T) {
	h := newHarness(t, 20, 6)
	h.print(numberedLines(50))
	before := h.picture().Pix
	h.print("\x1b[?2026h\x1b[H\x1b[2Jhalf")
	if !bytes.Equal(h.picture().Pix, before) {
		t.Error("half a frame was shown")
	}
	h.print(" whole\x1b[?2026l")
	if bytes.Equal(h.picture().Pix, before) {
		t.Error("the finished frame was not shown")
	}

	h.ScrollPages(-4)
	before = h.picture().Pix
	h.print("\x1b[?2026h\x1b[H\x1b[2J" + numberedLines(9) + "\x1b[?2026l")
	if !bytes.Equal(h.picture().Pix, before) {
		t.Error("the view moved while scrolled back")
	}
}
