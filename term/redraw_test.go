package term

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestARedrawKeepsAnotherTerminalAlikeAndPassesNothingElseOn(t *testing.T) {
	pieces := []string{
		"word ", "漢字", "e\u0301", "👩\u200d💻", "\r\n", "\x1b[31;1m", "\x1b[48;2;1;2;3m", "\x1b[m", "\x1b[K", "\x1b[2J", "\x1b[3;7H", "\x1b[2P",
		"\x1b[?1049h", "\x1b[?1049l", "\x1b[?25l", "\x1b[?25h", "\x1b[?1h", "\x1b]52;c;aGk=\a", "\x1b]2;title\a", "\x1b[c", "\x1b]8;;http://a.example\alink\x1b]8;;\a",
	}
	random := rand.New(rand.NewPCG(1, 2))
	inner, outer := New(Options{Cols: 20, Rows: 6}), New(Options{Cols: 20, Rows: 6})
	outer.Write([]byte("\x1b[?7l"))
	var redraw Redraw
	var want, got Snapshot
	for range 2000 {
		inner.Write([]byte(pieces[random.IntN(len(pieces))]))
		inner.Snapshot(&want)
		drawn := redraw.Append(nil, &want, 20, 6)
		if outer.Write(drawn); strings.Contains(string(drawn), "\x1b]") || len(outer.TakeInput()) > 0 {
			t.Fatalf("the other terminal is sent %q", drawn)
		}
		outer.Snapshot(&got)
		for y, row := range want.Rows {
			if !slices.EqualFunc(row.Cells, got.Rows[y].Cells, func(a, b Cell) bool {
				a.Style.Link = ""
				return a == b || a.Width == 0 && b.Width == 0 || a.Rune == ' ' && b.Rune == ' ' && !a.Style.ShowsOnBlank() && !b.Style.ShowsOnBlank()
			}) {
				t.Fatalf("row %d is\n%+v, not\n%+v", y, got.Rows[y].Cells, row.Cells)
			}
		}
		if a, b := want.Cursor, got.Cursor; a.Row != b.Row || a.Col != b.Col || a.Visible != b.Visible || want.Modes.AppCursor != got.Modes.AppCursor {
			t.Fatalf("the cursor is %+v, not %+v", b, a)
		}
		if again := redraw.Append(nil, &want, 20, 6); len(again) > 0 {
			t.Fatalf("with nothing changed it draws %q", again)
		}
	}
}
