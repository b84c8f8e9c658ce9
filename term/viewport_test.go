package term

import (
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"quay/term/cell"
)

func TestTheViewportStaysPutWhileOutputArrives(t *testing.T) {
	terminal := New(Options{Cols: 10, Rows: 2, HistoryLines: 20})
	feed(terminal, numberedLines(1, 10))
	terminal.ScrollBy(-5)
	feed(terminal, numberedLines(11, 15)+escaped("^[?2026h^[H^[2Jredrawn^[?2026l"))
	s := snapshotOf(terminal)
	expect(t, "the view", s.text(), "line 5|line 6")
	expect(t, "the scrollbar", s.Scroll, Scroll{Top: 4, Visible: 2, Total: 16})
	expect(t, "the cursor's visibility", s.Cursor.Visible, false)

	terminal.Resize(4, 2)
	expect(t, "the view after a resize", snapshotOf(terminal).text(), "line| 5")
	terminal.Resize(10, 2)
	feed(terminal, "\r\n"+numberedLines(101, 130))
	expect(t, "the view once its lines are gone", snapshotOf(terminal).text(), "line 110|line 111")

	terminal.Text("x")
	expect(t, "being at the bottom after typing", snapshotOf(terminal).Scroll.AtBottom(), true)
	terminal.ScrollTo(0.5)
	expect(t, "the middle", snapshotOf(terminal).Scroll.Top, 10)
	terminal.ScrollBy(1000)
	feed(terminal, numberedLines(131, 131))
	expect(t, "the view that follows again", snapshotOf(terminal).text(), "line 131")
}

func TestTheViewportSurvivesAReprintedHistory(t *testing.T) {
	terminal := fed(10, 2, numberedLines(1, 10))
	terminal.ScrollBy(-5)
	feed(terminal, escaped("^[?2026h^[2J^[H^[3J"+numberedLines(1, 12)+"^[?2026l"))
	expect(t, "the view", snapshotOf(terminal).text(), "line 5|line 6")
	feed(terminal, escaped("^[H^[2J^[3J$"))
	expect(t, "the view after clear", snapshotOf(terminal).text(), "$")
}

func TestTheAlternateScreenHidesTheHistory(t *testing.T) {
	terminal := fed(10, 2, numberedLines(1, 9)+escaped("^[?1049h^[Hvim"))
	terminal.ScrollBy(-3)
	expect(t, "the view", snapshotOf(terminal).text(), "vim")
	expect(t, "the search", terminal.Find("line"), Found{})
}

func TestResize(t *testing.T) {
	for _, c := range []struct {
		name, before    string
		cols, rows      int
		after           string
		screen, history string
	}{
		{"shrinking keeps the cursor's row", fourRows, 8, 2, "x", "3|4x", "1|2"},
		{"growing brings back the history", fourRows + "\r\n5", 8, 6, "x", "1|2|3|4|5x", ""},
		{"a cleared screen stays clear", fourRows + "\r\n5^[H^[2J$ ", 9, 6, "x", "$ x", "1"},
		{"the cursor stays inside its line", "abcdefghijkl^[2D", 4, 4, "X", "abcd|efgh|ijXl", ""},
		{"padding does not become rows", "ab      \r\nc", 4, 4, "", "ab|c", ""},
		{"the alternate screen is cropped", "^[?1049habc日本", 4, 4, "", "abc", ""},
		{"the main screen is rewrapped behind it", "abcdef^[?1049h", 4, 4, "^[?1049lx", "abcd|efx", ""},
		{"new columns get tab stops", "", 20, 4, "\t\tx", "                x", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.rows > 4 && runtime.GOOS == "windows" {
				t.Skip("on Windows a growing terminal leaves its history alone, as ConPTY does")
			}
			terminal := fed(8, 4, escaped(c.before))
			terminal.Resize(c.cols, c.rows)
			feed(terminal, escaped(c.after))
			expect(t, "the screen", joined(terminal.Screen()), c.screen)
			expect(t, "the history", joined(terminal.History()), c.history)
		})
	}
}

func TestRowHashesFollowTheLook(t *testing.T) {
	terminal := fed(8, 8, escaped("ab\r\nab\r\nba\r\n^[1mab^[m\r\n^[41mab^[m\r\nab\u0301\r\n^]8;;x\aab"))
	rows := snapshotOf(terminal).Rows
	distinct := map[uint64]bool{}
	for _, row := range rows {
		distinct[row.Hash] = true
	}
	expect(t, "the hash of an equal row", rows[1].Hash, rows[0].Hash)
	expect(t, "the number of distinct hashes", len(distinct), 7)

	terminal.SelectFrom(Point{}, ByWord)
	expect(t, "a selected row's being unchanged", snapshotOf(terminal).Rows[0].Hash == rows[0].Hash, false)
	feed(terminal, escaped("^]10;#123456\a"))
	expect(t, "a recoloured row's being unchanged", snapshotOf(terminal).Rows[1].Hash == rows[1].Hash, false)
}

