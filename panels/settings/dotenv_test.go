package settings

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"quay/agents"
)

func TestParseEnvKeepsTextAsText(t *testing.T) {
	block := `# a comment, with a "quote
export PLAIN=one two # why

  SPACED = x
EMPTY=
HASH=pa#ss
DOLLAR=pa$SWORD${PLAIN}$(id)
QUOTED="$PLAIN # kept"
SINGLE='a\nb \"c\" $X'
WINDOWS="C:\Program Files\App"
SHARE=\\server\new
SAID="say \"hi\""
ESCAPES="a\nb\\n"
URL=postgres://u:p@h/db?a=b
KEY="-----BEGIN
it's abc
-----END" # pem
LAST=é`
	want := map[string]string{
		"PLAIN": "one two", "SPACED": "x", "EMPTY": "", "HASH": "pa#ss", "DOLLAR": "pa$SWORD${PLAIN}$(id)",
		"QUOTED": "$PLAIN # kept", "SINGLE": `a\nb \"c\" $X`, "WINDOWS": `C:\Program Files\App`, "SHARE": `\\server\new`,
		"SAID": `say "hi"`, "ESCAPES": "a\nb\\n", "URL": "postgres://u:p@h/db?a=b",
		"KEY": "-----BEGIN\nit's abc\n-----END", "LAST": "é",
	}
	for name, saved := range map[string]string{"plain": block, "from a terminal": strings.ReplaceAll(block, "\n", "\r"), "from Windows": "\uFEFF" + strings.ReplaceAll(block, "\n", "\r\n") + "\r\n"} {
		got, err := ParseEnv(saved)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestParseEnvNamesTheLineAndNotTheSecret(t *testing.T) {
	for block, want := range map[string]string{
		"A=1\nsecret\nB=2":             "line 2 is not",
		"A=1\nsecret":                  "line 2 is not",
		"A='1\n2'\nmy secret=3":        "line 3 is not",
		"A=1\n\nB=\"secret\nC=3\n":     "opens on line 3",
		"A=\"secret\nB=\"2\"\n":        "line 1 is not",
		"A=secret\x00":                 "line 1 is not",
		strings.Repeat("A=1\n", 1<<17): "256 KiB",
	} {
		_, err := ParseEnv(block)
		wantError(t, err, want)
		if err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%v quotes the input", err)
		}
	}
}

func FuzzParseEnv(f *testing.F) {
	f.Add("A=1\nexport B='2\n3' # c\nC=\"\\\"$A\"", `pa$s\word"`)
	f.Fuzz(func(t *testing.T, block, value string) {
		if variables, err := ParseEnv(block); err == nil && agents.CheckVariables(variables) != nil {
			t.Fatalf("accepted %q", variables)
		}
		// Whatever stands in single quotes comes out as it went in.
		if got, err := ParseEnv("A='" + value + "'"); err == nil && !strings.ContainsAny(value, "'\r") && got["A"] != value {
			t.Fatalf("got %q, want %q", got["A"], value)
		}
	})
}
