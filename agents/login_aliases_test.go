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

func FuzzFunctions(f *testing.F) {
	f.Add("bash\x00\x00tool\x00tool ()\n{ helper $v; }\x00helper\x00helper ()\n{ tool; }\x00$v\x00v=1")
	f.Fuzz(func(t *testing.T, printed string) {
		for _, function := range parseFunctions(strings.Split(printed, "\x00"), []string{"tool"}, nil) {
			if len(function.Script) > len(printed) {
				t.Errorf("a definition of %q is repeated in %q", printed, function.Script)
			}
		}
	})
}
