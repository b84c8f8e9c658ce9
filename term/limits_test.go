package term

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"quay/term/cell"
	"quay/term/history"
	"quay/term/token"
)

func numberedLines(from, to int) string {
	var lines strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&lines, "line %d\r\n", n)
	}
	return lines.String()
}

func TestHistoryKeepsExactlyItsLimit(t *testing.T) {
	terminal := fed(20, 3, numberedLines(1, 30_002))
	rows := terminal.History()
	expect(t, "the number of rows", len(rows), DefaultHistoryLines)
	for i, row := range rows {
		if want := fmt.Sprint("line ", 20_001+i); row != want {
			t.Fatalf("row %d is %q, want %q", i, row, want)
		}
	}
	terminal.SetHistoryLines(2)
	expect(t, "the shortened history", joined(terminal.History()), "line 29999|line 30000")
	terminal.SetHistoryLines(-1)
	feed(terminal, strings.Repeat("x", 200))
	expect(t, "the number of rows with no history", len(terminal.History()), 0)
}

func TestAVeryLongLineIsCopiedWholeAtAnyWidth(t *testing.T) {
	long := strings.Repeat("0123456日本 ", 8*history.PieceBytes/14) + "end"
	terminal := fed(80, 24, "first\r\n"+long+"\r\nlast")
	for _, cols := range []int{80, 33, 1000, 80} {
		terminal.Resize(cols, 24)
		terminal.SelectAll()
		if terminal.SelectedText() != "first\n"+long+"\nlast" {
			t.Fatalf("at %d columns the copy differs", cols)
		}
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestEndlessOutputTakesBoundedMemory(t *testing.T) {
	const budget = 1 << 20
	for name, next := range map[string]func(i int) string{
		"one line":             func(int) string { return "0123456789" },
		"distinct styles":      func(i int) string { return fmt.Sprintf("\x1b[38;2;%d;%d;%dmx", i>>16, i>>8&255, i&255) },
		"distinct clusters":    func(i int) string { return fmt.Sprintf("%c%c%c", 0x4e00+i%1000, 0x300+i/1000%100, 0x300+i/100_000) },
		"distinct links":       func(i int) string { return fmt.Sprintf("\x1b]8;;http://a/%d\ax", i) },
		"changing backgrounds": func(i int) string { return fmt.Sprintf("\x1b[%dG\x1b[4%dm\x1b[K", 5+i%2*5, i%2) },
		"an unended string":    func(i int) string { return map[bool]string{true: "\x1b]0;"}[i == 0] + "0123456789" },
		"parameters":           func(i int) string { return map[bool]string{true: "\x1b["}[i == 0] + "1234;5678:" },
		"keyboard flags":       func(int) string { return "\x1b[>1u\x1b[22t" },
		"unread replies":       func(int) string { return "\x1b[c          " },
	} {
		t.Run(name, func(t *testing.T) {
			total, shown := 2*budget, strings.HasPrefix(name, "distinct")
			if shown {
				total = budget / 2 // they are slow, and each one kept would cost many times its bytes
			}
			before := liveHeap()
			terminal := New(Options{HistoryLines: 100})
			feed(terminal, "a")
			for i, size := 0, 0; size < total; {
				var batch []byte
				for ; len(batch) < 4096; i++ {
					batch = append(batch, next(i)...)
				}
				terminal.Write(batch)
				if size += len(batch); shown {
					terminal.Screen()
				}
			}
			if grown := liveHeap() - before; grown > budget {
				t.Errorf("the terminal holds %d bytes", grown)
			}
			feed(terminal, "\x1bcalive")
			expect(t, "the screen", joined(terminal.Screen()), "alive")
		})
	}
}

func TestStylesOnScreenSurviveTheSweeps(t *testing.T) {
	terminal := fed(8, 2, escaped("^[38;2;1;2;3m👩‍💻\r\n"))
	for i := range 2000 {
		feed(terminal, fmt.Sprintf("\r\x1b[48;2;0;%d;%dm%c\u0301", i>>8, i&255, 0x4e00+i))
		terminal.Screen()
	}
	expect(t, "the first cell", snapshotOf(terminal).Rows[0].Cells[0],
		Cell{Rune: '👩', Width: 2, Cluster: "👩‍💻", Style: cell.Style{FG: cell.RGB(1, 2, 3)}})
}

func TestHugeCountsAreCutToTheScreen(t *testing.T) {
	for _, final := range strings.Split("@ A B C D E F G H I L M P S T X Z a b d e '} '~", " ") {
		terminal := fed(8, 4, "a\x1b[99999999999999999999"+final)
		if rows := len(terminal.History()); rows > 4 {
			t.Errorf("CSI %s put %d rows in the history", final, rows)
		}
	}
}

func TestATokenThatRewritesTheScreenLetsTheLockGo(t *testing.T) {
	for _, output := range []string{"^[4ha^[999b", "^[?69h^[2;5s^[S", "^[ @", "^6", "^[?2J"} {
		terminal := fed(8, 4, "")
		rest := terminal.parser.Feed(terminal.e, []byte(escaped(output)+"next"))
		expect(t, "what is left after "+output, string(rest), "next")

		whole := escaped(output + "^[?69l^[4l^[2J^[Hnext")
		snapshot := snapshotOf(fed(8, 4, whole))
		expect(t, "the screen after "+output, snapshot.text(), "next")
		expect(t, "the bytes counted for "+output, snapshot.Output, uint64(len(whole)))
	}
}

func TestOverlongThingsAreDropped(t *testing.T) {
	terminal, events := recording()
	feed(terminal, "\x1b]52;c;"+strings.Repeat("QUFB", token.MaxStringBytes/4)+"\a")
	feed(terminal, "\x1b]8;;http://"+strings.Repeat("a", cell.MaxLinkBytes)+"\ae"+strings.Repeat("\u0301", 100))
	expect(t, "the number of events", len(*events), 0)
	expect(t, "the cell", terminal.cursorRow()[0], Cell{Rune: 'e', Width: 1, Cluster: "e" + strings.Repeat("\u0301", 31)})
}

func TestSizesAreKeptWithinLimits(t *testing.T) {
	terminal := fed(100, 30, "")
	terminal.Resize(0, 0) // a hidden pane
	cols, rows := terminal.Size()
	expect(t, "the size", dimensions{cols, rows}, dimensions{100, 30})
	terminal.Resize(1<<30, 2)
	expect(t, "the width", snapshotOf(terminal).Cols, MaxCols)
}

func TestFindCrossesThePiecesOfAVeryLongLine(t *testing.T) {
	const count = 5000
	terminal := fed(79, 5, strings.Repeat("Walrus-日本-0123456", count)+"\r\n"+numberedLines(1, 9))
	for _, query := range []string{"walrus-日本-0123456", "Walrus-日本-0123456"} {
		expect(t, "the matches of "+query, terminal.Find(query).Count, count)
	}
	second := terminal.e.history.LineAt(0).Rows
	terminal.update(func() { terminal.scrollToRow(second) })
	snapshot := snapshotOf(terminal)
	expect(t, "what is highlighted from the start of a piece", snapshot.marked(cell.Match), snapshot.text())
}
