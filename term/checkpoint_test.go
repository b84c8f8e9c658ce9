package term

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"quay/term/cell"
)

func restored(terminal *Terminal) *Terminal {
	data, cols, rows, _ := terminal.Checkpoint()
	fresh := New(Options{Cols: cols, Rows: rows})
	fresh.Restore(data)
	return fresh
}

func anyToken(rng *rand.Rand) string {
	if rng.IntN(6) > 0 {
		return randomToken(rng)
	}
	return escaped(pick(rng, "^[>1u", "^[<u", "^[?u", "^[?1002;1006h", "^[?2004h", "^[?7;2004s", "^[?7;2004r", "^[5 q", "^[>4;2m", "^H", "\x0e", "\x0f", "^)0",
		"^[1\"q", "^[0\"q", "^[4:3;58:2::1:2:3m", "^P$qm^\\", "^]2;a\a", "^]2;b\a", "^[22t", "^[23t", "^]4;3;#123\a", "^]11;#456\a",
		"^]7;file://h/a%20b%25\a", "^]7501;state=working\a", "^_swallowed^\\", "^[20h", "^[20l"))
}

// visible forgets what cannot be seen: the style of a blank, and so where a row's text ends.
func (s state) visible() state {
	for y, cells := range s.cells {
		s.rows[y].Used, s.rows[y].Fill = 0, 0
		for x, c := range cells {
			if c.Rune == ' ' && c.Cluster == "" && !c.Style.ShowsOnBlank() {
				cells[x] = cell.Blank(0)
			}
		}
	}
	return s
}

func TestACheckpointAtAnyCutLosesNothing(t *testing.T) {
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 4))
		output := randomOutput(rng, 100, anyToken)
		cut := rng.IntN(len(output))
		original := fed(2+rng.IntN(12), 1+rng.IntN(6), output[:cut])
		original.TakeInput()
		copied := restored(original)
		if _, _, _, written := original.Checkpoint(); written != uint64(cut) {
			t.Fatalf("%d bytes were written, not %d", cut, written)
		}
		feed(original, output[cut:])
		feed(copied, output[cut:])
		if difference := stateOf(t, original).visible().difference(stateOf(t, copied).visible()); difference != "" {
			t.Fatalf("seed %d: a checkpoint between %q and %q changed %s", seed, output[:cut], output[cut:], difference)
		}
		a, b := original.e, copied.e
		if a.title != b.title || a.directory != b.directory || a.status != b.status || a.colors != b.colors ||
			a.publicModes() != b.publicModes() || !slices.Equal(a.tabs, b.tabs) {
			t.Fatalf("seed %d: a checkpoint after %q changed a setting", seed, output[:cut])
		}
	}
}

func TestACheckpointKeepsTheNewestHistory(t *testing.T) {
	terminal := New(Options{Cols: 20, Rows: 2, HistoryLines: 20_000})
	feed(terminal, numberedLines(1, 15_001))
	data, _, _, _ := terminal.Checkpoint()
	fresh := New(Options{Cols: 20, Rows: 2, HistoryLines: 20_000})
	fresh.Restore(data)
	expect(t, "the oldest line", fresh.History()[0], "line 5001")
	_, _, _, written := fresh.Checkpoint()
	expect(t, "the bytes written to the copy", written, 0)

	terminal = fed(100, 2, strings.Repeat("\x1b[1;3;4;38;2;200;200;200mx\x1b[my", 200_000))
	if data, _, _, _ := terminal.Checkpoint(); len(data) > checkpointBytes+8192 || len(data) < checkpointBytes/2 {
		t.Errorf("the checkpoint of a huge history has %d bytes", len(data))
	}
}

func TestRetiringLeavesTheTextAndNothingElse(t *testing.T) {
	terminal := restored(fed(8, 3, escaped("a\r\nb\r\nc^]7501;state=done\a^]7501;state=idle:id=1\a^]2;t\a^[?1049;1003h^[31mtui^]0;cut")))
	status, _ := terminal.LastStatus()
	expect(t, "the restored status", status.State, StateDone)
	terminal.Retire()
	feed(terminal, "new")
	expect(t, "the rows", allRows(terminal), "a|b|c|new")
	expect(t, "the style", terminal.cursorRow()[0].Style, cell.Style{})
	expect(t, "the modes", terminal.Modes(), New(Options{}).Modes())
	expect(t, "the title", terminal.Title(), "")
	_, ok := terminal.LastStatus()
	expect(t, "having a status", ok, false)
}
