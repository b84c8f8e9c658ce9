package status

import (
	"fmt"
	"unicode/utf8"
)

// reportedAnswerRunes is where Antigravity cuts the answer that it puts in an OSC 7501 report.
const reportedAnswerRunes = 200

// AnswerInReport is the answer in a report's message. One that may have been cut says so, or it would pass for the whole.
func AnswerInReport(message string) Answer {
	if utf8.RuneCountInString(message) >= reportedAnswerRunes {
		message += fmt.Sprintf("\n\n(This agent's CLI reports only the first %d characters of an answer. For more, ask it to write a file.)", reportedAnswerRunes)
	}
	return Answer{Anonymous: true, Text: message}
}
