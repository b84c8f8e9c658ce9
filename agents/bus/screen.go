package bus

import (
	"regexp"
	"strings"
	"unicode"
)

// squeezed is a screen's text without spacing or frames, so that text is found
// in it however the input box wrapped it.
func squeezed(rows []string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || isFrame(r) {
			return -1
		}
		return r
	}, strings.Join(rows, ""))
}

// isFrame covers the box-drawing and block characters.
func isFrame(r rune) bool { return r >= 0x2500 && r <= 0x259f }

var (
	// bareLead is an input box's own prompt: a mark, or one word and a mark.
	bareLead = regexp.MustCompile(`^(\S*[>›❯»]|[*$%#•·λ])?$`)
	yesNo    = regexp.MustCompile(`(?i)\(y\)es|\by/n\b|\byes/no\b`)
)

// beside returns what shares the row with the lowest copy of prefix, within its
// own input box: frames and a wide gap end the box.
func beside(rows []string, prefix string) (before, after string) {
	prefix = strings.TrimSpace(prefix)
	for i := len(rows) - 1; i >= 0; i-- {
		if before, after, found := strings.Cut(rows[i], prefix); found {
			after, _, _ = strings.Cut(after, "   ")
			return squeezed([]string{before}), squeezed([]string{after})
		}
	}
	return "", ""
}

// joinsDraft reports whether prefix landed beside text of the user's.
func joinsDraft(rows []string, prefix string) bool {
	before, after := beside(rows, prefix)
	return !bareLead.MatchString(before) || after != ""
}

// answersQuestion reports whether prefix landed in a yes-or-no prompt, which
// takes pastes as an input box does.
func answersQuestion(rows []string, prefix string) bool {
	before, _ := beside(rows, prefix)
	return yesNo.MatchString(before)
}
