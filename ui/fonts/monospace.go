package fonts

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-text/typesetting/font"
	ot "github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
)

// MonospaceFamilies lists the installed families that suit a terminal, by name. It blocks.
func MonospaceFamilies() []string {
	suits := map[string]bool{}
	for _, path := range fontFiles() {
		judgeFamilies(path, suits)
	}
	// macOS keeps the families whose names begin with a dot to itself.
	maps.DeleteFunc(suits, func(name string, suits bool) bool { return !suits || name == "" || name[0] == '.' })
	return slices.SortedFunc(maps.Keys(suits), func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
}

// judgeFamilies adds those of a file's families that are not known yet.
func judgeFamilies(path string, suits map[string]bool) {
	defer func() { _ = recover() }() // The parsers trust some of a file's offsets. A damaged font is left out.
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	loaders, _ := ot.NewLoaders(file)
	for _, loader := range loaders {
		described, _ := font.Describe(loader, nil)
		if _, known := suits[described.Family]; !known {
			suits[described.Family] = hasEvenLetters(loader)
		}
	}
}

// hasEvenLetters measures, because a font's own flag says that emoji are monospaced and that many patched fonts are not.
// A table that is missing or damaged reads as an empty one.
func hasEvenLetters(loader *ot.Loader) bool {
	table := func(name string) []byte {
		raw, _ := loader.RawTable(ot.MustNewTag(name))
		return raw
	}
	characters, _, _ := tables.ParseCmap(table("cmap"))
	glyphs, _, err := font.ProcessCmap(characters, tables.FPNone)
	header, _, _ := tables.ParseHhea(table("hhea"))
	metrics, _, _ := tables.ParseHmtx(table("hmtx"), int(header.NumOfLongMetrics), 0)
	if err != nil || len(metrics.Metrics) == 0 {
		return false
	}
	widths := map[int16]bool{}
	for _, r := range "iW0." {
		id, ok := glyphs.Lookup(r)
		if !ok || id == 0 {
			return false
		}
		// Every glyph past the end of the list is as wide as the last.
		widths[metrics.Metrics[min(int(id), len(metrics.Metrics)-1)].AdvanceWidth] = true
	}
	return len(widths) == 1
}
