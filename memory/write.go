package memory

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
)

// Save makes card the current one of its thread, and returns it as stored. The card is on disk when Save returns.
// Saving what the thread already says adds nothing to its history.
func (s *Store) Save(card Card) (saved Card, err error) {
	card.Draft = false
	err = s.update(func(tx *bolt.Tx) error {
		saved, err = s.revise(tx, card, time.Now())
		return err
	})
	if err == nil {
		s.indexSoon(saved.Repo)
	}
	return saved, err
}

// Edit replaces what an existing thread says with the user's own words.
func (s *Store) Edit(sessionID string, notes Notes) (Card, error) {
	card, err := s.Read(sessionID)
	if err != nil {
		return card, err
	}
	card.Notes, card.Author = notes, ByUser
	return s.Save(card)
}

// revise is Save within a transaction.
func (s *Store) revise(tx *bolt.Tx, card Card, at time.Time) (Card, error) {
	card.SavedAt = at.UTC()
	if err := card.clean(s.Mask); err != nil {
		return card, err
	}
	var history []Card
	if current, err := currentCard(tx, card.SessionID); err == nil {
		if current.Notes == card.Notes && current.Draft == card.Draft {
			return current, nil
		}
		if current.Draft {
			if err := tx.Bucket(cardsBucket).Delete(cardKey(current)); err != nil {
				return card, err
			}
		}
		// A thread stays in its repository, and its order holds when the clock is set back.
		card.Repo, card.SavedAt = current.Repo, after(current.SavedAt, card.SavedAt)
		history = []Card{current}
	} else if !errors.As(err, new(NoCardError)) {
		return card, err
	}
	w := writer{tx: tx}
	if err := w.add(history, card); err != nil {
		return card, err
	}
	return card, w.finish()
}

// after returns now, or the instant after earlier if that is later.
func after(earlier, now time.Time) time.Time {
	if now.After(earlier) {
		return now
	}
	return earlier.Add(time.Nanosecond)
}

// writer adds cards in one transaction, and then brings their repositories' lists into line.
type writer struct {
	tx *bolt.Tx
	// replaced and current are the cards that have stopped and started standing for their threads.
	replaced, current []Card
}

// add stores new cards of the thread whose cards so far end with history. Call it once for a thread.
func (w *writer) add(history []Card, cards ...Card) error {
	for _, card := range cards {
		stored, err := json.Marshal(card)
		if err != nil {
			return fmt.Errorf("The card cannot be stored: %w.", err)
		}
		if err := w.tx.Bucket(cardsBucket).Put(cardKey(card), stored); err != nil {
			return err
		}
	}
	newest := slices.MaxFunc(cards, bySavedAt)
	if len(history) > 0 {
		current := history[len(history)-1]
		if current.SavedAt.After(newest.SavedAt) {
			return nil
		}
		w.replaced = append(w.replaced, current)
	}
	w.current = append(w.current, newest)
	return nil
}

func bySavedAt(a, b Card) int { return a.SavedAt.Compare(b.SavedAt) }

func (w *writer) finish() error {
	// bbolt splits pages only on commit, so many inserts out of key order take quadratic time.
	slices.SortFunc(w.current, func(a, b Card) int {
		if order := bySavedAt(a, b); order != 0 {
			return order
		}
		return strings.Compare(a.SessionID, b.SessionID)
	})
	growth, logged := map[string]int{}, map[string]bool{}
	for i, card := range slices.Concat(w.replaced, w.current) {
		recent, err := w.tx.Bucket(recentBucket).CreateBucketIfNotExists([]byte(card.Repo))
		if err != nil {
			return err
		}
		if i < len(w.replaced) {
			growth[card.Repo]--
			err = recent.Delete(recentKey(card))
		} else {
			growth[card.Repo]++
			err = recent.Put(recentKey(card), nil)
		}
		if err == nil && !logged[card.SessionID] {
			logged[card.SessionID] = true
			err = logChange(w.tx, card)
		}
		if err != nil {
			return err
		}
	}
	for name, more := range growth {
		if err := updateRepo(w.tx, name, func(repo *repoRecord) { repo.Cards += more }); err != nil {
			return err
		}
	}
	return nil
}

// changeNonceBytes random bytes make each change unique, so that an index can tell the log it followed from a
// restored or replaced one with as many entries.
const changeNonceBytes = 8

func logChange(tx *bolt.Tx, card Card) error {
	changes, err := tx.Bucket(changesBucket).CreateBucketIfNotExists([]byte(card.Repo))
	if err != nil {
		return err
	}
	changes.FillPercent = 1
	number, err := changes.NextSequence()
	if err != nil {
		return err
	}
	nonce := make([]byte, changeNonceBytes)
	rand.Read(nonce)
	return changes.Put(binary.BigEndian.AppendUint64(nil, number), slices.Concat(nonce, []byte(card.SessionID)))
}
