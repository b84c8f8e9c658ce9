package agents

import (
	"strings"
	"testing"
)

func FuzzAliases(f *testing.F) {
	f.Add(`A=~/b "$HOME/c d" 'e'\''f'`)
	f.Fuzz(func(t *testing.T, text string) {
		shellWords(text, strings.ToLower)
		if strings.Contains(text, "\n") {
			return
		}
		if got := parseAliases("alias a='" + strings.ReplaceAll(text, "'", `'\''`) + "'\n")["a"]; got != text {
			t.Errorf("%q was read as %q", text, got)
		}
	})
}
