package attach

import (
	"bytes"
	"regexp"
	"strconv"

	"quay/panels/api"
	"quay/term"
	"quay/term/input"
)

// leaveKey is Ctrl+], which the CLIs and shells have no use for.
const leaveKey = 0x1d

// action is one thing that the user did.
type action struct {
	api.AttachedInput
	leave bool
}

func (a action) clicksRow(row int) bool {
	return a.Mouse != nil && a.Mouse.Row == row && a.Mouse.Button == input.LeftButton && a.Mouse.Action == input.Release
}

// decoder cuts a terminal's input into keys, pastes and the mouse, wherever its reads end.
type decoder struct {
	pending []byte
	pasting bool
}

var (
	special = regexp.MustCompile(`\x1d|\x1b\[200~|\x1b\[<(\d{1,3});(\d{1,4});(\d{1,4})([Mm])`)
	// unfinished is the start of a sequence. A lone Esc is a key, and cannot wait.
	unfinished = regexp.MustCompile(`\x1b\[[\d;<]{0,16}$`)
)

func (d *decoder) take(read []byte) (actions []action) {
	searched := max(0, len(d.pending)-len(input.PasteEnd))
	rest := append(d.pending, read...) //nolint:gocritic // What is left of it becomes pending again.
	for len(rest) > 0 {
		if d.pasting {
			end := bytes.Index(rest[searched:], []byte(input.PasteEnd))
			if end < 0 {
				// Quay refuses a paste that is over its limit, so more than that need not be kept.
				if over := len(rest) - term.MaxInputBytes - 1 - len(input.PasteEnd); over > 0 {
					rest = append(rest[:term.MaxInputBytes+1], rest[len(rest)-len(input.PasteEnd):]...)
				}
				break
			}
			if end += searched; end > 0 {
				actions = append(actions, action{AttachedInput: api.AttachedInput{Paste: string(rest[:end])}})
			}
			rest, d.pasting = rest[end+len(input.PasteEnd):], false
			continue
		}
		searched = 0
		at := special.FindSubmatchIndex(rest)
		keys := rest
		if at != nil {
			keys = rest[:at[0]]
		} else if cut := unfinished.FindIndex(rest); cut != nil {
			keys = rest[:cut[0]]
		}
		if len(keys) > 0 {
			actions = append(actions, action{AttachedInput: api.AttachedInput{Keys: bytes.Clone(keys)}})
		}
		switch {
		case at == nil:
			d.pending = bytes.Clone(rest[len(keys):])
			return actions
		case rest[at[0]] == leaveKey:
			actions = append(actions, action{leave: true})
		case at[2] < 0:
			d.pasting = true
		default:
			number := func(i int) int {
				n, _ := strconv.Atoi(string(rest[at[2*i]:at[2*i+1]])) // It is a few digits.
				return n
			}
			actions = append(actions, action{AttachedInput: api.AttachedInput{Mouse: mouse(number(1), number(2), number(3), rest[at[8]] == 'm')}})
		}
		rest = rest[at[1]:]
	}
	d.pending = rest
	return actions
}

// mouse reads a report in the form of mode 1006.
func mouse(code, column, row int, released bool) *input.MouseEvent {
	const modifiers, motion, wheel = 4 | 8 | 16, 32, 64
	event := &input.MouseEvent{Col: column - 1, Row: row - 1, Mods: input.Mods(code & modifiers >> 2)}
	if event.Button = []input.Button{input.LeftButton, input.MiddleButton, input.RightButton, input.NoButton}[code&3]; code&wheel != 0 {
		event.Button = input.WheelUp + input.Button(code&3)
	}
	if released {
		event.Action = input.Release
	} else if code&motion != 0 {
		event.Action = input.Move
	}
	return event
}
