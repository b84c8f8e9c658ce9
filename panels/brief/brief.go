// Package brief checks the text that an agent is started on, and that the user is asked to agree to.
package brief

import (
	"fmt"
	"strings"
	"unicode"

	"quay/assets/safetext"
)

// MaxBytes lets a brief fit on a command line.
const MaxBytes = 100_000

// Tidy gives text one kind of line end, and no space around it.
func Tidy(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

// CheckSize refuses text over MaxBytes. what names it in the error, here and below.
func CheckSize(what, text string) error {
	if len(text) > MaxBytes {
		return fmt.Errorf("The %s has %d bytes and the limit is %d. Put the details in a file and name the file.", what, len(text), MaxBytes)
	}
	return nil
}

// CheckNoCommand refuses a start that a CLI takes for a command of its own: the
// user agrees to a brief, and would not expect it to add a folder or run a line.
func CheckNoCommand(what, text string) error {
	if strings.HasPrefix(text, "/") || strings.HasPrefix(text, "!") {
		return fmt.Errorf("The %s starts with %q, which an agent's CLI would take for a command. Start it with a word.", what, text[:1])
	}
	return nil
}

// CheckReadable refuses text in which a model would read what the user, who
// confirms it, cannot see. Joiners and emoji's presentation selectors are
// allowed: scripts and emoji need them, and they carry no words.
func CheckReadable(what, text string) error {
	for _, r := range text {
		if safetext.IsHidden(r) && !safetext.IsShaping(r) && !unicode.Is(unicode.Zs, r) && r != '\n' && r != '\t' {
			return fmt.Errorf("The %s holds %U, which the user could not see. Use visible text only.", what, r)
		}
	}
	return nil
}
