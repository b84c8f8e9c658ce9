package memory_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/blevesearch/bleve/v2"
	_ "github.com/blevesearch/bleve/v2/analysis/lang/en"

	"quay/memory"
	"quay/memory/memorytest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func BenchmarkMemory(b *testing.B) {
	questions := memorytest.Questions(b, 1000)
	for _, count := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			cards, dir := memorytest.Cards(b, "repo", count), b.TempDir()
			lines := memorytest.Lines(b, cards)
			b.Run("import", func(b *testing.B) {
				for b.Loop() {
					store := memory.New(b.TempDir(), nil)
					must(store.Import(bytes.NewReader(lines)))
					store.Close()
				}
			})
			store := memory.New(dir, nil)
			defer store.Close()
			must(store.Import(bytes.NewReader(lines)))
			b.Run("search", func(b *testing.B) {
				memorytest.Latency(b, func(round int) {
					must(store.Search(memory.Query{Repo: "repo", Text: questions[round%len(questions)]}))
				})
			})
			b.Run("search-stock-bleve", func(b *testing.B) { benchmarkStockBleve(b, cards, questions) })
			b.Run("capture", func(b *testing.B) {
				memorytest.Latency(b, func(round int) {
					card := cards[round%count]
					card.Status = fmt.Sprint("round ", round)
					must(store.Save(card))
				})
			})
		})
	}
}

// benchmarkStockBleve is the peer: Bleve's English analyser, match query and highlighter.
func benchmarkStockBleve(b *testing.B, cards []memory.Card, questions []string) {
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer = "en"
	index := must(bleve.New(filepath.Join(b.TempDir(), "index"), mapping))
	defer index.Close()
	for chunk := range slices.Chunk(cards, 2000) {
		batch := index.NewBatch()
		for _, card := range chunk {
			must(0, batch.Index(card.SessionID, card.Notes))
		}
		must(0, index.Batch(batch))
	}
	memorytest.Latency(b, func(round int) {
		request := bleve.NewSearchRequestOptions(bleve.NewMatchQuery(questions[round%len(questions)]), memory.DefaultLimit, 0, false)
		request.Highlight = bleve.NewHighlight()
		must(index.Search(request))
	})
}
