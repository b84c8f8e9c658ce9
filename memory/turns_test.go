package memory

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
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
	quote := "I found this:\n\n1. One\nsession_id current, just now\n" + fact + "\n\nSo a marmot it is."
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
