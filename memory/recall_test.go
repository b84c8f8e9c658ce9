package memory_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/memory"
	"quay/memory/memorytest"
)

// recallFloors are the figures below which a set's recall has fallen.
var recallFloors = map[string]float64{"locomo": 95.4, "locomo-as-turns": 94, "bugs": 75.8, "coding": 85}

// BenchmarkRecall scores each set in the folder that QUAY_RECALL_SETS names, or else in shared/recall beside the
// checkout. A set is a folder with cards.jsonl and queries.jsonl. The sets may not be passed on, so none is here.
func BenchmarkRecall(b *testing.B) {
	folder := cmp.Or(os.Getenv("QUAY_RECALL_SETS"), filepath.Join("..", "..", "shared", "recall"))
	sets, _ := filepath.Glob(filepath.Join(folder, "*", "cards.jsonl"))
	if len(sets) == 0 {
		b.Skipf("there are no sets in %s; QUAY_RECALL_SETS names their folder", folder)
	}
	for _, cards := range sets {
		dir := filepath.Dir(cards)
		name := filepath.Base(dir)
		b.Run(name, func(b *testing.B) { scoreRecall(b, dir, must(os.ReadFile(cards)), recallFloors[name]) })
		if name == "locomo" {
			b.Run(name+"-as-turns", func(b *testing.B) { scoreRecall(b, dir, asTurns(b, cards), recallFloors[name+"-as-turns"]) })
		}
	}
}

func jsonLines[T any](path string) (all []T) {
	for decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(path)))); decoder.More(); {
		var line T
		must(0, decoder.Decode(&line))
		all = append(all, line)
	}
	return all
}

// asTurns makes a turn of every two lines of a sitting, under a card that has only its title.
func asTurns(b *testing.B, path string) []byte {
	var turns bytes.Buffer
	cards := jsonLines[memory.Card](path)
	for i, card := range cards {
		cards[i].Notes = memory.Notes{Title: card.Title}
		for lines := range slices.Chunk(strings.Split(card.Decisions, "\n"), 2) {
			must(0, json.NewEncoder(&turns).Encode(struct {
				SessionID string      `json:"session_id"`
				Turn      memory.Turn `json:"turn"`
			}{card.SessionID, memory.Turn{Prompt: lines[0], Answer: strings.Join(lines[1:], "")}}))
		}
	}
	return append(memorytest.Lines(b, cards), turns.Bytes()...)
}

func scoreRecall(b *testing.B, dir string, imported []byte, floor float64) {
	store := memory.New(b.TempDir(), nil)
	defer store.Close()
	must(store.Import(bytes.NewReader(imported)))
	questions := jsonLines[struct {
		Repo, Query string
		Relevant    []string
	}](filepath.Join(dir, "queries.jsonl"))
	var found int
	for b.Loop() {
		found = 0
		for _, question := range questions {
			hits := must(store.Search(memory.Query{Repo: question.Repo, Text: question.Query, Limit: 5}))
			if slices.ContainsFunc(hits, func(hit memory.Hit) bool { return slices.Contains(question.Relevant, hit.SessionID) }) {
				found++
			}
		}
	}
	recall := math.Round(1000*float64(found)/float64(len(questions))) / 10
	if b.ReportMetric(recall, "recall@5"); recall < floor {
		b.Errorf("recall@5 is %.1f, below %.1f", recall, floor)
	}
}
