package memory

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func indexFiles(t *testing.T, dir, pattern string) []string {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(dir, "index", "*", pattern))
	if len(files) == 0 {
		t.Fatalf("the index has no %s", pattern)
	}
	return files
}

func numberedCards(count int) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"session_id":"s%d","repo":"shop","title":"card w%dw","status":"filler text"}`+"\n", i, i)
	}
	return lines.String()
}

func TestDamagedIndexIsRebuilt(t *testing.T) {
	rewrite := func(pattern string, change func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			for _, file := range indexFiles(t, dir, pattern) {
				content, _ := os.ReadFile(file)
				os.WriteFile(file, change(content), 0o600)
			}
		}
	}
	scramble := func(from int) func([]byte) []byte {
		return func(content []byte) []byte {
			rand.NewChaCha8([32]byte{}).Read(content[from:])
			return content
		}
	}
	for name, damage := range map[string]func(*testing.T, string){
		"missing":         func(_ *testing.T, dir string) { os.RemoveAll(filepath.Join(dir, "index")) },
		"segment missing": func(t *testing.T, dir string) { os.Remove(indexFiles(t, dir, "*.zap")[0]) },
		"segment cut":     rewrite("*.zap", func(content []byte) []byte { return content[:len(content)/2] }),
		"segment empty":   rewrite("*.zap", func([]byte) []byte { return nil }),
		"segment zeroed inside": rewrite("*.zap", func(content []byte) []byte {
			clear(content[len(content)/4 : len(content)/2])
			return content
		}),
		"segment scrambled":    rewrite("*.zap", scramble(0)),
		"root scrambled":       rewrite("root.bolt", scramble(0)),
		"root pages scrambled": rewrite("root.bolt", scramble(2*os.Getpagesize())),
		"root cut":             rewrite("root.bolt", func(content []byte) []byte { return content[:3*os.Getpagesize()] }),
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := os.MkdirTemp("", "quay-memory")
			t.Cleanup(func() { os.RemoveAll(dir) }) // On Windows a damaged file stays open, which would fail t.TempDir.
			store := openStore(t, dir)
			mustImport(t, store, numberedCards(40))
			store.Close()
			damage(t, dir)
			store = openStore(t, dir)
			for i := range 40 {
				wantFound(t, store, fmt.Sprintf("w%dw", i), fmt.Sprint("s", i))
			}
		})
	}
}

func TestIndexOfOtherCardsIsRebuilt(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	for folder, title := range map[string]string{dir: "walrus", other: "penguin"} {
		store := openStore(t, folder)
		save(t, store, "a", Notes{Title: title})
		wantFound(t, store, title, "a")
		store.Close()
	}
	if err := os.Rename(filepath.Join(other, "cards.db"), filepath.Join(dir, "cards.db")); err != nil {
		t.Fatal(err)
	}
	store := openStore(t, dir)
	wantFound(t, store, "penguin", "a")
	wantFound(t, store, "walrus")
}

func TestRebuildShowsProgressAndSoundIndexIsKept(t *testing.T) {
	dir, count := t.TempDir(), indexBatch+100
	var reports []Progress
	open := func() *Store {
		reports = nil
		return New(dir, func(progress Progress) { reports = append(reports, progress) })
	}
	store := open()
	mustImport(t, store, numberedCards(count))
	save(t, store, "late", Notes{Title: "not indexed before the stop"})
	store.Close()
	if want := []Progress{{Repo: "shop", Done: 0, Total: count}, {Repo: "shop", Done: indexBatch, Total: count}, {Repo: "shop", Done: count, Total: count}}; !slices.Equal(reports, want) {
		t.Errorf("reported %v, want %v", reports, want)
	}

	store = open()
	defer store.Close()
	wantFound(t, store, "w7w", "s7")
	wantFound(t, store, "indexed", "late")
	if reports != nil {
		t.Errorf("a sound index was rebuilt: %v", reports)
	}
}

// Whatever is saved, deleted, searched and reopened, search agrees with a plain map: current cards newest
// first, and then the threads whose older cards match.
func TestSearchFollowsRandomWrites(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(6, 6)), t.TempDir()
	store, model := openStore(t, dir), map[string]string{}
	animals := []string{"walrus", "penguin", "heron", "otter"}
	written, ever := map[string]int{}, map[string][]string{}
	for round := range 150 {
		id, animal := fmt.Sprint("s", random.IntN(5)), animals[random.IntN(len(animals))]
		switch step := random.IntN(10); {
		case step < 4:
			save(t, store, id, Notes{Title: animal})
			if model[id] != animal {
				model[id], written[id] = animal, round
				ever[id] = append(ever[id], animal)
			}
		case step < 6:
			if err := store.Delete(id); (err == nil) != (model[id] != "") {
				t.Fatalf("deleting %s, which is %q: %v", id, model[id], err)
			}
			delete(model, id)
			delete(ever, id)
		case step < 7:
			store.Close()
			store = openStore(t, dir)
		default:
			var want, older []string
			for id, title := range model {
				if title == animal {
					want = append(want, id)
				} else if slices.Contains(ever[id], animal) {
					older = append(older, id)
				}
			}
			slices.SortFunc(want, func(a, b string) int { return written[b] - written[a] })
			slices.Sort(older)
			got := found(t, store, animal)
			slices.Sort(got[min(len(want), len(got)):])
			if want = append(want, older...); !slices.Equal(got, want) {
				t.Errorf("%q found %q, want %q", animal, got, want)
			}
		}
	}
}
