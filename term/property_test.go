package term

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"quay/term/cell"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func randomText(rng *rand.Rand) string {
	return pick(rng, "a", "word ", "a longer piece of text", "  ", "日本語", "é", "e\u0301", "👩‍💻", "🇸🇪", "⚠\ufe0f",
		"\x1b[31m", "\x1b[m", "\x1b[1;44m", "\x1b]8;;http://a/\a", "\x1b]8;;\a")
}

func randomToken(rng *rand.Rand) string {
	switch rng.IntN(8) {
	case 0:
		return fmt.Sprintf("\x1b[%d%s", rng.IntN(5), pick(rng, strings.Split("A B C D E F G I J K K L M P S T X Z @ b d g n '} '~", " ")...))
	case 1:
		return fmt.Sprintf("\x1b[%d;%d%c", rng.IntN(8), rng.IntN(14), pick(rng, 'H', 'H', 'H', 'r', 's'))
	case 2:
		return pick(rng, "\r", "\r\n", "\r\n", "\n", "\t", "\b", "\x1bM", "\x1b7", "\x1b8", "\x1b6", "\x1b9", "\x1b[r", "\x1b]133;A\a")
	case 3:
		return pick(rng, "\u0301", "\u200d", "\ufe0f", "🏽", "🇸", "\xe6\x97", "\xff", fmt.Sprintf("\x1b[=%d;1;0;769y", 1+rng.IntN(4)), "\x1b(0", "\x1b(B", "\x1b[?2K", "\x1b[4h", "\x1b[4l",
			fmt.Sprintf("\x1b[?%d%c", pick(rng, 6, 7, 45, 47, 69, 1045, 1049, 2027), pick(rng, 'h', 'l')))
	}
	return randomText(rng)
}

func randomOutput(rng *rand.Rand, tokens int, next func(*rand.Rand) string) string {
	var output strings.Builder
	for range tokens {
		output.WriteString(next(rng))
	}
	return output.String()
}

// state is everything that a user or the program can observe.
type state struct {
	cells   [][]Cell
	rows    []cell.Row
	cursor  cursor
	modes   modes
	replies string
}

func stateOf(t *testing.T, terminal *Terminal) state {
	t.Helper()
	e := terminal.e
	s := state{cursor: e.cursor, modes: e.modes, replies: string(terminal.TakeInput())}
	for row := e.history.First(); row < e.endRow(); row++ {
		cells := make([]Cell, e.cols)
		s.rows, s.cells = append(s.rows, e.readRow(row, cells)), append(s.cells, cells)
		mended := slices.Clone(cells)
		if cell.Mend(mended); !slices.Equal(mended, cells) {
			t.Fatalf("row %d holds half of a wide cell: %v", row, cells)
		}
	}
	return s
}

func (s state) difference(other state) string {
	if len(s.rows) != len(other.rows) {
		return fmt.Sprintf("%d rows against %d", len(s.rows), len(other.rows))
	}
	for y := range s.rows {
		if s.rows[y] != other.rows[y] || !slices.Equal(s.cells[y], other.cells[y]) {
			return fmt.Sprintf("row %d:\n%v %v\n%v %v", y, s.rows[y], s.cells[y], other.rows[y], other.cells[y])
		}
	}
	if s.cursor != other.cursor || s.modes != other.modes || s.replies != other.replies {
		return fmt.Sprintf("%v %v %q against %v %v %q", s.cursor, s.modes, s.replies, other.cursor, other.modes, other.replies)
	}
	return ""
}

// checkCuts compares one write, whose lines go straight to the history, with many writes
// between which the screen is read, so that every cell passes through vt10x.
func checkCuts(t *testing.T, rng *rand.Rand, output []byte) {
	t.Helper()
	options := Options{Cols: 2 + rng.IntN(12), Rows: 1 + rng.IntN(6), HistoryLines: 1 + rng.IntN(40)}
	whole, cut := New(options), New(options)
	for part := range slices.Chunk(output, len(output)/3+1) {
		whole.Write(part)
		for len(part) > 0 {
			n := min(1+rng.IntN(9), len(part))
			cut.Write(part[:n])
			if part = part[n:]; rng.IntN(2) == 0 {
				cut.Screen()
			}
		}
		if cols, rows := 2+rng.IntN(12), 1+rng.IntN(6); rng.IntN(2) == 0 {
			whole.Resize(cols, rows)
			cut.Resize(cols, rows)
		}
	}
	if difference := stateOf(t, whole).difference(stateOf(t, cut)); difference != "" {
		t.Fatalf("cutting %q changed %s", output, difference)
	}
	useEveryView(rng, cut)
	if err := errors.Join(whole.fault, cut.fault); err != nil {
		t.Fatalf("after %q: %v", output, err)
	}
}