func TestAnUnchangedSnapshotAllocatesNothing(t *testing.T) {
	terminal := fed(40, 10, string(generate(4000, coloredLine)))
	s := snapshotOf(terminal)
	expect(t, "the number of allocations", testing.AllocsPerRun(10, func() { terminal.Snapshot(s) }), 0)
}

func TestSynchronizedOutputShowsWholeFrames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		terminal := fed(10, 2, "one")
		s := snapshotOf(terminal)
		feed(terminal, escaped("^[?2026h^[H^[2Jtw^[6n"))
		terminal.Snapshot(s)
		expect(t, "the view in mid-frame", s.text(), "one")
		expect(t, "the reply in mid-frame", string(terminal.TakeInput()), escaped("^[1;3R"))

		feed(terminal, escaped("o^[?2026l^[?2026h^[H^[2Jthr"))
		terminal.Snapshot(s)
		expect(t, "the view when the next frame follows at once", s.text(), "two")

		woken := make(chan time.Time, 1)
		terminal.Watch(func() { woken <- time.Now() })
		began := time.Now()
		expect(t, "the wait for a frame that never ends", (<-woken).Sub(began), frameTimeout)
		terminal.Snapshot(s)
		expect(t, "the view after it", s.text(), "thr")
	})
}

func TestSelection(t *testing.T) {
	const output = "see ./a-b.go (x)  \r\n日本語 end\r\n\r\nlast" // the first line wraps after "a-b."
	for _, c := range []struct {
		name     string
		unit     Unit
		from, to Point
		want     string
	}{
		{"a click", ByCharacter, Point{Col: 1}, Point{Col: 1}, ""},
		{"half a cell", ByCharacter, Point{Col: 1}, Point{Col: 1, RightHalf: true}, "e"},
		{"across a wrap", ByCharacter, Point{Col: 6}, Point{Col: 2, Row: 1}, "a-b.go"},
		{"backwards across lines", ByCharacter, Point{Col: 2, Row: 4}, Point{Col: 3, Row: 1}, "(x)\n日本語 end\n\nla"},
		{"halves of wide cells", ByCharacter, Point{Col: 1, Row: 2}, Point{Col: 3, Row: 2}, "日本"},
		{"beyond the viewport", ByCharacter, Point{Col: 2, Row: 4}, Point{Col: 0, Row: 9}, "st"},
		{"a word", ByWord, Point{Col: 1, Row: 1}, Point{Col: 1, Row: 1}, "./a-b.go"},
		{"a word in brackets", ByWord, Point{Col: 4, Row: 1}, Point{Col: 4, Row: 1}, "x"},
		{"words backwards", ByWord, Point{Col: 7}, Point{Col: 1}, "see ./a-b.go"},
		{"a wrapped line", ByLine, Point{Row: 1}, Point{Row: 1}, "see ./a-b.go (x)"},
		{"a block", ByBlock, Point{Col: 4}, Point{Col: 0, Row: 2}, "see\ngo (\n日本"},
	} {
		terminal := fed(10, 5, output)
		terminal.SelectFrom(c.from, c.unit)
		terminal.SelectTo(c.to)
		expect(t, c.name, terminal.SelectedText(), c.want)
		feed(terminal, strings.Repeat("\r\n", 9))
		expect(t, c.name+", scrolled off", terminal.SelectedText(), c.want)
	}
}

func TestTheSelectionIsMarkedUntilTheUserTypes(t *testing.T) {
	terminal := fed(10, 3, "one\r\ntwo")
	terminal.SelectFrom(Point{Col: 1}, ByCharacter)
	terminal.SelectTo(Point{Col: 2, Row: 1})
	expect(t, "the marked cells", snapshotOf(terminal).marked(cell.Selected), "ne|tw")
	terminal.Text("x")
	expect(t, "the marked cells after typing", snapshotOf(terminal).marked(cell.Selected), "")
}

