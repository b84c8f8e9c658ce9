package memory

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func wantOnNoFile(t *testing.T, dir string, words ...string) {
	t.Helper()
	filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		for _, word := range words {
			if bytes.Contains(content, []byte(word)) {
				t.Errorf("%s holds %q", strings.TrimPrefix(path, dir), word)
			}
		}
		return nil
	})
}

func TestDeletingLeavesNoByteOfAThread(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir)
	mustImport(t, store, numberedCards(200))
	for _, notes := range []Notes{{Title: "qzfirst"}, {Title: "t", Gotchas: strings.Repeat("qzlong ", 9000)}, {Title: "qzlast"}} {
		save(t, store, "qzname", notes)
		wantFound(t, store, "qzfirst qzlong qzlast", "qzname")
	}
	store.Close()
	store = openStore(t, dir)
	if err := store.Delete("qzname"); err != nil {
		t.Fatal(err)
	}
	wantOnNoFile(t, dir, "qzfirst", "qzlong", "qzlast", "qzname")
	wantFound(t, store, "w7w", "s7")
	store.Close()
	wantOnNoFile(t, dir, "qzfirst", "qzlong", "qzlast", "qzname")
	if cards, err := openStore(t, dir).Latest("shop", 999); len(cards) != 200 {
		t.Errorf("%d cards are left: %v", len(cards), err)
	}
}

func TestTheEndOfItsSessionDoesNotBringADeletedThreadBack(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir)
	save(t, store, "a", Notes{Title: "own"})
	store.Delete("a")
	store.Close()
	store = openStore(t, dir)
	seen := Session{Task: "qzprompt", LastAnswer: "qzanswer"}
	if card := conclude(t, store, seen); card.Title != "" {
		t.Errorf("it came back as %+v", card)
	}
	save(t, store, "a", Notes{Title: "later"})
	if card := conclude(t, store, seen); card.Notes != (Notes{Title: "later"}) {
		t.Errorf("the agent's new card became %+v", card)
	}
}

func TestWhatTheFirstReleaseLeftInClearGoes(t *testing.T) {
	dir, token := t.TempDir(), "Zq7vK2mXp9Lw"
	store := openStore(t, dir)
	save(t, store, "gone", Notes{Title: "qzgone", Status: strings.Repeat("qzgone ", 30_000)})
	card := save(t, store, "kept", Notes{Title: "walrus"})
	wantFound(t, store, "qzgone", "gone")
	store.Close()

	db, err := bolt.Open(filepath.Join(dir, "cards.db"), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	err = db.Update(func(tx *bolt.Tx) error {
		older := card
		older.Status, older.SavedAt = "mysql -u root -p"+token, card.SavedAt.Add(-time.Hour)
		stored, _ := json.Marshal(older)
		gone, _ := currentCard(tx, "gone")
		w := writer{tx: tx, replaced: []Card{gone}}
		return errors.Join(tx.Bucket(cardsBucket).Put(cardKey(older), stored), tx.Bucket(cardsBucket).Delete(cardKey(gone)), w.finish(),
			tx.Bucket(metaBucket).Delete([]byte("masked")))
	})
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}

	store = openStore(t, dir)
	if cards, err := store.History("kept"); len(cards) != 2 || cards[0].Status != "mysql -u root -p[masked]" || cards[1] != card {
		t.Errorf("the thread is %+v: %v", cards, err)
	}
	wantOnNoFile(t, dir, token, "qzgone")
	wantFound(t, store, "walrus", "kept")
}

func TestAResumedConversationFindsTheDeletedThreadThatItHadBeforeItWasNamed(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir)
	save(t, store, "unnamed", Notes{Title: "own"})
	seen := Session{ID: "unnamed", Key: "1", Conversation: "c", Repo: "shop", Task: "qzprompt"}
	store.Track(seen)
	store.Conclude(seen)
	seen.ID, seen.Key = "named", "2"
	store.Track(seen)
	store.Delete("unnamed")
	store.Track(seen)
	store.Conclude(seen)
	if got := titles(store.Latest("shop", 9)); got != nil {
		t.Errorf("it came back as %q", got)
	}
	wantOnNoFile(t, dir, "qzprompt")
}

func TestADeletionThatWasCutShortEndsAtTheNextOpening(t *testing.T) {
	dir := t.TempDir()
	store := openStore(t, dir)
	save(t, store, "qzname", Notes{Title: "t", Status: strings.Repeat("qzlong ", 9000)})
	wantFound(t, store, "qzlong", "qzname")
	store.update(func(tx *bolt.Tx) error {
		_, err := removeThread(tx, "qzname")
		return err
	})
	store.Close()
	wantFound(t, openStore(t, dir), "qzlong")
	wantOnNoFile(t, dir, "qzlong", "qzname")
}
