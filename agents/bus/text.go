package bus

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"quay/assets/safetext"
)

// Clean returns text as the bus would type it, or says why it cannot be sent.
func Clean(text string) (string, error) {
	if len(text) > MaxMessageBytes {
		return "", fmt.Errorf("The message has %d bytes and the limit is %d. Put the text in a file and send its path.", len(text), MaxMessageBytes)
	}
	text = strings.TrimSpace(Printable(text))
	if text == "" {
		return "", errors.New("The message is empty.")
	}
	return escapeOutsideNames(withoutFalsePrefix(text)), nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n")

// Printable is text without the characters that a terminal would act on, other
// than line breaks and tabs.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && safetext.IsUnsafe(r) {
			return -1
		}
		return r
	}, lineBreaks.Replace(text))
}

var prefixShape = regexp.MustCompile(`^\[from.*#\d+\]`)

// withoutFalsePrefix turns the opening bracket of anything that reads as a prefix into a
// parenthesis, so that a body cannot claim another sender.
func withoutFalsePrefix(text string) string {
	const reach = 1024 // bytes after a bracket that could still read as one prefix
	var out strings.Builder
	for i, r := range text {
		if r == '[' || r == '［' || r == '﹇' {
			if prefixShape.MatchString(asItReads(text[i:min(len(text), i+reach)])) {
				r = '('
			}
		}
		out.WriteRune(r)
	}
	return out.String()
}

// asItReads is text as it reads: without case, spacing or invisible characters.
// It stops as soon as the text cannot be a prefix.
func asItReads(text string) string {
	const opening = "[from"
	var read strings.Builder
	for _, r := range text {
		if unicode.IsSpace(r) || safetext.IsInvisible(r) || unicode.Is(unicode.Mn, r) {
			continue
		}
		read.WriteString(strings.ToLower(norm.NFKC.String(string(r))))
		if so := read.String(); !strings.HasPrefix(so, opening[:min(len(so), len(opening))]) {
			break
		}
	}
	return read.String()
}

// prefix opens every message. It keeps a leading "!" or "/" from being a
// command, and its echo shows that the input box is listening.
func (msg *queuedMessage) prefix() string {
	return fmt.Sprintf("[from %s %s ", prefixName(msg.From), msg.marker())
}

// marker is the part of the prefix that is looked for on screen.
func (msg *queuedMessage) marker() string { return fmt.Sprintf("#%d]", msg.Number) }

// asks reports whether prompt is this message as the CLI received it.
func (msg *queuedMessage) asks(prompt string) bool {
	return strings.Contains(prompt, strings.TrimSpace(msg.prefix()))
}

// prefixName keeps to characters that one Backspace each erases, and falls back
// to the id where a name could pass for the user's or Quay's.
func prefixName(from Party) string {
	if from.ID == "" {
		return from.Name
	}
	name := strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_. ", r) {
			return r
		}
		return -1
	}, from.Name)), " ")
	switch strings.ToLower(norm.NFKC.String(name)) {
	case "", "user", "the user", "quay":
		return from.ID
	}
	return name
}

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	// shortPaste is below the length at which Claude Code folds a paste away.
	shortPaste = 600
)

func paste(text string) []byte { return []byte(pasteStart + text + pasteEnd) }

// body is the message as bracketed pastes. The closing space keeps a final
// "@word" from sending Enter to a file picker.
func (msg *queuedMessage) body(inShortPastes bool) []byte {
	return pastes(msg.typed()+" ", inShortPastes)
}

// typed is the text as it goes into the input box.
func (msg *queuedMessage) typed() string { return cmp.Or(msg.escaped, msg.Text) }

func pastes(text string, inShortPastes bool) []byte {
	if !inShortPastes {
		return paste(text)
	}
	var all []byte
	for line := range strings.Lines(text) {
		for line != "" {
			piece := cutAt(line, shortPaste)
			all, line = append(all, paste(piece)...), line[len(piece):]
		}
	}
	return all
}

// cutAt is the longest start of text that has whole characters and at most size bytes.
func cutAt(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
