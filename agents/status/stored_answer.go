package status

import (
	"bytes"
	"time"

	"quay/agents/transcript"
)

// SearchedTail is how much of the end of a conversation's file is searched for a turn.
const SearchedTail = 32 << 20

// An AnswerReader finds, in one CLI's file of a conversation, the answer to the
// prompt that holds marker and came after since.
type AnswerReader func(conversation []byte, marker string, since time.Time) (answer string, found bool)

// StoredAnswer looks on the disk for an answer that a CLI failed to report. It gives none if conversations
// differ on it: another Quay can use the same marker, and an agent can pass its prompt on to a CLI of its own.
func StoredAnswer(store transcript.Store, read AnswerReader, marker string, since time.Time) (answer string, found bool) {
	// The turn is timed from just after its Enter, and a file's times are cut short.
	since = since.Add(-2 * time.Second)
	for conversation := range store.Tails(since, SearchedTail) {
		// No CLI escapes a marker's characters, and most files need no parsing.
		if !bytes.Contains(conversation, []byte(marker)) {
			continue
		}
		if text, ok := read(conversation, marker, since); ok && found && text != answer {
			return "", false
		} else if ok {
			answer, found = text, true
		}
	}
	return answer, found
}
