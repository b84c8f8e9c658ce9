package kit

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestATextBlockLeavesNothingOut(t *testing.T) {
	long := "+" + strings.Repeat("請求", 2*longestRow)
	var block TextBlock
	block.Set("--- a\n+++ a\n@@ -1 +1 @@\n--- was a comment\n"+long+"\n", true)
	var signs, rest strings.Builder
	for i, row := range block.rows {
		if !utf8.ValidString(row.text) || len(row.text) > longestRow {
			t.Errorf("row %d is cut inside a character, or too long", i)
		}
		signs.WriteByte(row.sign)
		if i >= 3 {
			rest.WriteString(row.text)
		}
	}
	if rest.String() != long || strings.TrimRight(signs.String(), "+") != "@@-" {
		t.Errorf("the rows have signs %q and hold %d of the long line's %d bytes", signs.String(), rest.Len(), len(long))
	}
}
