// Package memorytest makes large sets of cards and questions for benchmarks. Their sentences are the comments of Go's
// standard library: real technical prose that every machine running the benchmarks has, and that ranking was never
// tuned to.
package memorytest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"quay/memory"
)

type comment struct{ file, text string }

var comments = sync.OnceValues(func() (all []comment, err error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	seen := map[string]bool{}
	err = fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
			return err
		}
		code, err := fs.ReadFile(source, path)
		for line := range strings.Lines(string(code)) {
			text, isComment := strings.CutPrefix(strings.TrimSpace(line), "// ")
			if isComment && !seen[text] && len(text) < 120 && len(strings.Fields(text)) >= 8 {
				seen[text] = true
				all = append(all, comment{path, text})
			}
		}
		return err
	})
	return all, err
})

func load(tb testing.TB) []comment {
	tb.Helper()
	all, err := comments()
	if err != nil || len(all) < 1000 {
		tb.Fatalf("found %d comments in Go's source: %v", len(all), err)
	}
	return all
}

// Cards returns the same count cards every time, of about 800 bytes each.
func Cards(tb testing.TB, repo string, count int) []memory.Card {
	all, random := load(tb), rand.New(rand.NewPCG(1, 1))
	cards := make([]memory.Card, count)
	for i := range cards {
		near := all[random.IntN(len(all)-10):]
		join := func(from, to int) string {
			var lines []string
			for _, comment := range near[from:to] {
				lines = append(lines, comment.text)
			}
			return strings.Join(lines, "\n")
		}
		cards[i] = memory.Card{SessionID: fmt.Sprintf("%s-%d", repo, i), Repo: repo, Notes: memory.Notes{
			Title: join(0, 1), Objective: join(1, 3), Status: join(3, 5), Decisions: join(5, 8), Gotchas: join(8, 10), Touched: near[0].file,
		}}
	}
	return cards
}

// Questions returns count questions of eight or more words. Every fourth has a typo.
func Questions(tb testing.TB, count int) []string {
	all, random := load(tb), rand.New(rand.NewPCG(2, 2))
	questions := make([]string, count)
	for i := range questions {
		words := strings.Fields(all[random.IntN(len(all))].text)
		for at, word := range words {
			if i%4 == 0 && len(word) >= 6 {
				words[at] = word[:2] + word[3:]
				break
			}
		}
		questions[i] = strings.Join(words, " ")
	}
	return questions
}

// Lines gives cards in the format of an import.
func Lines(tb testing.TB, cards []memory.Card) []byte {
	var lines bytes.Buffer
	for _, card := range cards {
		if err := json.NewEncoder(&lines).Encode(card); err != nil {
			tb.Fatal(err)
		}
	}
	return lines.Bytes()
}
