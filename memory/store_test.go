package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func openStore(t testing.TB, dir string) *Store {
	store := New(dir, nil)
	t.Cleanup(func() { store.Close() })
	return store
}

func save(t testing.TB, store *Store, id string, notes Notes) Card {
	t.Helper()
	card, err := store.Save(Card{SessionID: id, Repo: "shop", Notes: notes, Author: ByAgent})
	if err != nil {
		t.Fatal(err)
	}
	return card
}

func found(t testing.TB, store *Store, text string) (ids []string) {
	t.Helper()
	hits, err := store.Search(Query{Repo: "shop", Text: text})
	if err != nil {
		t.Fatalf("searching for %q: %v", text, err)
	}
	for _, hit := range hits {
		ids = append(ids, hit.SessionID)
	}
	return ids
}

func wantFound(t testing.TB, store *Store, text string, want ...string) {
	t.Helper()
	if got := found(t, store, text); !slices.Equal(got, want) {
		t.Errorf("%q found %q, want %q", text, got, want)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one that says %q", err, part)
	}
}

func titles(cards []Card, err error) (titles []string) {
	if err != nil {
		return []string{err.Error()}
	}
	for _, card := range cards {
		titles = append(titles, card.Title)
	}
	return titles
}

func TestNewTouchesNoFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "memory")
	if err := New(dir, nil).Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("an unused store made its folder: %v", err)
	}
}

func TestNewerCardSupersedesAndOlderStaysInHistory(t *testing.T) {
	store := openStore(t, t.TempDir())
	save(t, store, "a", Notes{Title: "first", Gotchas: "walrus"})
	save(t, store, "ab", Notes{Title: "neighbour"})
	wantFound(t, store, "walrus", "a")
	save(t, store, "a", Notes{Title: "second", Gotchas: "penguin"})
	save(t, store, "a", Notes{Title: "second", Gotchas: "penguin"})

	wantFound(t, store, "walrus", "a")
	wantFound(t, store, "penguin", "a")
	if got := titles(store.History("a")); !slices.Equal(got, []string{"first", "second"}) {
		t.Errorf("history is %q", got)
	}
	if got := titles(store.Latest("shop", 5)); !slices.Equal(got, []string{"second", "neighbour"}) {
		t.Errorf("latest are %q", got)
	}
	if repo, _ := store.RepoNamed("shop"); repo.Cards != 2 {
		t.Errorf("the repo counts %d threads, want 2", repo.Cards)
	}
}

func TestCardSavedAfterClockWentBackIsStillCurrent(t *testing.T) {
	store := openStore(t, t.TempDir())
	later := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	mustImport(t, store, `{"session_id":"a","repo":"shop","title":"earlier","saved_at":"`+later+`"}`)
	save(t, store, "a", Notes{Title: "newer"})
	if card, _ := store.Read("a"); card.Title != "newer" {
		t.Errorf("the current card is %q", card.Title)
	}
}

func TestEditKeepsHistoryAndDeleteRemovesIt(t *testing.T) {
	store := openStore(t, t.TempDir())
	save(t, store, "a", Notes{Title: "walrus"})
	save(t, store, "b", Notes{Title: "walrus too"})
	if card, err := store.Edit("a", Notes{Title: "walrus, edited"}); err != nil || card.Author != ByUser {
		t.Fatalf("edited to %+v, %v", card, err)
	}
	if got := titles(store.History("a")); len(got) != 2 {
		t.Errorf("history is %q", got)
	}
	found(t, store, "walrus")
	if err := store.Delete("a"); err != nil {
		t.Fatal(err)
	}
	wantFound(t, store, "walrus", "b")
	_, err := store.History("a")
	wantError(t, err, `no card with the session_id "a"`)
	_, err = store.Edit("a", Notes{Title: "back"})
	wantError(t, err, "no card")
	if repo, _ := store.RepoNamed("shop"); repo.Cards != 1 {
		t.Errorf("the repo counts %d threads, want 1", repo.Cards)
	}
}

func TestBadCardsAreRefusedAndChangeNothing(t *testing.T) {
	store := openStore(t, t.TempDir())
	save(t, store, "a", Notes{Title: "kept"})
	for part, card := range map[string]Card{
		"needs a title":      {SessionID: "a", Repo: "shop", Notes: Notes{Title: " \x1b\n"}},
		"limit is 262144":    {SessionID: "a", Repo: "shop", Notes: Notes{Title: "t", Status: strings.Repeat("x", MaxCardBytes)}},
		"needs a session_id": {Repo: "shop", Notes: Notes{Title: "t"}},
		"control character":  {SessionID: "a\x00b", Repo: "shop", Notes: Notes{Title: "t"}},
	} {
		_, err := store.Save(card)
		wantError(t, err, part)
	}
	if got := titles(store.Latest("shop", 5)); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("latest are %q", got)
	}
}

