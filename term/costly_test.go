package term

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"quay/term/cell"
)

func longLink(n int) string { return fmt.Sprintf("http://a/%d/%s", n, strings.Repeat("p", 4000)) }

func openLink(n int) string { return "\x1b]8;;" + longLink(n) + "\a" }

func nthColour(n int) string { return fmt.Sprintf("\x1b[38;2;%d;%d;%dm", n>>16, n>>8&255, n&255) }

func eachOf(count int, next func(i int) string) string {
	var output strings.Builder
	for i := range count {
		output.WriteString(next(i))
	}
	return output.String()
}

func TestLinksTakeMemoryByTheRowAndNotByTheCell(t *testing.T) {
	const cols, rows, budget = 400, 20, 6 << 20 // A link for each cell would be 32 MB.
	at := func(i int) string { return fmt.Sprintf("\x1b[%d;%dH", i/cols+1, cols-i%cols) }
	for name, next := range map[string]func(i int) string{
		"one link in many colours": func(i int) string { return nthColour(i) + "x" },
		"the same, backwards":      func(i int) string { return at(i) + nthColour(i) + "x" },
		"a link for each cell":     func(i int) string { return openLink(i) + "x" },
		"those, backwards":         func(i int) string { return at(i) + openLink(i) + "x" },
		"those, inserted":          func(i int) string { return "\x1b[4h" + at(i/cols*cols+cols-1) + openLink(i) + "x" },
		"on and off":               func(i int) string { return "\x1b8" + at(i) + []string{"", "\x1b]8;;\a"}[i%2] + "x" },
	} {
		t.Run(name, func(t *testing.T) {
			before := liveHeap()
			terminal := fed(cols, rows, openLink(0)+"\x1b7")
			for i := range cols * rows {
				feed(terminal, next(i))
			}
			unread := liveHeap() - before
			snapshot := snapshotOf(terminal)
			if read := liveHeap() - before; max(unread, read) > budget {
				t.Errorf("the terminal holds %d bytes, and %d once it is read", unread, read)
			}
			expect(t, "the number of characters", strings.Count(snapshot.text(), "x"), cols*rows)
			runtime.KeepAlive(terminal)
		})
	}
}

func TestOneLinkInManyColoursStaysALinkEverywhere(t *testing.T) {
	terminal := fed(500, 2, openLink(0)+eachOf(1000, func(i int) string { return nthColour(i+1) + "x" }))
	terminal.Resize(1000, 2)
	for x, c := range snapshotOf(restored(terminal)).Rows[0].Cells {
		expect(t, "the style", c.Style, cell.Style{FG: cell.RGB(0, uint8((x+1)>>8), uint8(x+1)), Link: longLink(0)})
		if t.Failed() {
			return
		}
	}
}

func TestACheckpointKeepsToItsSizeAndGivesUpTextLast(t *testing.T) {
	const promised = 4_000_000
	for name, c := range map[string]struct {
		cols, rows int
		next       func(i int) string
	}{
		"links":    {20, 100, func(i int) string { return openLink(i) + "x" }},
		"colours":  {500, 120, func(i int) string { return nthColour(i) + "\x1b[1;3;4;48;2;200;200;200;58;2;100;100;100mx" }},
		"clusters": {200, 50, func(int) string { return "x" + strings.Repeat("\u0301", 30) }},
	} {
		t.Run(name, func(t *testing.T) {
			screen := eachOf(c.cols*c.rows, c.next)
			terminal := fed(c.cols, c.rows, screen+screen+"\x1b[?1049h\x1b[H"+screen)
			if data, _, _, _ := terminal.Checkpoint(); len(data) > promised {
				t.Errorf("the checkpoint has %d bytes", len(data))
			}
			copied := restored(terminal)
			for range 2 {
				expect(t, "the number of characters", strings.Count(joined(copied.Screen()), "x"), c.cols*c.rows)
				feed(copied, "\x1b[?1049l")
			}
			if copied.HistoryRows() == 0 {
				t.Error("no history was kept")
			}
		})
	}
}

// BenchmarkLargestScreen feeds 3 KB of each token that moves much of a full screen, and reads the screen once.
func BenchmarkLargestScreen(b *testing.B) {
	for _, c := range []struct{ name, setUp, token string }{
		{"shift-columns", "", "^[ @^[ A"},
		{"insert-columns", "^[1;9H", "^['}^['~"},
		{"coloured-shifts", "^[41m", "^[ @^[ A"},
		{"back-index", "^[H", "^6"},
		{"side-margins", "^[?69h^[2;999s^[9;9H", "^[S^[T"},
		{"narrow-margins", "^[?69h^[2;3s^[500;2H", "x"},
		{"selective-erase", "", "^[?2J"},
		{"repeat-inserted", "^[4h", "x^[65535b"},
		{"repeat-unwrapped", "^[?7l", "\u00e9^[65535b"},
	} {
		b.Run(c.name, func(b *testing.B) {
			token := escaped(c.token)
			for b.Loop() {
				b.StopTimer()
				terminal := fed(MaxCols, MaxRows, escaped("^#8"+c.setUp))
				b.StartTimer()
				feed(terminal, strings.Repeat(token, 3000/len(token)))
				terminal.Screen()
			}
		})
	}
}
