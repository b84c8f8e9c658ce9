package memory

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/memory/secret"
	"time"

	bolt "go.etcd.io/bbolt"
)

// The made-up secrets are assembled here so that no scanner takes this file for a leak.
var random36 = strings.Repeat("aB3", 12)

func TestNoWayInPutsASecretOnDisk(t *testing.T) {
	dir, secret := t.TempDir(), "ghp_"+random36
	store := openStore(t, dir)
	save(t, store, "a", Notes{Title: secret, Next: secret})
	store.Edit("a", Notes{Title: "t", Gotchas: secret})
	// The title is cut in the middle of the secret.
	store.Conclude(Session{ID: "b", Repo: "shop", Task: strings.Repeat("x", titleLimit-20) + "/" + secret, LastAnswer: secret})
	mustImport(t, store, `{"session_id":"c","repo":"shop","title":"`+secret+`"}`)
	stored, _ := os.ReadFile(filepath.Join(dir, "cards.db"))
	if bytes.Contains(stored, []byte(secret[:10])) || !bytes.Contains(stored, []byte("[masked]")) {
		t.Error("cards.db holds the secret, or no mask")
	}
}

func FuzzCleanTwiceChangesNothing(f *testing.F) {
	f.Add("password=sk-" + random36 + " a://b:c@d Bearer " + random36)
	f.Add(" \r\r\n\x00token: '\xff12345a' ")
	f.Fuzz(func(t *testing.T, text string) {
		card := Card{SessionID: "a", Repo: "r", Notes: Notes{Title: text, Status: text}}
		if card.clean(secret.Mask) != nil {
			return
		}
		again := card
		if err := again.clean(secret.Mask); err != nil || again != card {
			t.Errorf("%q became %q: %v", card.Notes, again.Notes, err)
		}
	})
}

func TestACardThatWasStoredInClearIsNotPassedOn(t *testing.T) {
	store := openStore(t, t.TempDir())
	old := Card{SessionID: "a", Repo: "shop", SavedAt: time.Now().UTC(), Notes: Notes{Title: "login mysql -pZq7vK2mXp9Lw", Next: "DB_PASSWORD_PROD=Zq7vK2mXp9Lw"}}
	err := store.update(func(tx *bolt.Tx) error {
		w := writer{tx: tx}
		return errors.Join(w.add(nil, old), w.finish())
	})
	card, readErr := store.Read("a")
	hits, searchErr := store.Search(Query{Repo: "shop", Text: "login"})
	var export bytes.Buffer
	if err := errors.Join(err, readErr, searchErr, store.Export(&export, true), store.Export(&export, false)); err != nil || len(hits) != 1 {
		t.Fatal(hits, err)
	}
	if told := fmt.Sprint(card, hits, &export); strings.Contains(told, "Zq7") {
		t.Errorf("in clear: %s", told)
	}
	if imported, err := store.Import(&export); err != nil || imported.Added != 0 {
		t.Errorf("its own export added %d cards: %v", imported.Added, err)
	}
}
