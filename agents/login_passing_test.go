package agents

import (
	"strings"
	"testing"
)

func FuzzCommandsOf(f *testing.F) {
	for _, script := range []string{`f() { a "$@" 'b c' # it's` + "\n}", `"open`, `\`, "#", `a\ b;(c)`} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		rest := script
		for _, words := range commandsOf(script) {
			for _, word := range words {
				var found bool
				if _, rest, found = strings.Cut(rest, word); !found || word == "" {
					t.Fatalf("%q is not the next word of %q", word, script)
				}
			}
		}
	})
}
