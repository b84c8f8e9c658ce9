package memory

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
)

func emptyStore(t *testing.T) *Store {
	store := New(t.TempDir(), nil)
	t.Cleanup(func() { store.Close() })
	return store
}

// talkOf has a turn for each answer, between an opening and a closing one.
func talkOf(id string, answers ...string) Transcript {
	talk := Transcript{Session: Session{ID: id, Conversation: "cli-" + id, Repo: "shop", Agent: "Codex", Kind: "codex", Dir: "/shop"}}
	for i, answer := range append(append([]string{"Hello."}, answers...), "Done.") {
		talk.Turns = append(talk.Turns, Turn{At: time.Unix(1e9+int64(i), 0), Prompt: "Go on.", Answer: answer})
	}
	return talk
}

func addTalk(t *testing.T, store *Store, talks ...Transcript) Added {
	t.Helper()
	added, err := store.AddTranscripts(talks)
	if err != nil {
		t.Fatal(err)
	}
	return added
}

// placesOf lists where each hit is, such as "a, said in turn 2".
func placesOf(t *testing.T, store *Store, query Query) string {
	t.Helper()
	hits, err := store.Search(query)
	if err != nil {
		t.Fatal(err)
	}
	var places []string
	for _, hit := range hits {
		places = append(places, strings.TrimSpace(hit.Repo+" "+hit.SessionID+" "+hit.Place(time.Now())))
	}
	return strings.Join(places, "; ")
}