// useEveryView checks that nothing the user can do panics, whatever the terminal holds.
func useEveryView(rng *rand.Rand, terminal *Terminal) {
	point := func() Point { return Point{rng.IntN(20) - 3, rng.IntN(12) - 3, rng.IntN(2) == 0} }
	terminal.ScrollTo(rng.Float64())
	terminal.SelectFrom(point(), pick(rng, ByCharacter, ByWord, ByLine, ByBlock))
	terminal.Find(pick(rng, "a", "本", " ", "\u0301"))
	feed(terminal, randomOutput(rng, 8, randomToken))
	terminal.SelectTo(point())
	terminal.SelectedText()
	terminal.FindNext(pick(rng, -1, 1))
	terminal.LinkAt(point())
	terminal.JumpToPrompt(pick(rng, -1, 1))
	snapshotOf(terminal)
}

func TestCutsAndReadsChangeNothing(t *testing.T) {
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 0))
		checkCuts(t, rng, []byte(randomOutput(rng, 120, randomToken)))
	}
}

func TestTheRememberedClusterIsTheCellBeforeTheCursor(t *testing.T) {
	parts := strings.Split("a|#|é|日|⚠|👩|💻|🇸|🏽|\u0301|\u200d|\ufe0f|\u20e3|\u0600|\u1100|\u1161|क|\u094d|\u093f|\u00ad|\u0085|\ufffd", "|")
	compared := 0
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 4))
		terminal := New(Options{Cols: 2 + rng.IntN(8), Rows: 1 + rng.IntN(4)})
		for e := terminal.e; terminal.written < 1000; {
			feed(terminal, randomOutput(rng, 3, randomToken))
			text := randomOutput(rng, 1+rng.IntN(6), func(rng *rand.Rand) string { return pick(rng, parts...) })
			if e.Text([]byte(text)); e.clusterWidth == 0 {
				continue
			}
			compared++
			cluster, width := string(e.cluster), e.clusterWidth
			e.screen.Read(e.y, e.rowCells)
			if e.readCluster(); string(e.cluster) != cluster || e.clusterWidth != width {
				t.Fatalf("seed %d: after %+q it remembers %+q in %d columns, and the screen has %+q in %d", seed, text, cluster, width, e.cluster, e.clusterWidth)
			}
		}
	}
	if compared == 0 {
		t.Error("no cluster was ever remembered")
	}
}

func FuzzTerminal(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed, []byte(randomOutput(rand.New(rand.NewPCG(seed, 1)), 30, randomToken)))
	}
	f.Add(uint64(0), []byte(escaped("^]4;1;?\a^]11;#123\a^P$qm^\\^P+q436f^\\^]7501;state=done:msg=YQ==\a^[38:2::1:2:3m^[>1u^[<u")))
	f.Fuzz(func(t *testing.T, seed uint64, output []byte) {
		if len(output) < 4096 { // more queries than this can fill the queue of replies
			checkCuts(t, rand.New(rand.NewPCG(seed, 0)), output)
		}
	})
}

func randomLines(rng *rand.Rand) string {
	return randomOutput(rng, 1+rng.IntN(25), func(rng *rand.Rand) string {
		return randomOutput(rng, rng.IntN(7), randomText) + "\x1b[m.\r\n"
	})
}

func allRows(terminal *Terminal) string {
	return joined(append(terminal.History(), terminal.Screen()...))
}

func TestResizingGivesWhatPrintingAtThatSizeWould(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 2))
		output := randomLines(rng) + randomOutput(rng, 3, randomText) + "$"
		resized := fed(2+rng.IntN(30), 1+rng.IntN(8), output)
		for range 1 + rng.IntN(4) {
			resized.Resize(2+rng.IntN(30), 1+rng.IntN(8))
		}
		cols, rows := resized.Size()
		direct := fed(cols, rows, output)
		// What is printed next shows that the cursor has stayed with its text.
		feed(resized, "next")
		feed(direct, "next")
		if got, want := allRows(resized), allRows(direct); got != want {
			t.Fatalf("seed %d: resized to %dx%d:\n%q, want\n%q", seed, cols, rows, got, want)
		}
	}
}

func TestTheHistoryShowsWhatTheScreenShowed(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 3))
		terminal := fed(2+rng.IntN(12), 5, randomOutput(rng, 60, randomToken)+escaped("^[?47l^[?69l^[r^[?6l"))
		before := snapshotOf(terminal)
		feed(terminal, escaped("^[5S"))
		terminal.ScrollBy(-5)
		for y, row := range snapshotOf(terminal).Rows {
			// The gap before a wide cell that wrapped is not kept, and takes that cell's background.
			n := len(row.Cells)
			if row.Cells[n-1].Rune == ' ' && terminal.e.wraps(terminal.view.top+y) {
				n--
			}
			same := slices.EqualFunc(row.Cells[:n], before.Rows[y].Cells[:n], func(kept, shown Cell) bool {
				return kept == shown || kept == cell.Blank(0) && shown.Rune == ' ' && !shown.Style.ShowsOnBlank()
			})
			if !same {
				t.Fatalf("seed %d: row %d was\n%v, and is now\n%v", seed, y, before.Rows[y].Cells, row.Cells)
			}
		}
	}
}
