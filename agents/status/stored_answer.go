package status

import (
	"time"

	"quay/agents/transcript"
)

// searchedTail is how much of the end of a conversation's file is searched for a turn.
const searchedTail = 32 << 20

// An AnswerReader finds, in one CLI's file of a conversation, the answer to the
// prompt that holds marker and came after since.
type AnswerReader func(conversation []byte, marker string, since time.Time) (answer string, found bool)

// StoredAnswer looks on the disk for an answer that a CLI failed to report.
func StoredAnswer(store transcript.Store, read AnswerReader, marker string, since time.Time) (string, bool) {
	// The turn is timed from just after its Enter, and a file's times are cut short.
	since = since.Add(-2 * time.Second)
	for conversation := range store.Tails(since, searchedTail) {
		if answer, found := read(conversation, marker, since); found {
			return answer, true
		}
	}
	return "", false
}
