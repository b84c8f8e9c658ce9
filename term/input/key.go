package input

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// EncodeKey returns the bytes for a key, or none if the program is not to hear of it.
func EncodeKey(e KeyEvent, m Modes) []byte {
	switch {
	case e.Release && m.Kitty&KittyEventTypes == 0, e.IsText() && !e.Release:
		return nil
	case m.Kitty != 0:
		return kittyKey(e, m)
	}
	if key, ok := functionKey(e.Key); ok {
		return key.legacy(e.Mods, m)
	}
	if e.Key == KeypadEnter {
		if m.AppKeypad && e.Mods == 0 {
			return []byte("\x1bOM")
		}
		e.Key = Enter
	}
	plain, exact := legacyKey(e, m)
	if modifiesOtherKey(e, m.ModifyOtherKeys, exact) {
		return fmt.Appendf(nil, "\x1b[27;%d;%d~", e.Mods+1, shifted(e))
	}
	if e.Mods&Super != 0 {
		return nil
	}
	if e.Mods&Alt != 0 {
		return append([]byte{'\x1b'}, plain...)
	}
	return plain
}

// function is a key that is sent as CSI number ; modifiers final.
type function struct {
	number int
	final  byte
}

func functionKey(key Key) (function, bool) {
	switch {
	case Up <= key && key <= End:
		return function{1, "ABCDHF"[key-Up]}, true
	case Insert <= key && key <= PageDown:
		return function{[]int{2, 3, 5, 6}[key-Insert], '~'}, true
	case F1 <= key && key <= F4:
		return function{1, "PQRS"[key-F1]}, true
	case F5 <= key && key <= F12:
		return function{[]int{15, 17, 18, 19, 20, 21, 23, 24}[key-F5], '~'}, true
	}
	return function{}, false
}

func (f function) legacy(mods Mods, m Modes) []byte {
	if mods == 0 && f.final != '~' && (m.AppCursor || f.final >= 'P') {
		return []byte{'\x1b', 'O', f.final}
	}
	return f.sequence(mods, "")
}

func (f function) sequence(mods Mods, eventType string) []byte {
	switch {
	case mods != 0 || eventType != "":
		return fmt.Appendf(nil, "\x1b[%d;%d%s%c", f.number, mods+1, eventType, f.final)
	case f.number == 1:
		return []byte{'\x1b', '[', f.final}
	}
	return fmt.Appendf(nil, "\x1b[%d%c", f.number, f.final)
}

// code returns the code point that stands for a key other than a function key.
func code(key Key) rune {
	if Enter <= key && key <= Escape {
		return rune("\r\t\x7f\x1b"[key-Enter])
	}
	return rune(key)
}

func shifted(e KeyEvent) rune {
	if e.Mods&Shift != 0 {
		return unicode.ToUpper(code(e.Key))
	}
	return code(e.Key)
}

// legacyKey returns what a VT220 sends for a key, leaving Alt aside, and whether that
// is the well-known meaning of those modifiers rather than a loss of them.
func legacyKey(e KeyEvent, m Modes) (text []byte, exact bool) {
	mods := e.Mods &^ Alt
	switch {
	case e.Key == Enter && m.NewLine:
		return []byte("\r\n"), mods == 0
	case e.Key == Tab && mods&Shift != 0:
		return []byte("\x1b[Z"), mods == Shift
	case e.Key == Backspace && m.BackspaceIsBS != (mods&Ctrl != 0):
		return []byte{'\b'}, true
	case e.Key >= Enter:
		return []byte{byte(code(e.Key))}, mods == 0 || e.Key == Backspace
	case mods&Ctrl != 0:
		if c, ok := controlCharacter(rune(e.Key)); ok {
			return []byte{c}, mods&Super == 0
		}
	}
	return utf8.AppendRune(nil, shifted(e)), mods&^Shift == 0
}

func controlCharacter(r rune) (byte, bool) {
	if '@' <= r && r <= '~' {
		return byte(r) & 0x1f, true
	}
	if i := strings.IndexRune(" 2345678/-?", r); i >= 0 {
		return "\x00\x00\x1b\x1c\x1d\x1e\x1f\x7f\x1f\x1f\x7f"[i], true
	}
	return 0, false
}

// modifiesOtherKey applies xterm's modifyOtherKeys: level 1 covers the combinations
// that have no well-known bytes, level 2 all but Shift+Tab.
func modifiesOtherKey(e KeyEvent, level uint8, exact bool) bool {
	switch {
	case level == 0 || e.Mods == 0 || e.Key == Tab && e.Mods == Shift:
		return false
	case level == 1:
		return !exact
	}
	return true
}

// kittyKey follows the kitty keyboard protocol, for the flags in KittyHonoured.
func kittyKey(e KeyEvent, m Modes) []byte {
	eventType := ""
	if e.Release {
		eventType = ":3"
	} else if e.Repeat && m.Kitty&KittyEventTypes != 0 {
		eventType = ":2"
	}
	// These keep their bytes and have no release, so that "reset" can be typed after a crash.
	if Enter <= e.Key && e.Key <= Backspace && e.Mods == 0 {
		if e.Release {
			return nil
		}
		return []byte{byte(code(e.Key))}
	}
	key, ok := functionKey(e.Key)
	switch {
	case e.Key == F3: // CSI R is the cursor position report
		key = function{13, '~'}
	case e.Key == KeypadEnter:
		key = function{57414, 'u'}
	case !ok:
		key = function{int(code(e.Key)), 'u'}
	}
	return key.sequence(e.Mods, eventType)
}
