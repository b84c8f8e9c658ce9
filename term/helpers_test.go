package term

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"quay/term/cell"
)

// fed returns a terminal of this size that has taken output.
func fed(cols, rows int, output string) *Terminal {
	terminal := New(Options{Cols: cols, Rows: rows})
	feed(terminal, output)
	return terminal
}

func feed(terminal *Terminal, output string) {
	terminal.Write([]byte(output))
	if terminal.fault != nil {
		panic(terminal.fault)
	}
}

// joined writes rows as "a|b", without the empty ones at the end.
func joined(rows []string) string { return strings.TrimRight(strings.Join(rows, "|"), "|") }

func snapshotOf(terminal *Terminal) *Snapshot {
	s := new(Snapshot)
	terminal.Snapshot(s)
	return s
}

func (s *Snapshot) text() string {
	var rows []string
	for _, row := range s.Rows {
		rows = append(rows, cell.Text(row.Cells))
	}
	return joined(rows)
}

// marked returns the cells that have a mark, row by row.
func (s *Snapshot) marked(marks cell.Marks) string {
	var rows []string
	for _, row := range s.Rows {
		rows = append(rows, cell.Text(slices.DeleteFunc(slices.Clone(row.Cells), func(c Cell) bool { return c.Marks&marks == 0 })))
	}
	return joined(rows)
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %.4000s, want %.4000s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
