package memory

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Transcript is a conversation as it was read from its CLI's file.
type Transcript struct {
	// Session names it. Its Task and LastAnswer are not needed.
	Session
	Turns []Turn
	// Stamp is what StampOf gave before the file was read.
	Stamp string
}

// StampOf changes whenever a file does. It is empty for one that is not there.
func StampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

func (seen Session) fileKey() []byte { return digest(seen.Repo, seen.File) }

// Unread leaves of the sessions those whose files have changed since memory read them. It drops those that go on
// in Quay, which are read when they end, and those that are to have no card.
func (s *Store) Unread(sessions []Session) (unread []Session, err error) {
	if len(sessions) == 0 {
		return nil, nil
	}
	err = s.view(func(tx *bolt.Tx) error {
		ongoing := map[string]bool{}
		err := tx.Bucket(ongoingBucket).ForEach(func(_, stored []byte) error {
			var seen Session
			if json.Unmarshal(stored, &seen) == nil {
				ongoing[seen.Conversation] = true
			}
			return nil
		})
		unread = slices.DeleteFunc(slices.Clone(sessions), func(seen Session) bool {
			return ongoing[seen.Conversation] || seen.unwanted(tx) || bytes.Equal(tx.Bucket(filesBucket).Get(seen.fileKey()), []byte(StampOf(seen.File)))
		})
		return err
	})
	return unread, err
}

// unwanted reports that the user deleted the session's thread, or that it ended in Quay with nothing to hand over.
func (seen Session) unwanted(tx *bolt.Tx) bool {
	thread := seen.thread(tx)
	_, noCard := currentCard(tx, thread)
	return wasDeleted(tx, thread) || noCard != nil && tx.Bucket(conversationsBucket).Get(seen.conversationKey()) != nil
}

// Added counts what AddTranscripts found to be new.
type Added struct{ Conversations, Turns int }

// AddTranscripts takes in conversations that were held outside Quay, all of them or none. One that has no card gets
// an automatic one, dated by its last turn. They are indexed by Index, or else by the next search.
func (s *Store) AddTranscripts(transcripts []Transcript) (added Added, err error) {
	for _, t := range transcripts {
		t.clean(s.Mask)
	}
	err = s.update(func(tx *bolt.Tx) error {
		w := writer{tx: tx}
		for _, t := range transcripts {
			if t.unwanted(tx) {
				continue
			}
			t.ID = t.thread(tx)
			if _, err := currentCard(tx, t.ID); errors.As(err, new(NoCardError)) && len(t.Turns) > 0 {
				card := t.firstCard(s.Mask)
				if card.clean(s.Mask) != nil {
					t.Turns = nil // Nothing in it can be read.
				} else if err := errors.Join(w.add(nil, card), t.settleName(tx)); err != nil {
					return err
				}
			}
			turns, err := t.keep(tx)
			if err != nil {
				return err
			}
			added.Conversations, added.Turns = added.Conversations+min(turns, 1), added.Turns+turns
		}
		return w.finish()
	})
	if err != nil {
		return Added{}, err
	}
	return added, nil
}

// Index brings a repository's index up to date now.
func (s *Store) Index(repo string) error { return s.catchUp(repo) }

func (t Transcript) clean(mask func(string) string) {
	for i, turn := range t.Turns {
		t.Turns[i] = turn.cleaned(mask)
	}
}

func (t Transcript) firstCard(mask func(string) string) Card {
	last := t.Turns[len(t.Turns)-1]
	t.Task, t.LastAnswer = t.Turns[0].Prompt, last.Answer
	card := t.trimmed(mask).card(nil)
	if card.SavedAt = last.At; last.At.Unix() <= 0 || last.At.After(time.Now()) {
		card.SavedAt = time.Now().UTC()
	}
	return card
}

// keep stores the cleaned turns under the thread ID, if that has a card, and notes that the file has been read.
func (t Transcript) keep(tx *bolt.Tx) (added int, err error) {
	if card, noCard := currentCard(tx, t.ID); noCard == nil {
		added, err = keepConversation(tx, card, Conversation{Origin{t.Kind, t.Conversation, t.Dir}, t.Turns})
	}
	if err != nil || t.Stamp == "" {
		return added, err
	}
	return added, tx.Bucket(filesBucket).Put(t.fileKey(), []byte(t.Stamp))
}

func keepConversation(tx *bolt.Tx, card Card, c Conversation) (added int, err error) {
	if added, err = addTurns(tx, card.SessionID, c.Turns); err == nil && added > 0 {
		err = logChange(tx, card)
	}
	if err == nil && c.Origin.Conversation != "" {
		err = putJSON(tx.Bucket(originsBucket), []byte(card.SessionID), c.Origin)
	}
	return added, err
}
