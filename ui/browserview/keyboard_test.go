package browserview

import (
	"testing"

	"gioui.org/io/key"

	"quay/panels/browser"
)

func TestKeysReachThePageAsOnEachSystem(t *testing.T) {
	for _, c := range []struct {
		name, goos string
		key        key.Name
		held       key.Modifiers
		want       browser.Key // zero if the key types instead
	}{
		{"a letter types", "linux", "A", key.ModShift, browser.Key{}},
		{"space types", "linux", key.NameSpace, 0, browser.Key{}},
		{"AltGr types", "windows", "Q", key.ModCtrl | key.ModAlt, browser.Key{}},
		{"Option types", "darwin", "E", key.ModAlt, browser.Key{}},
		{"a shortcut", "linux", "K", key.ModCtrl, browser.Key{Name: "k", Modifiers: browser.Ctrl}},
		{"a named key", "linux", key.NameTab, key.ModShift, browser.Key{Name: "Tab", Modifiers: browser.Shift}},
		{"a function key", "linux", key.NameF2, 0, browser.Key{Name: "F2"}},
		{"a Mac's copy", "darwin", "C", key.ModCommand, browser.Key{Name: "c", Modifiers: browser.Meta, Command: "copy"}},
		{"a Mac's word selection", "darwin", key.NameLeftArrow, key.ModAlt | key.ModShift,
			browser.Key{Name: "ArrowLeft", Modifiers: browser.Alt | browser.Shift, Command: "moveWordLeftAndModifySelection"}},
	} {
		got, sent := translateKey(key.Event{Name: c.key, Modifiers: c.held}, c.goos)
		if sent != (c.want != browser.Key{}) || sent && got != c.want {
			t.Errorf("%s: got %+v, sent %v", c.name, got, sent)
		}
	}
}
