package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"quay/cmd/quay/e2e/rig/peer"
)

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
)

// show prints text and leaves the cursor after it.
func show(text string) { fmt.Print(strings.ReplaceAll(text, "\n", "\r\n")) }

// say adds a line to the transcript, above the input box.
func (a *agent) say(line string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	show("\r\x1b[K" + line + "\n> " + a.draft)
}

// ask shows a dialog until the user answers it, ctx ends or elsewhere gives an answer. Like the
// real ones, it drops pastes and takes Enter, y or 1 for yes.
func (a *agent) ask(ctx context.Context, question string, shown func(), elsewhere <-chan bool) (yes bool) {
	answer := make(chan bool, 1)
	a.mu.Lock()
	a.dialog = answer
	show("\r\x1b[K" + question + " [Enter: yes, Esc: no]")
	a.mu.Unlock()
	shown()
	select {
	case yes = <-answer:
	case yes = <-elsewhere:
	case <-ctx.Done():
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.dialog = nil
	if yes {
		a.record(peer.Entry{Accepted: question})
	}
	show("\r\x1b[K> " + a.draft)
	return yes
}

// readKeys handles input until the terminal closes or the user leaves.
func (a *agent) readKeys() {
	buffer := make([]byte, 64<<10)
	var pending []byte
	for {
		n, err := os.Stdin.Read(buffer)
		if err != nil {
			return
		}
		a.mu.Lock()
		a.record(peer.Entry{Input: string(buffer[:n])})
		var leave bool
		pending, leave = a.handle(append(pending, buffer[:n]...))
		a.mu.Unlock()
		if leave {
			return
		}
	}
}

// handle takes one read's input, and returns the start of a paste or character that is unfinished.
func (a *agent) handle(input []byte) (unfinished []byte, leave bool) {
	pasted := false
	for len(input) > 0 {
		if body, ok := bytes.CutPrefix(input, []byte(pasteStart)); ok {
			text, rest, whole := bytes.Cut(body, []byte(pasteEnd))
			if !whole {
				return input, false
			}
			if a.dialog == nil {
				a.insert(strings.ReplaceAll(string(text), "\r", "\n"))
			}
			input, pasted = rest, true
			continue
		}
		if bytes.HasPrefix(input, []byte("\x1b[")) {
			end := bytes.IndexFunc(input[2:], func(r rune) bool { return r >= '@' })
			if end < 0 {
				return input, false
			}
			input = input[2+end+1:]
			continue
		}
		if !utf8.FullRune(input) {
			return input, false
		}
		key, size := utf8.DecodeRune(input)
		input = input[size:]
		if key == '\r' && pasted && a.has(peer.PasteEatsEnter) {
			key = '\n'
		}
		if a.press(key) {
			return nil, true
		}
	}
	return nil, false
}

func (a *agent) press(key rune) (leave bool) {
	const esc, ctrlC, ctrlU, backspace = 0x1b, 0x03, 0x15, 0x7f
	switch {
	case a.dialog != nil:
		if key == '\r' || key == 'y' || key == '1' || key == esc {
			a.dialog <- key != esc
			a.dialog = nil
		}
	case key == esc:
		a.interrupt()
	case key == ctrlC || key == ctrlU:
		a.draft = ""
		show("\r\x1b[K> ")
	case key == backspace:
		_, size := utf8.DecodeLastRuneInString(a.draft)
		a.draft = a.draft[:len(a.draft)-size]
		show("\r\x1b[K> " + a.draft)
	case key == '\r':
		if a.draft == "" || a.has(peer.IgnoresEnter) {
			break
		}
		if a.draft == "/exit" {
			return true
		}
		a.record(peer.Entry{Submitted: a.draft})
		a.prompts <- a.draft
		a.draft = ""
		show("\n> ")
	default:
		a.insert(string(key))
	}
	return false
}

func (a *agent) insert(text string) {
	a.draft += text
	show(text)
}
