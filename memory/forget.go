package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// maskingVersion grows when the rules for secrets learn new forms, and the stored cards are then masked again.
const maskingVersion = "2"

// digest stands for names that must be recognised and not kept.
func digest(names ...string) []byte {
	sum := sha256.Sum256([]byte(strings.Join(names, "\x00")))
	return sum[:]
}

func wasDeleted(tx *bolt.Tx, sessionID string) bool {
	return tx.Bucket(deletedBucket).Get(digest(sessionID)) != nil
}

// Delete removes a thread with its whole history and its turns, from the store and from its files. Conclude never writes to it again.
func (s *Store) Delete(sessionID string) error {
	s.deleting.Lock()
	defer s.deleting.Unlock()
	var repos []string
	err := s.update(func(tx *bolt.Tx) (err error) {
		repos, err = removeThread(tx, sessionID)
		return err
	})
	if err != nil {
		return err
	}
	// An index keeps a removed card's words until some later merge, so it is built again.
	for _, repo := range repos {
		err = errors.Join(err, s.dropIndex(repo))
		s.indexSoon(repo)
	}
	if err == nil {
		err = s.withCards(s.scrub)
	}
	if err != nil {
		return fmt.Errorf("The card is deleted, but its bytes stay on the disk until Quay next starts: %w.", err)
	}
	return nil
}

// removeThread returns the repositories whose indexes may hold removed text.
func removeThread(tx *bolt.Tx, sessionID string) (repos []string, err error) {
	history, err := threadCards(tx, sessionID)
	if err != nil {
		return nil, err
	}
	if len(history) == 0 {
		return nil, NoCardError{sessionID}
	}
	for _, card := range history {
		if err := tx.Bucket(cardsBucket).Delete(cardKey(card)); err != nil {
			return nil, err
		}
	}
	w := writer{tx: tx, replaced: history[len(history)-1:]}
	if err := w.finish(); err != nil {
		return nil, err
	}
	// A thread may have moved between repositories, and an earlier deletion may have failed half way in any.
	all, err := allRepos(tx)
	for _, repo := range all {
		if changes := tx.Bucket(changesBucket).Bucket([]byte(repo.Name)); changes != nil {
			logged, failed := deleteWhere(changes, func(change []byte) bool { return string(change[changeNonceBytes:]) == sessionID })
			if err = errors.Join(err, failed); logged || tx.Bucket(metaBucket).Get(scrubKey) != nil {
				repos = append(repos, repo.Name)
			}
		}
	}
	_, failed := deleteWhere(tx.Bucket(ongoingBucket), func(stored []byte) bool {
		var seen Session
		return json.Unmarshal(stored, &seen) != nil || seen.thread(tx) == sessionID
	})
	return repos, errors.Join(err, failed, removeTurns(tx, sessionID), tx.Bucket(deletedBucket).Put(digest(sessionID), present), tx.Bucket(metaBucket).Put(scrubKey, present))
}

func deleteWhere(bucket *bolt.Bucket, matches func(value []byte) bool) (found bool, err error) {
	var keys [][]byte
	cursor := bucket.Cursor()
	for key, value := cursor.First(); key != nil; key, value = cursor.Next() {
		if matches(value) {
			keys = append(keys, bytes.Clone(key))
		}
	}
	for _, key := range keys {
		err = errors.Join(err, bucket.Delete(key))
	}
	return len(keys) > 0, err
}

// scrub zeroes every page of the file that is not in use. bbolt writes a changed page afresh elsewhere, so
// those are the only places where removed text can be.
func (s *Store) scrub(db *bolt.DB) error {
	// A reader may still be using a page that a later write has freed.
	s.readers.Lock()
	defer s.readers.Unlock()
	file, err := os.OpenFile(s.path(), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	return db.Update(func(tx *bolt.Tx) error {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		size := db.Info().PageSize
		zeros, content := make([]byte, size), make([]byte, size)
		for id := range int(info.Size()) / size {
			page, err := tx.Page(id) // It is nil past the last page, where a write that was cut short may have been.
			if err == nil && (page == nil || page.Type == "free") {
				if _, err = file.ReadAt(content, int64(id*size)); err == nil && !bytes.Equal(content, zeros) {
					_, err = file.WriteAt(zeros, int64(id*size))
				}
			}
			if err != nil {
				return err
			}
		}
		if err := file.Sync(); err != nil {
			return err
		}
		return tx.Bucket(metaBucket).Delete(scrubKey)
	})
}

// catchUpOnForgetting runs as the store opens, before any index has. It masks what older rules left in clear,
// and ends a deletion that was cut short.
func (s *Store) catchUpOnForgetting(db *bolt.DB) error {
	var masked, unscrubbed bool
	err := db.View(func(tx *bolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		masked, unscrubbed = string(meta.Get(maskedKey)) == maskingVersion, meta.Get(scrubKey) != nil
		return nil
	})
	if err == nil && !masked {
		err = db.Update(func(tx *bolt.Tx) error {
			return errors.Join(addBuckets(tx), s.maskStored(tx), tx.Bucket(metaBucket).Put(maskedKey, []byte(maskingVersion)))
		})
	}
	if err != nil || masked && !unscrubbed {
		return err
	}
	indexes, _ := os.ReadDir(filepath.Join(s.dir, indexFolder))
	for _, index := range indexes {
		if os.RemoveAll(filepath.Join(s.dir, indexFolder, index.Name())) != nil {
			return nil // The cards can be used meanwhile, and the next start tries again.
		}
	}
	return s.scrub(db)
}

// maskStored masks every version of every card and every turn in place, and leaves the store to be scrubbed.
func (s *Store) maskStored(tx *bolt.Tx) error {
	return errors.Join(
		rewrite(tx.Bucket(cardsBucket), s.masked), rewrite(tx.Bucket(turnsBucket), s.maskedTurn),
		tx.Bucket(metaBucket).Put(scrubKey, present))
}

// rewrite stores the values that change alters. It passes over a damaged one, of which whoever reads it is told.
func rewrite[T comparable](bucket *bolt.Bucket, change func(T) T) (err error) {
	changed, cursor := map[string]T{}, bucket.Cursor()
	for key, stored := cursor.First(); key != nil; key, stored = cursor.Next() {
		var before T
		if json.Unmarshal(stored, &before) != nil {
			continue
		}
		if after := change(before); after != before {
			changed[string(key)] = after
		}
	}
	for key, value := range changed {
		err = errors.Join(err, putJSON(bucket, []byte(key), value))
	}
	return err
}