func TestFind(t *testing.T) {
	terminal := fed(10, 3, escaped("Érror one\r\n"+numberedLines(1, 5)+"long ^[1mér^[mror érror\r\nend"))
	expect(t, "the first search", terminal.Find("érr"), Found{3, 3})
	expect(t, "the longer search", terminal.Find("érror"), Found{3, 3})
	expect(t, "the previous match", terminal.FindNext(-1), Found{2, 3})
	s := snapshotOf(terminal)
	expect(t, "the matches", s.marked(cell.Match), "érror|érror")
	expect(t, "the current match", s.marked(cell.CurrentMatch), "érror")
	expect(t, "the oldest match", terminal.FindNext(-1), Found{1, 3})
	expect(t, "the view of it", snapshotOf(terminal).marked(cell.CurrentMatch), "Érror")
	expect(t, "wrapping backwards", terminal.FindNext(-1), Found{3, 3})
	feed(terminal, " érror\r\n\n\n")
	expect(t, "a match in new output", terminal.FindNext(1), Found{4, 4})
	expect(t, "wrapping forwards", terminal.FindNext(1), Found{1, 4})
	expect(t, "a search with a capital", terminal.Find("Érror"), Found{1, 1})
	expect(t, "a search across a wrap", terminal.Find("ror ér"), Found{1, 1})
	expect(t, "its marks", strings.Trim(snapshotOf(terminal).marked(cell.Match), "|"), "ror| ér")
	expect(t, "a search across a line end", terminal.Find("oneline"), Found{})
	terminal.Find("")
	expect(t, "the marks after the search", snapshotOf(terminal).marked(cell.Match), "")
}

func TestFindInALineThatIsHalfInTheHistory(t *testing.T) {
	terminal := fed(4, 2, "ab abcd ab x")
	expect(t, "the search", terminal.Find("ab"), Found{3, 3})
	expect(t, "the match across the edge", terminal.Find("abcd"), Found{1, 1})
}

func TestJumpingBetweenPrompts(t *testing.T) {
	prompt := func(command string) string { return escaped("^]133;A\a\r^[K$ " + command + "\r\n") }
	terminal := fed(10, 2, prompt("a")+numberedLines(1, 3)+prompt("b")+numberedLines(4, 6))
	for i, step := range []struct {
		direction int
		moved     bool
		view      string
	}{
		{-1, true, "$ b|line 4"}, {-1, true, "$ a|line 1"}, {-1, false, "$ a|line 1"},
		{1, true, "$ b|line 4"}, {1, true, "line 6"}, {1, false, "line 6"},
	} {
		if moved := terminal.JumpToPrompt(step.direction); moved != step.moved || snapshotOf(terminal).text() != step.view {
			t.Fatalf("jump %d: moved %v to %q, want %v", i, moved, snapshotOf(terminal).text(), step)
		}
	}
}

func TestLinks(t *testing.T) {
	// The pointer is on the first X.
	for output, want := range map[string]Link{
		"at https://a.test/X?q=1&r=2#f.":       {URL: "https://a.test/X?q=1&r=2#f"},
		"[doc](https://a.test/X_(b)) and":      {URL: "https://a.test/X_(b)"},
		"│http://localhost:3000/X│":            {URL: "http://localhost:3000/X"},
		"a ^]8;;https://a.test/\aX y^]8;;\a z": {URL: "https://a.test/"},
		"term/X.go:12:5: undefined":            {Path: "term/X.go", Line: 12, Column: 5},
		"  at f (/srv/X.js:3)":                 {Path: "/srv/X.js", Line: 3},
		"src/X.ts(4,7): error":                 {Path: "src/X.ts", Line: 4, Column: 7},
		`File "~/X.py", line 9, in f`:          {Path: "~/X.py", Line: 9},
		`C:\src\X.c:2`:                         {Path: `C:\src\X.c`, Line: 2},
		"Edited X.md.":                         {Path: "X.md"},
		"Xfile:3":                              {Path: "Xfile", Line: 3},
		"just a wordX.":                        {},
		"vX1.2":                                {},
	} {
		const cols = 12
		terminal := fed(cols, 5, escaped(output))
		var pointer Point
		for y, row := range snapshotOf(terminal).Rows {
			for x, c := range row.Cells {
				if c.Rune == 'X' {
					pointer = Point{Col: x, Row: y}
				}
			}
		}
		got, ok := terminal.LinkAt(pointer)
		got.Start, got.End = Point{}, Point{}
		expect(t, "the link in "+output, got, want)
		expect(t, "there being one in "+output, ok, want != Link{})
	}
	link, _ := fed(10, 3, "see http://a.test/ now").LinkAt(Point{Col: 5})
	expect(t, "the cells of a wrapped link", [2]Point{link.Start, link.End}, [2]Point{{Col: 4}, {Col: 8, Row: 1}})
}
