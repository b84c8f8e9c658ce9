package bus

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// withoutSpacing is a screen's text without spacing or frames, so that text is found
// in it however the input box wrapped it.
func withoutSpacing(rows []string) string {
	return strings.Map(func(r rune) rune {
		if isFiller(r) {
			return -1
		}
		return r
	}, strings.Join(rows, ""))
}

// isFiller covers spaces, and the box-drawing and block characters.
func isFiller(r rune) bool { return unicode.IsSpace(r) || r >= 0x2500 && r <= 0x259f }

// lastCopy finds squeezed text in a screen that is not.
func lastCopy(screen, text string) (start, end int, found bool) {
	at := strings.LastIndex(withoutSpacing([]string{screen}), text)
	if at < 0 {
		return 0, 0, false
	}
	kept := 0
	for i, r := range screen {
		if !isFiller(r) && kept < at+len(text) {
			if kept == at {
				start = i
			}
			kept, end = kept+utf8.RuneLen(r), i+utf8.RuneLen(r)
		}
	}
	return start, end, true
}

var (
	// bareLead is an input box's own prompt: a mark, or a label and a mark.
	bareLead = regexp.MustCompile(`^([^>›❯»]*[>›❯»]+|[*$%#•·λ])?$`)
	yesNo    = regexp.MustCompile(`(?i)\(y\)es|\by/n\b|\byes/no\b`)
	// shellLabel is a row that opens with the name of that mode.
	shellLabel = regexp.MustCompile(`(?m)^[ \x{2500}-\x{259f}]*Shell( ·|  | ?$)`)
)

// beside returns what precedes and follows the lowest copy of prefix in its own
// input box, however the box wrapped it. Frames and a wide gap end the box.
func beside(rows []string, prefix string) (before, after string, found bool) {
	screen := strings.Join(rows, "\n")
	start, end, found := lastCopy(screen, withoutSpacing([]string{prefix}))
	if !found {
		return "", "", false
	}
	after, _, _ = strings.Cut(screen[end:], "\n")
	after, _, _ = strings.Cut(after, "   ")
	above := strings.Split(screen[:start], "\n")
	lead, above := above[len(above)-1], above[:len(above)-1]
	if withoutSpacing([]string{lead}) == "" && len(above) > 0 {
		// A prefix that begins a row goes on from any text straight above it.
		row := []rune(above[len(above)-1])
		if head := row[:min(len(row), utf8.RuneCountInString(lead)+1)]; withoutSpacing([]string{string(head)}) != "" {
			lead = string(row)
		}
	}
	return withoutSpacing([]string{lead}), withoutSpacing([]string{after}), true
}

// joinsDraft reports whether prefix may have landed beside text of the user's.
func joinsDraft(rows []string, prefix string) bool {
	before, after, found := beside(rows, prefix)
	return !found || !bareLead.MatchString(before) || after != ""
}

// answersQuestion reports whether prefix landed in a yes-or-no prompt, which
// takes pastes as an input box does.
func answersQuestion(rows []string, prefix string) bool {
	before, _, _ := beside(rows, prefix)
	return yesNo.MatchString(before)
}

// inShellMode reports whether prefix landed in a box whose Enter runs a command
// with no approval. Claude Code, Codex and Gemini show that by the box's mark,
// and OpenCode and Copilot by a label under it.
func inShellMode(rows []string, prefix string) bool {
	before, _, _ := beside(rows, prefix)
	screen := strings.Join(rows, "\n")
	return before == "!" || shellLabel.MatchString(screen[max(0, strings.LastIndex(screen, "[from")):])
}

// dialogWords are how dialogs name their keys, mark the chosen answer or ask for a secret.
var dialogWords = regexp.MustCompile(`(?im)\b(?:press|hit) (?:enter|return|any key)|\benter(?::| to)? (?:yes|confirm|continue|select|save)\b|` +
	`\(y\)es|\by/n\b|^[\s\x{2500}-\x{259f}]*[>›❯●] ?\d\. |\b(?:paste|enter|type)\b.{0,24}\b(?:code|key|token|password)\b`)

// ShowsDialog guesses from the lowest rows of a screen that it is a dialog. The guess tells the user where to look.
func ShowsDialog(rows []string) bool {
	const lowest = 10
	filled := slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return withoutSpacing([]string{row}) == "" })
	return dialogWords.MatchString(strings.Join(filled[max(0, len(filled)-lowest):], "\n"))
}

// fillsField reports whether prefix landed in a field of a dialog, such as one for signing in. Such
// a field has a label before it or the dialog's keys below it, where a conversation's text never is.
func fillsField(rows []string, prefix string) bool {
	before, _, _ := beside(rows, prefix)
	screen := strings.Join(rows, "\n")
	_, end, _ := lastCopy(screen, withoutSpacing([]string{prefix}))
	return utf8.RuneCountInString(before) > 2 || dialogWords.MatchString(screen[end:])
}
