package memory

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	bolt "go.etcd.io/bbolt"
)

// sayingLimit is the most characters that are kept of one prompt, or of one answer.
const sayingLimit = 64_000

// Turn is a prompt and all that the agent said to it.
type Turn struct {
	// Number counts a thread's turns from 1.
	Number int       `json:"number"`
	At     time.Time `json:"at,omitzero"`
	Prompt string    `json:"prompt,omitempty"`
	Answer string    `json:"answer,omitempty"`
}

// Origin is where a thread's conversation was held, which is what it takes to resume it.
type Origin struct {
	// Kind names the CLI, and Conversation is its id there.
	Kind         string `json:"kind"`
	Conversation string `json:"conversation"`
	Dir          string `json:"dir"`
}

// Conversation is what is kept of a thread's talk. It is empty for a thread that has only cards.
type Conversation struct {
	Origin Origin
	Turns  []Turn
}

func (t Turn) cleaned(mask func(string) string) Turn {
	for _, text := range []*string{&t.Prompt, &t.Answer} {
		// Masking comes before shortening, which could cut a secret to something no rule knows.
		*text = shorten(strings.TrimSpace(mask(printable(*text))), sayingLimit)
	}
	if t.At = t.At.UTC(); t.At.Year() < 1 || t.At.Year() > 9999 {
		t.At = time.Time{} // JSON has no form for it.
	}
	return t
}

func turnKey(sessionID string, number int) []byte {
	return binary.BigEndian.AppendUint64(threadPrefix(sessionID), uint64(number))
}

// turnsFrom yields a thread's turns from that number on. It passes over a damaged one.
func turnsFrom(tx *bolt.Tx, sessionID string, number int) iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		prefix, cursor := threadPrefix(sessionID), tx.Bucket(turnsBucket).Cursor()
		for key, stored := cursor.Seek(turnKey(sessionID, number)); bytes.HasPrefix(key, prefix); key, stored = cursor.Next() {
			var turn Turn
			if json.Unmarshal(stored, &turn) == nil && !yield(turn) {
				return
			}
		}
	}
}

// addTurns stores those of a conversation's cleaned turns that the thread lacks, and answers that have grown.
// It removes none, so what a CLI drops from its file stays. A turn is known by its time, and by its place
// among those with the same time.
func addTurns(tx *bolt.Tx, sessionID string, turns []Turn) (added int, err error) {
	if len(turns) == 0 {
		return 0, nil
	}
	tx.Bucket(turnsBucket).FillPercent = 1 // A thread's turns come in order.
	known, last := map[time.Time][]Turn{}, 0
	for turn := range turnsFrom(tx, sessionID, 1) {
		known[turn.At], last = append(known[turn.At], turn), turn.Number
	}
	for _, turn := range turns {
		if same := known[turn.At]; len(same) == 0 {
			last++
			turn.Number = last
		} else if known[turn.At], turn.Number = same[1:], same[0].Number; len(turn.Answer) <= len(same[0].Answer) {
			continue
		}
		if err := putJSON(tx.Bucket(turnsBucket), turnKey(sessionID, turn.Number), turn); err != nil {
			return 0, err
		}
		added++
	}
	return added, nil
}

func putJSON(bucket *bolt.Bucket, key []byte, value any) error {
	stored, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, stored)
}

func removeTurns(tx *bolt.Tx, sessionID string) error {
	prefix, cursor := threadPrefix(sessionID), tx.Bucket(turnsBucket).Cursor()
	var keys [][]byte
	for key, _ := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = cursor.Next() {
		keys = append(keys, bytes.Clone(key))
	}
	err := tx.Bucket(originsBucket).Delete([]byte(sessionID))
	for _, key := range keys {
		err = errors.Join(err, tx.Bucket(turnsBucket).Delete(key))
	}
	return err
}

// Conversation returns a thread's turns, oldest first.
func (s *Store) Conversation(sessionID string) (c Conversation, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		if _, err := currentCard(tx, sessionID); err != nil {
			return err
		}
		_ = json.Unmarshal(tx.Bucket(originsBucket).Get([]byte(sessionID)), &c.Origin) // It may have none.
		c.Turns = slices.Collect(turnsFrom(tx, sessionID, 1))
		return nil
	})
	for i, turn := range c.Turns {
		c.Turns[i] = s.maskedTurn(turn)
	}
	return c, err
}

// Text is the turn as plain text.
func (t Turn) Text() string {
	return fmt.Sprintf("Turn %d, the user:\n%s\n\nTurn %d, the agent:\n%s", t.Number, t.Prompt, t.Number, t.Answer)
}

// Around gives the turn with that number, and as many of its neighbours as fit in size bytes. Of a turn that is
// too long by itself it gives size bytes from offset on, and says where the rest begins.
func (c Conversation) Around(number, offset, size int) (string, error) {
	at := slices.IndexFunc(c.Turns, func(turn Turn) bool { return turn.Number == number })
	if at < 0 {
		return "", fmt.Errorf("There is no turn %d. The conversation has %d.", number, len(c.Turns))
	}
	text, first, last := c.Turns[at].Text(), at, at
	if offset < 0 || offset >= len(text) {
		return "", fmt.Errorf("The offset must be from 0 to %d.", len(text)-1)
	}
	if end := min(len(text), offset+size); offset > 0 || end < len(text) {
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		return fmt.Sprintf("Turn %d of %d has %d bytes. These are from offset %d to offset %d.\n\n%s",
			number, len(c.Turns), len(text), offset, end, strings.ToValidUTF8(text[offset:end], "")), nil
	}
	for before := ""; before != text; {
		before = text
		if last+1 < len(c.Turns) {
			if longer := text + "\n\n" + c.Turns[last+1].Text(); len(longer) <= size {
				text, last = longer, last+1
			}
		}
		if first > 0 {
			if longer := c.Turns[first-1].Text() + "\n\n" + text; len(longer) <= size {
				text, first = longer, first-1
			}
		}
	}
	return fmt.Sprintf("Turns %d to %d of %d follow.\n\n%s", c.Turns[first].Number, c.Turns[last].Number, len(c.Turns), text), nil
}
