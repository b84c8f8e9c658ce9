package agents

import (
	"regexp"
	"slices"
	"strings"
)

var (
	piSpinner     = regexp.MustCompile(`^ \p{Braille} Working\.\.\.\s*$`)
	copilotFooter = regexp.MustCompile(`^ \S Working\b|\besc interrupt\b`)
)

// piIsBusy looks just above the input box, so that no answer's text can pass for the spinner.
func piIsBusy(rows []string) bool {
	rules := 0
	for _, row := range slices.Backward(rows) {
		if strings.HasPrefix(row, "──") {
			rules++
		} else if rules >= 2 && strings.TrimSpace(row) != "" {
			return piSpinner.MatchString(row)
		}
	}
	return false
}

// copilotIsBusy looks below the input box.
func copilotIsBusy(rows []string) bool {
	for _, row := range slices.Backward(rows) {
		if strings.TrimSpace(row) != "" {
			return copilotFooter.MatchString(row)
		}
	}
	return false
}
