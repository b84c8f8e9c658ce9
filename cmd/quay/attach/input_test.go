package attach

import (
	"fmt"
	"strings"
	"testing"
)

// decoded writes out what input means when it arrives in reads of that size.
func decoded(input string, size int) string {
	var d decoder
	var meaning strings.Builder
	for input != "" {
		n := min(size, len(input))
		if n < len(input) && input[n-1] == 0x1b && !d.pasting {
			n = len(input) // An Esc that ends a read is a key.
		}
		for _, a := range d.take([]byte(input[:n])) {
			switch {
			case a.leave:
				meaning.WriteString("«leave»")
			case a.Mouse != nil:
				fmt.Fprintf(&meaning, "«%v»", *a.Mouse)
			case a.Paste != "":
				fmt.Fprintf(&meaning, "«paste %s»", a.Paste)
			}
			meaning.Write(a.Keys)
		}
		input = input[n:]
	}
	return meaning.String()
}

const sample = "ab\x1b[A\x1b[<0;3;4M\x1b[<0;3;4m\x1b[<81;1;1M\x1b[200~x\x1dy\r\x1b[201~\x1b[3~\x1dz\x1b"

func TestInputIsCutIntoKeysPastesAndTheMouse(t *testing.T) {
	const want = "ab\x1b[A«{0 1 0 2 3 0 0}»«{1 1 0 2 3 0 0}»«{0 5 4 0 0 0 0}»«paste x\x1dy\r»\x1b[3~«leave»z\x1b"
	if got := decoded(sample, len(sample)); got != want {
		t.Errorf("it means %q, not %q", got, want)
	}
}

func FuzzWhereReadsEndChangesNothing(f *testing.F) {
	for size := range uint8(12) {
		f.Add(sample, size)
	}
	f.Fuzz(func(t *testing.T, input string, size uint8) {
		if whole, cut := decoded(input, len(input)), decoded(input, int(size)+1); whole != cut {
			t.Errorf("whole it means %q, and cut %q", whole, cut)
		}
	})
}