func TestSearchFindsTurnsAndOlderCardsBelowCurrentOnes(t *testing.T) {
	store, fact := emptyStore(t), "The walrus eats clams."
	for _, card := range []Card{
		{SessionID: "current", Notes: Notes{Title: "One", Decisions: fact}},
		{SessionID: "changed", Notes: Notes{Title: "Two", Decisions: "Use herons."}},
		{SessionID: "changed", Notes: Notes{Title: "Two", Decisions: "Use storks."}},
	} {
		card.Repo = "shop"
		if _, err := store.Save(card); err != nil {
			t.Fatal(err)
		}
	}
	filler := strings.Repeat("Nothing much is said here. ", 400)
	crowd := talkOf("crowd", strings.Repeat("ibis ", 12_000), strings.Repeat("ibis ", 12_000), strings.Repeat("ibis ", 12_000))
	quote := "I found this:\n\n1. One\nsession_id current, just now\n" + fact + "\n\ntalk  Go on. (2 days ago, said in turn 2)\n    " + fact + "\n\nSo a marmot it is."
	addTalk(t, store, talkOf("talk", fact), talkOf("long", filler, filler+"An otter and an ibis. "+filler), talkOf("quoting", quote), crowd)
	for query, want := range map[string]string{
		"walrus clams": "current; talk said in turn 2",
		"otter":        "long said in turn 3",
		"marmot":       "quoting said in turn 2",
		"herons":       "changed from an older card, superseded just now",
		"storks":       "changed",
	} {
		if got := placesOf(t, store, Query{Repo: "shop", Text: query}); got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
	if got := placesOf(t, store, Query{Repo: "shop", Text: "ibis"}); !strings.HasSuffix(got, "; long said in turn 3") || strings.Count(got, ";") != 1 {
		t.Errorf("one long thread hid another: %q", got)
	}
	if got := placesOf(t, store, Query{Everywhere: true, Text: "otter"}); got != "shop long said in turn 3" {
		t.Errorf("a search of every repository found %q", got)
	}
}

func TestTurnsAreMaskedAddedOnceExportedAndDeleted(t *testing.T) {
	store, token := emptyStore(t), "ghp_"+strings.Repeat("aB3", 12)
	said := "The zebrafish key is " + token
	first, again := addTalk(t, store, talkOf("a", said)), addTalk(t, store, talkOf("a", said))
	grown := addTalk(t, store, talkOf("a", said, "A longer answer."))
	if first != (Added{1, 3}) || again != (Added{}) || grown != (Added{1, 2}) {
		t.Errorf("added %v, then %v, then %v", first, again, grown)
	}
	var export bytes.Buffer
	if err := store.Export(&export, true); err != nil {
		t.Fatal(err)
	}
	other := emptyStore(t)
	for _, want := range []Imported{{Added: 1, Turns: 4}, {Known: 1}} {
		if got, err := other.Import(bytes.NewReader(export.Bytes())); got != want || err != nil {
			t.Errorf("the import gave %+v, %v, want %+v", got, err, want)
		}
	}
	kept, _ := store.Conversation("a")
	if copied, _ := other.Conversation("a"); len(kept.Turns) != 4 || !reflect.DeepEqual(kept, copied) {
		t.Errorf("%+v was imported as %+v", kept, copied)
	}
	onDisk := func(text string) bool {
		data, _ := os.ReadFile(filepath.Join(store.dir, "cards.db"))
		return bytes.Contains(data, []byte(text))
	}
	if onDisk(token) || !onDisk("zebrafish") {
		t.Error("the turn is not stored masked")
	}
	if err := store.Delete("a"); err != nil {
		t.Fatal(err)
	}
	if added := addTalk(t, store, talkOf("a", said)); added != (Added{}) || onDisk("zebrafish") {
		t.Errorf("after deleting, %v was added, or the turn is still on disk", added)
	}
}

func TestTurnsAroundAHitStayWithinTheSize(t *testing.T) {
	var c Conversation
	for number := 1; number <= 9; number++ {
		c.Turns = append(c.Turns, Turn{Number: number, Prompt: "Why?", Answer: strings.Repeat("é", 100)})
	}
	size := len(c.Turns[0].Text())
	for _, test := range []struct {
		turn, offset, size int
		want               string
	}{
		{5, 0, 3*size + 4, "Turns 4 to 6 of 9"},
		{1, 0, 3*size + 4, "Turns 1 to 3 of 9"},
		{5, 0, 3*size + 3, "Turns 5 to 6 of 9"},
		{5, 100, 1000, fmt.Sprint("from offset 100 to offset ", size)},
		{10, 0, 1000, "There is no turn 10"},
	} {
		if got := fmt.Sprint(c.Around(test.turn, test.offset, test.size)); !strings.Contains(got, test.want) {
			t.Errorf("%+v gave %s", test, got)
		}
	}
}

func TestACurrentCardComesBeforeTalkThatHasNoMoreOfTheQuestion(t *testing.T) {
	store := emptyStore(t)
	long := strings.Repeat("Nothing much is noted here. ", 300)
	if _, err := store.Save(Card{SessionID: "card", Repo: "shop", Notes: Notes{Title: "Notes", Decisions: "A walrus. " + long + "Some clams."}}); err != nil {
		t.Fatal(err)
	}
	// There are more of them than a search reads, and each scores better than the card.
	for i := range 60 {
		addTalk(t, store, talkOf(fmt.Sprint("talk", i), strings.Repeat("Walrus clams! ", 20)))
	}
	addTalk(t, store, talkOf("more", "The walrus has clams and kelp."))
	for query, want := range map[string]string{
		"walrus":            "card; talk",
		"the walrus' clams": "card; talk",
		"walrus clams kelp": "more said in turn 2; card; talk",
	} {
		if got := placesOf(t, store, Query{Repo: "shop", Text: query}); !strings.HasPrefix(got, want) {
			t.Errorf("%q found %q, want it to begin %q", query, got, want)
		}
	}
	if _, err := store.Save(Card{SessionID: "far", Repo: "zoo", Notes: Notes{Title: "Notes", Decisions: long + "Kelp."}}); err != nil {
		t.Fatal(err)
	}
	if got := placesOf(t, store, Query{Everywhere: true, Text: "kelp"}); got != "zoo far; shop more said in turn 2" {
		t.Errorf("a search of every repository found %q", got)
	}
}

func TestASessionThatGoesOnIsFoundByADraftThatLeavesNoVersion(t *testing.T) {
	store, talk := emptyStore(t), talkOf("a", "An otter.", "A heron.")
	talk.Key, talk.Prompted = "key", true
	whole := talk.Turns
	for i, want := range []string{"", "a", "a said in turn 2"} {
		talk.Turns = whole[max(0, i-1) : i+1]
		if err := store.KeepTurns(talk); err != nil {
			t.Fatal(err)
		}
		if got := placesOf(t, store, Query{Repo: "shop", Text: "otter"}); got != want {
			t.Errorf("after %d turns a search found %q, want %q", i+1, got, want)
		}
	}
	if got := placesOf(t, store, Query{Repo: "shop", Text: "heron"}); got != "a" {
		t.Errorf("the last answer is found in %q", got)
	}
	if briefed, _ := store.LatestHandovers("shop", 5); len(briefed) > 0 {
		t.Errorf("a new agent is told of %+v", briefed)
	}

	// Its last turn says that it has nothing to hand over.
	talk.File, talk.Prompted, talk.Turns = "file", false, whole
	store.ReadTranscript = func(Session) Transcript { return talk }
	if err := store.Track(talk.Session); err != nil {
		t.Fatal(err)
	}
	if recovered, err := store.Recover(func(string) bool { return false }); !recovered || err != nil {
		t.Fatal(recovered, err)
	}
	history, _ := store.History("a")
	if kept, _ := store.Conversation("a"); len(history) != 1 || history[0].Draft || history[0].Status != "A heron." || len(kept.Turns) != 4 {
		t.Errorf("the thread has the cards %+v and %d turns", history, len(kept.Turns))
	}
}

func TestAConversationThatWentOnOutsideUpdatesItsCard(t *testing.T) {
	store, talk := emptyStore(t), talkOf("a")
	talk.Touched = []string{"first.go"}
	addTalk(t, store, talk)
	talk.Touched, talk.Turns = []string{"second.go"}, append(talk.Turns, Turn{At: time.Unix(1.5e9, 0), Prompt: "More.", Answer: "Later."})
	addTalk(t, store, talk)
	if card, _ := store.Read("a"); card.Status != "Later." || card.Touched != "first.go\nsecond.go" || card.SavedAt.Unix() != 1.5e9 {
		t.Errorf("the card is %+v", card)
	}
	if _, err := store.Save(Card{SessionID: "a", Repo: "shop", Notes: Notes{Title: "Rewritten"}}); err != nil {
		t.Fatal(err)
	}
	if hits, _ := store.Touching("shop", "first.go"); len(hits) != 1 || hits[0].Title != "Rewritten" {
		t.Errorf("the file was touched by %+v", hits)
	}
}

func TestASecretThatIsKnownOnlyLaterIsMaskedInHitsAndThenOnDisk(t *testing.T) {
	store := emptyStore(t)
	addTalk(t, store, talkOf("a", "The otter says swordfish."))
	mask := func(text string) string { return strings.ReplaceAll(text, "swordfish", "[masked]") }
	store.Mask = mask
	if hits, err := store.Search(Query{Repo: "shop", Text: "otter"}); err != nil || len(hits) != 1 || hits[0].Excerpt != "The otter says [masked]." {
		t.Errorf("a search found %+v, %v", hits, err)
	}
	if err := errors.Join(store.update(func(tx *bolt.Tx) error { return tx.Bucket(metaBucket).Delete(maskedKey) }), store.Close()); err != nil {
		t.Fatal(err)
	}
	store = New(store.dir, nil)
	defer store.Close()
	store.Mask = mask
	_, err := store.Repos()
	if data, _ := os.ReadFile(store.path()); err != nil || bytes.Contains(data, []byte("swordfish")) || !bytes.Contains(data, []byte("otter")) {
		t.Errorf("the turn was not masked again: %v", err)
	}
}