func TestCardsHoldNoTerminalControls(t *testing.T) {
	card := save(t, openStore(t, t.TempDir()), "a", Notes{Title: "\x1b[1;32mtwo\x1b\nlines", Next: "a\x1b[201~\u009b\r\nb\tc\rd"})
	if card.Title != "two lines" || card.Next != "a\nb\tc\nd" {
		t.Errorf("stored %q and %q", card.Title, card.Next)
	}
}

func TestFoldersWithOneNameStayApart(t *testing.T) {
	store := openStore(t, t.TempDir())
	mustImport(t, store, `{"session_id":"old","repo":"api","title":"imported"}`)
	for _, step := range []struct {
		path, name string
		cards      int
	}{{"/job/api", "api", 1}, {"/play/api", "play/api", 0}, {"/other/play/api", "play/api-2", 0}, {"/job/api", "api", 1}} {
		repo, err := store.Claim(filepath.FromSlash(step.path))
		if err != nil || repo.Name != step.name || repo.Cards != step.cards {
			t.Errorf("%s is %+v, %v; want %s with %d cards", step.path, repo, err, step.name, step.cards)
		}
	}
}

func TestUnknownRepoListsThoseWithCards(t *testing.T) {
	store := openStore(t, t.TempDir())
	_, err := store.RepoNamed("shop")
	wantError(t, err, "No repo has any cards yet")
	save(t, store, "a", Notes{Title: "t"})
	store.Claim("/empty")
	_, err = store.RepoNamed("shp")
	wantError(t, err, `no repo named "shp". These have cards: shop.`)
	if repo, err := store.RepoNamed("Shop"); repo.Name != "shop" {
		t.Errorf("Shop is %+v, %v", repo, err)
	}
}

func TestUnreadableCardsAreLeftAlone(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("on Windows bolt pads any file that it opens with zeros, and never closes one that made it panic")
	}
	for part, spoil := range map[string]func(path string){
		"needs a newer Quay": func(path string) {
			db, _ := bolt.Open(path, 0o600, nil)
			db.Update(func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Put(formatKey, []byte("2")) })
			db.Close()
		},
		"is damaged": func(path string) {
			content, _ := os.ReadFile(path)
			clear(content[2*os.Getpagesize():])
			os.WriteFile(path, content, 0o600)
		},
		"is empty, though it has held cards": func(path string) {
			store := openStore(t, filepath.Dir(path))
			wantFound(t, store, "lighthouse")
			store.Close()
			os.Truncate(path, 0)
		},
		"invalid database": func(path string) { os.WriteFile(path, []byte(strings.Repeat("junk", 9000)), 0o600) },
	} {
		dir := t.TempDir()
		store, path := openStore(t, dir), filepath.Join(dir, "cards.db")
		save(t, store, "a", Notes{Title: "t"})
		store.Close()
		spoil(path)
		before, _ := os.ReadFile(path)
		_, err := openStore(t, dir).Save(Card{SessionID: "b", Repo: "shop", Notes: Notes{Title: "t"}})
		wantError(t, err, part)
		if after, _ := os.ReadFile(path); !slices.Equal(before, after) {
			t.Errorf("%s: the file was changed", part)
		}
	}
}

// The first release wrote this file. It must open, whole, in every later one.
func TestFormatOneOpens(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "cards.db"), gunzip(t, "testdata/format1.db.gz"), 0o600); err != nil {
		t.Fatal(err)
	}
	store := openStore(t, dir)
	want, _ := os.ReadFile("testdata/format1.jsonl")
	if got := export(t, store, true); got != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("it holds\n%s\nwant\n%s", got, want)
	}
	wantFound(t, store, "rounding", "s1")
}

func TestEveryAcknowledgedCardIsFoundAtOnce(t *testing.T) {
	store := openStore(t, t.TempDir())
	var group sync.WaitGroup
	for agent := range 4 {
		group.Go(func() {
			for round := range 10 {
				id, word := fmt.Sprint("agent", agent), fmt.Sprintf("a%dr%d", agent, round)
				if _, err := store.Save(Card{SessionID: id, Repo: "shop", Notes: Notes{Title: word}}); err != nil {
					t.Error(err)
				}
				if hits, err := store.Search(Query{Repo: "shop", Text: word}); len(hits) != 1 || hits[0].SessionID != id {
					t.Errorf("%s found %v, %v", word, hits, err)
				}
			}
		})
	}
	group.Wait()
}
