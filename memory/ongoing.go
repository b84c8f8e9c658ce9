package memory

import (
	"encoding/json"
	"errors"
	"os"

	bolt "go.etcd.io/bbolt"
)

// Track keeps what has been seen of a session that is still going on, so that Recover can write its card if
// Conclude is never called. Nothing of it is searched or shown.
func (s *Store) Track(seen Session) error {
	seen = seen.trimmed(s.Mask)
	stored, err := json.Marshal(seen)
	if err != nil {
		return err
	}
	return s.update(func(tx *bolt.Tx) error {
		if seen.Empty() && seen.File == "" || wasDeleted(tx, seen.thread(tx)) {
			return seen.settle(tx)
		}
		return tx.Bucket(ongoingBucket).Put([]byte(seen.Key), stored)
	})
}

// Recover concludes the tracked sessions that are not going on any more, and reports whether there were any.
func (s *Store) Recover(goesOn func(key string) bool) (recovered bool, err error) {
	if _, err := os.Stat(s.path()); err != nil {
		return false, nil // Memory has never been used.
	}
	var sessions []Session
	err = s.view(func(tx *bolt.Tx) error {
		return tx.Bucket(ongoingBucket).ForEach(func(_, stored []byte) error {
			var seen Session
			if json.Unmarshal(stored, &seen) == nil {
				sessions = append(sessions, seen)
			}
			return nil
		})
	})
	for _, seen := range sessions {
		if !goesOn(seen.Key) {
			recovered, err = true, errors.Join(err, s.conclude(seen))
		}
	}
	return recovered, err
}

// ThreadOf returns the thread that a session writes to.
func (s *Store) ThreadOf(seen Session) (sessionID string, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		sessionID = seen.thread(tx)
		return nil
	})
	return sessionID, err
}

// thread is ID, unless nothing was ever written under that and the conversation had another thread before it was
// resumed: it may have had a card before its CLI named it.
func (seen Session) thread(tx *bolt.Tx) string {
	earlier := tx.Bucket(conversationsBucket).Get(seen.conversationKey())
	if _, err := currentCard(tx, seen.ID); earlier == nil || err == nil || wasDeleted(tx, seen.ID) {
		return seen.ID
	}
	return string(earlier)
}

func (seen Session) conversationKey() []byte { return digest(seen.Repo, seen.Agent, seen.Conversation) }

// settle stops tracking the session, and notes which thread its conversation has.
func (seen Session) settle(tx *bolt.Tx) error {
	return errors.Join(seen.settleName(tx), tx.Bucket(ongoingBucket).Delete([]byte(seen.Key)))
}

func (seen Session) settleName(tx *bolt.Tx) error {
	if seen.Conversation == "" {
		return nil
	}
	return tx.Bucket(conversationsBucket).Put(seen.conversationKey(), []byte(seen.thread(tx)))
}
