package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/go-fonts/dejavu/dejavusans"
	"github.com/go-fonts/dejavu/dejavusansmono"
	"golang.org/x/image/font/sfnt"

	"quay/cmd/quay/e2e/rig"
	"quay/cmd/quay/e2e/rig/model"
)

const everyKindOfMarkdown = "# Title\n\n- one\n  - two\n- [x] done\n- [ ] open\n\n> quote\n\n---\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```go\nx := 1\n```\n\n"

// The tests of ui/fonts hold the fonts to a list. This notices when a CLI draws something that is not on it, and
// that is not safe anyway: in a built-in font, or braille or a box, which Quay draws itself.
func TestWhatRealCLIsDrawIsKnownToTheFonts(t *testing.T) {
	rig.Slow(t)
	listed, err := os.ReadFile("../../../ui/fonts/testdata/agents.txt")
	if err != nil {
		t.Fatal(err)
	}
	known := func(r rune) bool {
		return r <= unicode.MaxASCII || r >= '─' && r <= '▟' || unicode.Is(unicode.Braille, r) || strings.ContainsRune(string(listed), r) ||
			slices.ContainsFunc([][]byte{dejavusans.TTF, dejavusansmono.TTF}, func(data []byte) bool {
				builtIn, _ := sfnt.Parse(data)
				glyph, _ := builtIn.GlyphIndex(nil, r)
				return glyph != 0
			})
	}
	eachKind(t, append([]string{"grok", rig.OpenCode2}, rig.RealKinds...), func(t *testing.T, kind string) {
		q := rig.New(t).Real(kind).Serve()
		answer := model.Say(everyKindOfMarkdown + "It goes on for one, two, three, four, five or six words more.\n\nfinis\n\nThat was all.")
		answer.Pace = 60 * time.Millisecond // long enough for a spinner to go round
		q.Model.On("think it over", answer)
		agent := q.Open(strings.TrimSuffix(kind, "2"), "agent")
		q.Run("send", "agent", "think it over")
		seen := map[rune]bool{}
		q.Wait("the answer", func() bool {
			screen := agent.Screen()
			for _, r := range screen {
				seen[r] = true
			}
			return strings.Contains(screen, "finis")
		})
		for r := range seen {
			if !known(r) {
				t.Errorf("it draws %q, %U; add that to ui/fonts/testdata/agents.txt", r, r)
			}
		}
	})
}
