package bus

import (
	"strings"
	"time"
	"unicode/utf8"

	"quay/agents/status"
)

// Effect is what a key does to an input box, as far as it is the same in every CLI.
type Effect int

const (
	Insert    Effect = iota // Keystroke.Text, typed or pasted
	Submit                  // Enter
	Backspace               // erases one character
	EraseLine               // Ctrl+U
	Cancel                  // Ctrl+C
	Escape
	Move   // the cursor moves and the text stays
	Recall // may bring text: history, a completion, a yank
	Edit   // anything else: it may bring text or take it away
)

// Keystroke is one piece of the user's input.
type Keystroke struct {
	Effect Effect
	Text   string
}

type certainty int

const (
	empty certainty = iota
	// unsure is settled by pasting the prefix and looking at what is beside it.
	unsure
	present
)

// draft follows the user's keys to know whether an input box holds their text.
type draft struct {
	certainty certainty
	// text is the box's content while lost is false.
	text string
	lost bool
	// multiline drafts can hide from the look beside the prefix.
	multiline bool
	lastKey   time.Time
	// submitted is set from an Enter until the next key or turn.
	submitted bool
	// prompt is what that Enter sent, if that is known.
	prompt string
}

// take follows a key. dialog says that the key may have gone to a dialog.
func (d *draft) take(key Keystroke, state status.State, dialog bool) {
	waiting := state.Status == status.Waiting
	d.lastKey, d.submitted, d.prompt = time.Now(), key.Effect == Submit && !waiting, ""
	if waiting {
		d.certainty, d.lost = max(d.certainty, unsure), true
		return
	}
	switch key.Effect {
	case Insert:
		// A lone character is how dialogs are answered.
		if d.certainty != present && dialog && utf8.RuneCountInString(d.text+key.Text) == 1 {
			d.certainty = unsure
		} else {
			d.certainty = present
		}
		d.text += key.Text
		d.multiline = d.multiline || strings.Contains(key.Text, "\n")
	case Submit:
		d.submit()
	case Backspace:
		_, size := utf8.DecodeLastRuneInString(d.text)
		if d.text = d.text[:len(d.text)-size]; d.lost {
			d.doubt()
		} else if d.text == "" {
			d.clear()
		}
	case EraseLine:
		if d.lost || d.multiline {
			d.doubt()
		} else {
			d.erase()
		}
	case Cancel, Escape:
		d.cancel(key.Effect, state.Status)
	case Move:
		d.lost = d.lost || d.certainty != empty
	case Recall:
		d.certainty, d.lost = max(d.certainty, unsure), true
	case Edit:
		d.doubt()
	}
}

func (d *draft) submit() {
	word := d.text[strings.LastIndexAny(d.text, " \n")+1:]
	switch {
	case strings.HasSuffix(d.text, `\`): // asks for a new line
		d.text += "\n"
		d.multiline, d.lost = true, true
	case d.lost || strings.HasPrefix(word, "@") || strings.HasPrefix(word, "$") || strings.HasPrefix(d.text, "/"):
		// This Enter may only have accepted a completion.
		d.text, d.multiline = "", false
		d.doubt()
	default:
		text := d.text
		d.clear()
		d.prompt = text
	}
}

func (d *draft) cancel(effect Effect, now status.Status) {
	switch {
	case now == status.Working:
		// An interrupt leaves a draft alone, and can put the prompt back.
		d.certainty, d.lost = max(d.certainty, unsure), true
	case effect == Cancel:
		d.erase()
	case d.certainty == present:
		d.doubt() // Esc twice empties Claude Code's box.
	}
}

// erase empties the box but for a leading "!", which has become the CLI's shell
// mode and leaves only with a Backspace or an Esc of its own.
func (d *draft) erase() {
	shell := strings.HasPrefix(d.text, "!")
	if d.clear(); shell {
		d.certainty, d.text = present, "!"
	}
}

func (d *draft) clear() { *d = draft{lastKey: d.lastKey, submitted: d.submitted} }

func (d *draft) doubt() {
	d.lost = true
	if !d.multiline {
		d.certainty = unsure
	}
}

// turnBegan settles an Enter that was in doubt.
func (d *draft) turnBegan() {
	if d.submitted {
		d.submitted = false
		d.clear()
	}
}
