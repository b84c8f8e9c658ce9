package fonts

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/fontscan"

	"quay/ui/fonts/drawn"
)

// recommendedFonts start the names of the files of the font packages that `make run` installs.
var recommendedFonts = []string{"Inter-", "JetBrainsMono-", "NotoSansCJK-", "NotoSerifCJK-", "NotoColorEmoji"}

// Whatever else this machine has installed must not make up for a glyph that a user's would lack.
func TestTheRecommendedFontsHaveWhatAgentsDraw(t *testing.T) {
	list, err := os.ReadFile("testdata/agents.txt")
	if err != nil {
		t.Fatal(err)
	}
	installed, err := fontscan.SystemFonts(quiet, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	builtIn := []*face{builtInFace(variant{mono: true, weight: Regular}), builtInFace(variant{weight: Regular})}
	has := func(r rune) bool {
		if mask := drawn.Mask(r, image.Pt(8, 17), 1); mask != nil {
			return slices.Max(mask.Pix) > 0 || r == '\u2800'
		}
		return slices.ContainsFunc(builtIn, func(f *face) bool { return f.has(r) }) || slices.ContainsFunc(installed, func(f fontscan.Footprint) bool {
			name := filepath.Base(f.Location.File)
			return f.Runes.Contains(r) && slices.ContainsFunc(recommendedFonts, func(stem string) bool { return strings.HasPrefix(name, stem) })
		})
	}
	for line := range strings.Lines(string(list)) {
		if cli, characters, _ := strings.Cut(strings.TrimSpace(line), " "); cli != "#" {
			for _, r := range characters {
				if !has(r) {
					t.Errorf("%s draws %U, which would show as an empty box", cli, r)
				}
			}
		}
	}
}
