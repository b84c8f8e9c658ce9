package opencode

import (
	"strings"
	"testing"
)

func TestTheShareOfContextIsOnlyThatUnderTheInputBox(t *testing.T) {
	for screen, want := range map[string]int{
		"  ┃\n  ╹▀▀▀\n  ~/demo    15 (3%)  ctrl+p commands\n\n":           3,
		"  ╹▀▀▀\n  esc interrupt   112.4K (56%) · $1.20  ctrl+p commands": 56,
		"  ╹▀▀▀\n  ~/demo    15  ctrl+p commands":                         0,
		"  passed 12 (80%)\n  ┃ 3 (5%)\n  ~/demo":                         0,
		"  ~/sale (50%)": 0,
		"":               0,
	} {
		if got := contextShare(strings.Split(screen, "\n")); got != want {
			t.Errorf("%q gives %d, want %d", screen, got, want)
		}
	}
}
