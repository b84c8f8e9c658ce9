package keys

import (
	"strings"
	"testing"

	"gioui.org/io/key"
)

func TestParseAndWrite(t *testing.T) {
	for text, want := range map[string]string{
		"ctrl+shift+t":     "Ctrl+Shift+T",
		"Shift + Ctrl + t": "Ctrl+Shift+T",
		"Ctrl++":           "Ctrl+Plus",
		"alt+pageup":       "Alt+PageUp",
		"f5":               "F5",
		"cmd+,":            "Cmd+,",
		"none":             "",
	} {
		if chord, err := Parse(text); err != nil || chord.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, chord, err, want)
		}
	}
}

func TestBadChordsNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"Ctrl+":      "does not end in a key",
		"Ctrl+Homer": "does not end in a key",
		"Hyper+K":    `"Hyper" in "Hyper+K" is not a modifier`,
		"Shift+K":    "types text",
		"+":          "types text",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) failed with %v; want %q", text, err, want)
		}
	}
}

func FuzzWrittenChordsReadBack(f *testing.F) {
	for _, seed := range []string{"Ctrl+Shift+T", "Ctrl++", "++", "alt+f4", "Cmd+é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if chord, err := Parse(text); err == nil {
			if again, err := Parse(chord.String()); err != nil || again != chord {
				t.Errorf("%q was written as %q, which reads as %q, %v", text, chord, again, err)
			}
		}
	})
}

var defaults = map[string]string{
	"new": "Ctrl+Shift+T", "first": "Alt+1", "previous": "Ctrl+Shift+Tab", "bigger": "Ctrl+Plus",
	"settings": "Ctrl+Shift+,", "rename": "", "other": "Ctrl+T",
}

func TestCmdStandsForCtrlShiftAndAltOnMacOS(t *testing.T) {
	table, _ := NewTable(defaults, nil, "darwin")
	for command, want := range map[string]string{"new": "Cmd+T", "first": "Cmd+1", "previous": "Ctrl+Shift+Tab", "bigger": "Cmd+Plus", "other": "Ctrl+T"} {
		if got := table.Chord(command).String(); got != want {
			t.Errorf("%s is on %s, want %s", command, got, want)
		}
	}
}

func TestShiftedSignsMatchHoweverTheSystemNamesThem(t *testing.T) {
	table, _ := NewTable(defaults, nil, "linux")
	const ctrlShift = key.ModCtrl | key.ModShift
	for chord, want := range map[Chord]string{
		{"<", ctrlShift}: "settings", {",", ctrlShift}: "settings", {",", key.ModCtrl}: "",
		{"+", ctrlShift}: "bigger", {"=", key.ModCtrl}: "bigger", {"T", key.ModCtrl}: "other",
	} {
		if got := table.Command(chord); got != want {
			t.Errorf("%s runs %q, want %q", chord, got, want)
		}
	}
}

func TestTheUsersBindingTakesAChordFromItsDefault(t *testing.T) {
	table, err := NewTable(defaults, map[string]string{"rename": "Ctrl+Shift+T", "first": "none"}, "linux")
	if err != nil {
		t.Fatal(err)
	}
	if got := table.Command(Chord{"T", key.ModCtrl | key.ModShift}); got != "rename" {
		t.Errorf("Ctrl+Shift+T runs %q", got)
	}
	if table.Chord("new") != (Chord{}) || table.Command(Chord{"1", key.ModAlt}) != "" {
		t.Errorf("a default survived: new is on %q, Alt+1 runs %q", table.Chord("new"), table.Command(Chord{"1", key.ModAlt}))
	}
}

func TestBadBindingsAreNamedAndKeepTheirDefaults(t *testing.T) {
	table, err := NewTable(defaults, map[string]string{"new": "Ctrl+Nope", "nothing": "F2", "first": "F3", "rename": "F3"}, "linux")
	for _, want := range []string{"key for new", "key for nothing", "F3 is also given to first"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v does not say %q", err, want)
		}
	}
	if got := table.Chord("new").String(); got != "Ctrl+Shift+T" {
		t.Errorf("new is on %q", got)
	}
}

func TestNoKeyBecomesTheMacsHide(t *testing.T) {
	if got := (Chord{"H", key.ModCtrl | key.ModShift}).onMac(nil).String(); got != "Ctrl+Shift+H" {
		t.Errorf("it is %s", got)
	}
}
