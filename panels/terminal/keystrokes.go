package terminal

import (
	"regexp"
	"strings"
	"unicode"

	"quay/agents/bus"
	"quay/term"
	"quay/term/input"
)

// keystrokes says what the user's input does to an agent's input box.
func keystrokes(event term.InputEvent) []bus.Keystroke {
	switch event.Kind {
	case term.InputKey:
		if event.Key.IsText() {
			return nil // Its text follows.
		}
		return []bus.Keystroke{keystroke(event.Key)}
	case term.InputRaw:
		return rawKeystrokes(event.Text)
	default:
		return []bus.Keystroke{inserted(event.Text)}
	}
}

func inserted(text string) bus.Keystroke {
	return bus.Keystroke{Effect: bus.Insert, Text: strings.ReplaceAll(text, "\r", "\n")}
}

func keystroke(event term.KeyEvent) bus.Keystroke {
	key, plain, control := event.Key, event.Mods == 0, event.Mods == input.Ctrl
	enter := key == input.Enter || key == input.KeypadEnter
	effect := bus.Edit
	switch {
	case enter && plain, key == 'm' && control:
		effect = bus.Submit
	case enter, key == 'j' && control:
		return inserted("\n")
	case key == input.Backspace && event.Mods&^input.Shift == 0, key == 'h' && control:
		effect = bus.Backspace
	case key == 'u' && control:
		effect = bus.EraseLine
	case key == 'c' && control:
		effect = bus.Cancel
	case key == input.Escape:
		effect = bus.Escape
	case key == input.Left, key == input.Home, key == input.End, key == input.PageUp, key == input.PageDown,
		key == input.Tab && event.Mods == input.Shift, control && strings.ContainsRune("abel", rune(key)):
		effect = bus.Move
	case key == input.Right, key == input.Tab, key == input.Up, key == input.Down, control && strings.ContainsRune("vyprn", rune(key)):
		effect = bus.Recall
	}
	return bus.Keystroke{Effect: effect}
}

// rawToken matches one paste, escape sequence, control character or run of text.
var rawToken = regexp.MustCompile(`(?s)\x1b\[200~.*?(?:\x1b\[201~|$)|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[^\x1b]?|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+`)

var rawKeys = map[string]term.KeyEvent{
	"\r": {Key: input.Enter}, "\t": {Key: input.Tab}, "\x7f": {Key: input.Backspace}, "\x1b": {Key: input.Escape},
	"\x1b\r": {Key: input.Enter, Mods: input.Alt}, "\x1b[13;2u": {Key: input.Enter, Mods: input.Shift},
	"\x1b[A": {Key: input.Up}, "\x1b[B": {Key: input.Down}, "\x1b[C": {Key: input.Right}, "\x1b[D": {Key: input.Left},
	"\x1b[H": {Key: input.Home}, "\x1b[F": {Key: input.End}, "\x1b[27u": {Key: input.Escape},
}

func rawKeystrokes(raw string) []bus.Keystroke {
	var keys []bus.Keystroke
	for _, token := range rawToken.FindAllString(raw, -1) {
		key, named := rawKeys[token]
		pasted, isPaste := strings.CutPrefix(token, "\x1b[200~")
		switch {
		case named:
			keys = append(keys, keystroke(key))
		case isPaste:
			keys = append(keys, inserted(strings.TrimSuffix(pasted, "\x1b[201~")))
		case token[0] == 0x1b:
			keys = append(keys, bus.Keystroke{Effect: bus.Edit})
		case token[0] < ' ':
			keys = append(keys, keystroke(term.KeyEvent{Key: input.Key(unicode.ToLower(rune(token[0] + '@'))), Mods: input.Ctrl}))
		default:
			keys = append(keys, inserted(token))
		}
	}
	return keys
}
