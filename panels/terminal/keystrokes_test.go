package terminal

import (
	"slices"
	"strings"
	"testing"

	"quay/agents/bus"
)

func TestRawInputAsKeystrokes(t *testing.T) {
	text := func(s string) bus.Keystroke { return bus.Keystroke{Effect: bus.Insert, Text: s} }
	key := func(effect bus.Effect) bus.Keystroke { return bus.Keystroke{Effect: effect} }
	for raw, want := range map[string][]bus.Keystroke{
		"héllo\r":                  {text("héllo"), key(bus.Submit)},
		"a\x7f\x15\x03\x17":        {text("a"), key(bus.Backspace), key(bus.EraseLine), key(bus.Cancel), key(bus.Edit)},
		"\x1b[200~a\rb\x1b[201~\r": {text("a\nb"), key(bus.Submit)},
		"\x1b[A\x1b[D\x1b[3~\x1b":  {key(bus.Recall), key(bus.Move), key(bus.Edit), key(bus.Escape)},
		"\n\x1b\r\x1b[13;2u":       {text("\n"), text("\n"), text("\n")},
	} {
		if got := rawKeystrokes(raw); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", raw, got, want)
		}
	}
}

func FuzzRawKeystrokes(f *testing.F) {
	f.Add("a\x1b[200~\r\x1b[201~\x1bO\xff\r")
	f.Fuzz(func(t *testing.T, raw string) {
		submits := slices.ContainsFunc(rawKeystrokes(raw), func(k bus.Keystroke) bool { return k.Effect == bus.Submit })
		if submits && !strings.Contains(raw, "\r") || strings.Join(rawToken.FindAllString(raw, -1), "") != raw {
			t.Fatalf("%q submits without Enter, or is not read whole", raw)
		}
	})
}
