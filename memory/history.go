package memory

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Transcript is a conversation as it was read from its CLI's file.
type Transcript struct {
	// Session names it. If it is Prompted, the turns stand in for a Task or a LastAnswer that it lacks.
	Session
	Turns []Turn
	// Stamp changes whenever the conversation does. It is from before the reading.
	Stamp string
}

func (seen Session) stampKey() []byte { return digest(seen.Repo, seen.Conversation) }

// Unread leaves of the transcripts, which need no turns yet, those that have changed since memory read them. It
// drops those that go on in Quay, and those that are to have no card. Of a conversation that several CLIs
// share, it leaves the one under whose name memory knows it, or else the first.
func (s *Store) Unread(transcripts []Transcript) (unread []Transcript, err error) {
	if len(transcripts) == 0 {
		return nil, nil
	}
	err = s.view(func(tx *bolt.Tx) error {
		ongoing, chosen := map[string]bool{}, map[string]string{}
		err := tx.Bucket(ongoingBucket).ForEach(func(_, stored []byte) error {
			var seen Session
			if json.Unmarshal(stored, &seen) == nil {
				ongoing[seen.Conversation] = true
			}
			return nil
		})
		for _, t := range transcripts {
			if chosen[t.Conversation] == "" || tx.Bucket(conversationsBucket).Get(t.conversationKey()) != nil {
				chosen[t.Conversation] = t.ID
			}
		}
		unread = slices.DeleteFunc(slices.Clone(transcripts), func(t Transcript) bool {
			return ongoing[t.Conversation] || chosen[t.Conversation] != t.ID || t.unwanted(tx) || string(tx.Bucket(filesBucket).Get(t.stampKey())) == t.Stamp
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

// AddTranscripts takes in conversations that were held outside Quay, all of them or none. One that has no card, or
// that has gone on since its card, gets an automatic one, dated by its last turn. They are indexed by Index, or
// else by the next search.
func (s *Store) AddTranscripts(transcripts []Transcript) (added Added, err error) {
	transcripts = slices.Clone(transcripts)
	for i, t := range transcripts {
		t.Prompted = true
		transcripts[i] = t.cleaned(s.Mask)
	}
	err = s.update(func(tx *bolt.Tx) error {
		for _, t := range transcripts {
			if t.unwanted(tx) {
				continue
			}
			t.ID = t.thread(tx)
			if err := s.addCard(tx, t); err != nil {
				return err
			}
			turns, err := t.keep(tx)
			if err != nil {
				return err
			}
			added.Conversations, added.Turns = added.Conversations+min(turns, 1), added.Turns+turns
		}
		dropMapped(tx)
		return nil
	})
	if err != nil {
		return Added{}, err
	}
	return added, nil
}

// Index brings a repository's index up to date now.
func (s *Store) Index(repo string) error { return s.catchUp(repo) }

// cleaned is what may be stored of the transcript.
func (t Transcript) cleaned(mask func(string) string) Transcript {
	var turns []Turn
	for _, turn := range t.Turns {
		if turn = turn.cleaned(mask); turn.Prompt != "" || turn.Answer != "" {
			turns = append(turns, turn)
		}
	}
	if t.Prompted && len(turns) > 0 {
		t.Task, t.LastAnswer = cmp.Or(t.Task, turns[0].Prompt), cmp.Or(t.LastAnswer, turns[len(turns)-1].Answer)
	}
	t.Prompted = false
	t.Session, t.Turns = t.trimmed(mask), turns
	return t
}

func (s *Store) addCard(tx *bolt.Tx, t Transcript) error {
	history, err := threadCards(tx, t.ID)
	if err != nil || len(t.Turns) == 0 {
		return err
	}
	card, at := t.card(history), t.Turns[len(t.Turns)-1].At
	if len(history) > 0 && !at.After(history[len(history)-1].SavedAt) || card.clean(s.Mask) != nil {
		return nil
	}
	if at.Unix() <= 0 || at.After(time.Now()) {
		at = time.Now()
	}
	_, err = s.revise(tx, card, at)
	return err
}

// keep stores the cleaned turns under the thread ID, if that has a card, and notes that they have been read.
func (t Transcript) keep(tx *bolt.Tx) (added int, err error) {
	if card, noCard := currentCard(tx, t.ID); noCard == nil {
		added, err = keepConversation(tx, card, Conversation{Origin{t.Kind, t.Conversation, t.Dir}, t.Turns})
		err = errors.Join(err, t.settleName(tx))
	}
	if err != nil || t.Stamp == "" {
		return added, err
	}
	return added, tx.Bucket(filesBucket).Put(t.stampKey(), []byte(t.Stamp))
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
