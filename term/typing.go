package term

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"

	"quay/term/input"
)

// maxHeldKeys bounds the keys remembered as down, in case releases get lost.
const maxHeldKeys = 16

// heldKeys is the presses that have had no release, oldest first.
type heldKeys []KeyEvent

// note sets Repeat, which Gio does not tell. It reports false for a release whose press
// was a shortcut of Quay's or went to another pane.
func (h *heldKeys) note(key *KeyEvent) bool {
	held := *h
	repeats := len(held) > 0 && held[len(held)-1] == *key // only the newest key does
	*h = slices.DeleteFunc(held, func(down KeyEvent) bool { return down.Key == key.Key })
	if key.Release {
		return len(*h) < len(held)
	}
	*h = append((*h)[max(len(*h)-maxHeldKeys, 0):], *key)
	key.Repeat = key.Repeat || repeats
	return true
}

// Key takes a key's press or release. A press that just types a character sends nothing:
// the character comes through Text.
func (t *Terminal) Key(key KeyEvent) error {
	sent := key
	var data []byte
	t.locked(func() {
		if t.held.note(&key) {
			data = input.EncodeKey(key, t.e.publicModes().Modes)
		}
	})
	if t.origin != nil {
		if err := t.origin.Send(Input{Key: new(sent)}); key.Release {
			return nil
		} else if err != nil && len(data) > 0 {
			return err
		}
	}
	if key.Release && len(data) > 0 {
		return t.queue.push(data)
	}
	return t.userInput(InputEvent{Kind: InputKey, Key: key}, data)
}

// Text takes typed text, as the keyboard layout or an input method composed it.
func (t *Terminal) Text(text string) error {
	return t.userInput(InputEvent{Kind: InputText, Text: text}, []byte(text))
}

// Paste takes pasted text. Control characters are removed from it.
func (t *Terminal) Paste(text string) error {
	if len(text) > MaxInputBytes {
		return ErrInputFull
	} else if text == "" {
		return nil
	}
	return t.userInput(InputEvent{Kind: InputPaste, Text: text}, input.EncodePaste(text, t.Modes().BracketedPaste))
}

// PasteNeedsConfirmation reports whether pasting text would press Enter. A paste that would be refused needs none.
func (t *Terminal) PasteNeedsConfirmation(text string) bool {
	return strings.ContainsAny(text, "\r\n") && !t.Modes().BracketedPaste && t.queue.admits(len(text)) == nil
}

// Type takes bytes as if the user had typed them.
func (t *Terminal) Type(raw []byte) error {
	return t.userInput(InputEvent{Kind: InputRaw, Text: string(raw)}, bytes.Clone(raw))
}

func (t *Terminal) userInput(event InputEvent, data []byte) error {
	if len(data) == 0 {
		return nil
	} else if t.origin != nil {
		return t.forwardTyping(event)
	}
	if string(data) == "\x03" || event.Key.Key == 'c' && event.Key.Mods == input.Ctrl {
		t.queue.cancelBulk()
	}
	if err := t.queue.admits(len(data)); err != nil {
		return err
	}
	withheld := false
	event.Queue = sync.OnceValue(func() error { return t.queue.push(data) })
	event.Withhold = func() { withheld = true }
	if replay := t.replay.Load(); replay != nil && time.Now().Before(replay.until) {
		event.HeldSince = replay.heldSince
	}
	t.deliver(event)
	defer t.returnToBottom()
	if withheld {
		return nil
	}
	return event.Queue()
}

// replay is a moment in which the input is not being typed, but was held back.
type replay struct{ heldSince, until time.Time }

// ExpectHeldInput says that the input which follows at once has been held back since then.
func (t *Terminal) ExpectHeldInput(since time.Time) {
	const slowFrame = time.Second
	t.replay.Store(&replay{since, time.Now().Add(slowFrame)})
	t.forward(Input{HeldFor: time.Since(since)})
}

// Send queues Quay's own input. It raises no event and leaves the viewport alone. Ctrl+C does not
// cut it short, as the Enter after a message would then submit a part of it.
func (t *Terminal) Send(raw []byte) error { return t.queue.pushAs(typedItem, bytes.Clone(raw)) }

// BracketedPaste returns text as one bracketed paste, with LF for its line ends and
// no other control character but the tab.
func BracketedPaste(text string) []byte { return input.EncodePaste(text, true) }

// TakeInput removes and returns what waits for the program, replies included.
// It is for a terminal that is not running one.
func (t *Terminal) TakeInput() []byte { return t.queue.take() }

// Mouse offers a mouse event to the program. If it is not taken, it is the
// caller's to select or scroll with. Shift keeps the mouse for the user.
func (t *Terminal) Mouse(event MouseEvent) (taken bool) {
	if event.Mods&input.Shift != 0 {
		return false
	}
	t.locked(func() {
		modes := t.e.publicModes()
		if modes.Mouse == input.TrackNothing {
			taken = t.alternateScroll(event, modes)
			return
		}
		// Rows of the history mean nothing to the program.
		if taken = !t.viewport().scrolled; !taken {
			return
		}
		event.Col, event.Row = clamp(event.Col, 0, t.e.cols-1), clamp(event.Row, 0, t.e.rows-1)
		if modes.MouseFormat != input.FormatPixels {
			event.X, event.Y = 0, 0
		}
		last := t.pointer
		if t.pointer = event; event.Action != input.Move || event != last && !stillInPressedCell(last, event) {
			t.e.replies = input.EncodeMouse(event, modes.Modes)
		}
	})
	if taken && t.origin != nil {
		t.forward(Input{Mouse: new(event)})
	}
	return taken
}

func stillInPressedCell(last, move MouseEvent) bool {
	move.Action = input.Press
	return last == move && last.Button != input.NoButton
}

func (t *Terminal) alternateScroll(event MouseEvent, modes Modes) bool {
	key := input.Up
	if event.Button == input.WheelDown {
		key = input.Down
	} else if event.Button != input.WheelUp {
		return false
	}
	if !modes.AltScreen || !modes.AlternateScroll {
		return false
	}
	if event.Action == input.Press {
		t.e.replies = input.EncodeKey(KeyEvent{Key: key}, modes.Modes)
	}
	return true
}
