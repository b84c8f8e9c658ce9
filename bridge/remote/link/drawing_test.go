package link

import (
	"regexp"
	"strings"
	"sync"
	"testing"
)

func drawn(pieces ...string) string {
	var out strings.Builder
	filter := drawingOnly{to: &out, turn: new(sync.Mutex)}
	for _, piece := range pieces {
		filter.Write([]byte(piece))
	}
	return out.String()
}

const screenful = "\x1b[?1049h\x1b[?1002;1006h\x1b[>1u\x1b[2 q\x1b[3;4H\x1b[38:2::1:2:3mé世\x1b[m\x1b[K\x1b7\x1b(B\a\t\r\n\xff\x00"

var drawings = map[string]string{
	screenful:                      screenful,
	"a\x1b]52;c;cm0gLXJm\ab":       "ab",
	"a\x1b]52;c;?\x1b\\b":          "ab",
	"a\x1bP$qm\x1b\\b":             "ab",
	"a\x1b_Gt=f;L2V0Yw==\x1b\\b":   "ab",
	"a\x1b[21t\x1b[6n\x1b[c\x05b":  "ab",
	"a\x1b[5i\x1b[?u\x1b[>q\x1bZb": "ab",
	"a\x1b[?5522h\x1b[?2004$pb":    "ab",
	"a\u009d52;c;?\u009cb":         "a¿52;c;?¿b",
	"a\xc2\x1b[6n\x9db":            "a¿b",
	"a\x1b\n]52;c;?b":              "a\n]52;c;?b",
	"a\x1b]0;never ends\nb":        "ab",
}

func TestOnlyWhatDrawsPasses(t *testing.T) {
	for said, want := range drawings {
		if got := drawn(said); got != want {
			t.Errorf("%q gave %q, not %q", said, got, want)
		}
	}
	if got := drawn("a\x1b[" + strings.Repeat("1;", maxSequence) + "mb"); got != "ab" {
		t.Errorf("a long sequence gave %q", got)
	}
}

func TestAControlCannotBeSplitBetweenOutputAndErrors(t *testing.T) {
	for _, half := range []string{"\xc2", "\xc2\xc2", "\x1b"} {
		if terminal := drawn(half) + drawn("\x9d52;c;?\a"); reachesFurther.MatchString(terminal) || strings.Contains(terminal, "\x1b") {
			t.Errorf("after %q the terminal got %q", half, terminal)
		}
	}
}

var reachesFurther = regexp.MustCompile(`\x1b(?:[\]P_^XZ\x00-\x1f]|$|\[[0-?]*[ -/]*[cintpxy])|[\x05\x{80}-\x{9f}]`)

func FuzzDrawing(f *testing.F) {
	for said := range drawings {
		f.Add(said, uint(len(said)/2))
	}
	f.Fuzz(func(t *testing.T, said string, cut uint) {
		cut %= uint(len(said) + 1)
		whole := drawn(said)
		if pieces := drawn(said[:cut], said[cut:]); pieces != whole || drawn(whole) != whole || reachesFurther.MatchString(whole) {
			t.Errorf("%q gave %q whole, and %q in pieces", said, whole, pieces)
		}
	})
}
