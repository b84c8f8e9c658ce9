package cards

import (
	"os"
	"path/filepath"
	"testing"

	"quay/memory"
	"quay/memory/memorytest"
	"quay/memory/secret"
)

// BenchmarkHistory takes in 2,000 conversations of 50 turns, in 1 GB of files, and searches them.
// The peer only reads the files.
func BenchmarkHistory(b *testing.B) {
	const conversations, turns = memorytest.Conversations, memorytest.TurnsEach
	openMasking := func() (*Cards, string) {
		c, home, _ := openInHome(b)
		c.store.Mask = secret.Mask
		return c, home
	}
	c, home := openMasking()
	memorytest.WriteHistory(b, filepath.Join(home, ".claude", "projects", "any"), home)
	b.Run("read-files", func(b *testing.B) {
		files, _ := filepath.Glob(filepath.Join(home, ".claude", "projects", "*", "*"))
		for b.Loop() {
			for _, file := range files {
				if _, err := os.ReadFile(file); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
	b.Run("add", func(b *testing.B) {
		for around := c.around; b.Loop(); {
			c, _ = openMasking()
			c.around = around
			if added, err := c.AddHistory(home); err != nil || added.Turns != conversations*turns {
				b.Fatal(added, err)
			}
		}
	})
	questions := memorytest.Questions(b, 1000)
	b.Run("search", func(b *testing.B) {
		memorytest.Latency(b, func(round int) {
			if found, err := c.Search(home, memory.Query{Text: questions[round%len(questions)]}); err != nil || found.Repo.Cards != conversations {
				b.Fatal(found.Repo, err)
			}
		})
	})
}
