package status

import (
	"strings"
	"testing"
)

func TestAnAnswerThatMayHaveBeenCutSaysSo(t *testing.T) {
	for length, cut := range map[int]bool{150: false, 200: true} {
		text := strings.Repeat("é", length)
		if got := AnswerInReport(text).Text; !strings.HasPrefix(got, text) || (got != text) != cut {
			t.Errorf("%d characters became %q", length, got)
		}
	}
}
