package memory

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	bolt "go.etcd.io/bbolt"
)

// NoCardError reports a session that has no card.
type NoCardError struct{ SessionID string }

func (e NoCardError) Error() string {
	return fmt.Sprintf("There is no card with the session_id %q. Search memory to find one.", e.SessionID)
}

// Read returns a thread's current card.
func (s *Store) Read(sessionID string) (card Card, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		card, err = currentCard(tx, sessionID)
		return err
	})
	return s.masked(card), err
}

// History returns every card of a thread, the current one last.
func (s *Store) History(sessionID string) (cards []Card, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		if cards, err = threadCards(tx, sessionID); err == nil && len(cards) == 0 {
			return NoCardError{sessionID}
		}
		return err
	})
	return s.allMasked(cards), err
}

// Latest returns the current cards of the repository's most recently written threads, newest first.
func (s *Store) Latest(repo string, limit int) ([]Card, error) { return s.latest(repo, limit, true) }

// LatestHandovers is Latest without drafts, whose sessions have handed nothing over yet.
func (s *Store) LatestHandovers(repo string, limit int) ([]Card, error) {
	return s.latest(repo, limit, false)
}

func (s *Store) latest(repo string, limit int, drafts bool) (cards []Card, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		recent := tx.Bucket(recentBucket).Bucket([]byte(repo))
		if recent == nil {
			return nil
		}
		cursor := recent.Cursor()
		for key, _ := cursor.Last(); key != nil && len(cards) < limit; key, _ = cursor.Prev() {
			card, err := currentCard(tx, string(key[timeBytes:]))
			if err != nil {
				return err
			}
			if drafts || !card.Draft {
				cards = append(cards, card)
			}
		}
		return nil
	})
	return s.allMasked(cards), err
}

const timeBytes = 8

func appendTime(key []byte, card Card) []byte {
	return binary.BigEndian.AppendUint64(key, uint64(card.SavedAt.UnixNano()))
}

func threadPrefix(sessionID string) []byte { return append([]byte(sessionID), 0) }
func cardKey(card Card) []byte             { return appendTime(threadPrefix(card.SessionID), card) }
func recentKey(card Card) []byte           { return append(appendTime(nil, card), card.SessionID...) }

func decodeCard(stored []byte) (card Card, err error) {
	if err := json.Unmarshal(stored, &card); err != nil {
		return card, fmt.Errorf("A card in cards.db is damaged: %w.", err)
	}
	return card, nil
}

func currentCard(tx *bolt.Tx, sessionID string) (Card, error) {
	cursor := tx.Bucket(cardsBucket).Cursor()
	var stored []byte
	key, _ := cursor.Seek(append([]byte(sessionID), 1))
	if key == nil {
		key, stored = cursor.Last()
	} else {
		key, stored = cursor.Prev()
	}
	if len(key) != len(sessionID)+1+timeBytes || !bytes.HasPrefix(key, threadPrefix(sessionID)) {
		return Card{}, NoCardError{sessionID}
	}
	return decodeCard(stored)
}

// threadCards returns a thread's cards, oldest first.
func threadCards(tx *bolt.Tx, sessionID string) (cards []Card, err error) {
	prefix, cursor := threadPrefix(sessionID), tx.Bucket(cardsBucket).Cursor()
	for key, stored := cursor.Seek(prefix); len(key) == len(prefix)+timeBytes && bytes.HasPrefix(key, prefix); key, stored = cursor.Next() {
		card, err := decodeCard(stored)
		if err != nil {
			return nil, err
		}
		cards = append(cards, card)
	}
	return slices.Clip(cards), nil
}
