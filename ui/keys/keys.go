// Package keys reads and writes key chords, such as Ctrl+Shift+T, and binds them to commands.
package keys

import (
	"fmt"
	"slices"
	"strings"

	"gioui.org/io/key"
)

// Chord is one key with its modifiers. The zero Chord is no key at all.
type Chord struct {
	Name      key.Name
	Modifiers key.Modifiers
}

// modifiers is in the order in which a chord is written.
var modifiers = [...]struct {
	word string
	bit  key.Modifiers
}{{"Ctrl", key.ModCtrl}, {"Super", key.ModSuper}, {"Cmd", key.ModCommand}, {"Alt", key.ModAlt}, {"Shift", key.ModShift}}

var namedKeys = [...]struct {
	word string
	name key.Name
}{
	{"Left", key.NameLeftArrow}, {"Right", key.NameRightArrow}, {"Up", key.NameUpArrow}, {"Down", key.NameDownArrow},
	{"Enter", key.NameReturn}, {"Esc", key.NameEscape}, {"Tab", key.NameTab}, {"Space", key.NameSpace},
	{"Home", key.NameHome}, {"End", key.NameEnd}, {"PageUp", key.NamePageUp}, {"PageDown", key.NamePageDown},
	{"Backspace", key.NameDeleteBackward}, {"Delete", key.NameDeleteForward}, {"Plus", "+"}, {"Minus", "-"},
	{"F1", key.NameF1}, {"F2", key.NameF2}, {"F3", key.NameF3}, {"F4", key.NameF4}, {"F5", key.NameF5}, {"F6", key.NameF6},
	{"F7", key.NameF7}, {"F8", key.NameF8}, {"F9", key.NameF9}, {"F10", key.NameF10}, {"F11", key.NameF11}, {"F12", key.NameF12},
}

// Parse reads a chord such as "Ctrl+Shift+T", in any case. "" and "none" are the zero Chord.
func Parse(text string) (Chord, error) {
	text = strings.TrimSpace(text)
	if text == "" || strings.EqualFold(text, "none") {
		return Chord{}, nil
	}
	// The last character is never a separator, so "Ctrl++" is Ctrl and the plus key.
	cut := strings.LastIndexByte(text[:len(text)-1], '+')
	chord := Chord{Name: keyNamed(strings.TrimSpace(text[cut+1:]))}
	if chord.Name == "" {
		return Chord{}, fmt.Errorf("%q does not end in a key: use a letter, a digit, a sign or a name such as Left, PageUp or F5", text)
	}
	if cut >= 0 {
		for word := range strings.SplitSeq(text[:cut], "+") {
			bit := modifierNamed(strings.TrimSpace(word))
			if bit == 0 {
				return Chord{}, fmt.Errorf("%q in %q is not a modifier: use Ctrl, Shift, Alt, Super or Cmd", word, text)
			}
			chord.Modifiers |= bit
		}
	}
	if types := len(chord.Name) == 1 || chord.Name == key.NameSpace; types && chord.Modifiers&^key.ModShift == 0 {
		return Chord{}, fmt.Errorf("%q types text: add Ctrl, Alt, Super or Cmd", text)
	}
	return chord, nil
}

func keyNamed(word string) key.Name {
	for _, named := range namedKeys {
		if strings.EqualFold(word, named.word) {
			return named.name
		}
	}
	if len(word) == 1 && word[0] > ' ' && word[0] <= '~' {
		return key.Name(strings.ToUpper(word))
	}
	return ""
}

func modifierNamed(word string) key.Modifiers {
	for _, modifier := range modifiers {
		if strings.EqualFold(word, modifier.word) {
			return modifier.bit
		}
	}
	return 0
}

// String writes the chord as Parse reads it.
func (c Chord) String() string {
	var text strings.Builder
	for _, modifier := range modifiers {
		if c.Modifiers.Contain(modifier.bit) {
			text.WriteString(modifier.word + "+")
		}
	}
	for _, named := range namedKeys {
		if c.Name == named.name {
			return text.String() + named.word
		}
	}
	return text.String() + string(c.Name)
}

// onMac turns a default chord, written for Linux and Windows, into that of macOS. Cmd stands for
// Ctrl+Shift, and for Alt or Ctrl alone unless one of the other defaults has that key with Ctrl+Shift.
func (c Chord) onMac(defaults []Chord) Chord {
	const ctrlShift = key.ModCtrl | key.ModShift
	// Cmd+Tab belongs to macOS itself, and Cmd+H hides the app.
	if c.Name == key.NameTab || c.Name == "H" {
		return c
	}
	if c.Modifiers.Contain(ctrlShift) {
		c.Modifiers = c.Modifiers&^ctrlShift | key.ModCommand
	} else if (c.Modifiers == key.ModAlt || c.Modifiers == key.ModCtrl) && !slices.Contains(defaults, Chord{c.Name, ctrlShift}) {
		c.Modifiers = key.ModCommand
	}
	return c
}

// spellings lists the events that one chord can arrive as. X11 and Wayland name the character that
// Shift produces, and Windows and macOS the key that was pressed; these are the pairs of a US layout.
func (c Chord) spellings() []Chord {
	const plain, shifted = "`1234567890-=[]\\;',./", "~!@#$%^&*()_+{}|:\"<>?"
	spellings := []Chord{c}
	if len(c.Name) != 1 {
		return spellings
	}
	withShift := c.Modifiers | key.ModShift
	if i := strings.Index(plain, string(c.Name)); i >= 0 && c.Modifiers == withShift {
		return append(spellings, Chord{key.Name(shifted[i : i+1]), withShift})
	}
	if i := strings.Index(shifted, string(c.Name)); i >= 0 {
		spellings = append(spellings, Chord{c.Name, withShift}, Chord{key.Name(plain[i : i+1]), withShift})
		if c.Name == "+" { // by habit, Ctrl+= is Ctrl+Plus
			spellings = append(spellings, Chord{"=", c.Modifiers})
		}
	}
	return spellings
}
