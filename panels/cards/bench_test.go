package cards

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/memory"
	"quay/memory/memorytest"
	"quay/memory/secret"
)

// BenchmarkHistory takes in 2,000 conversations of 50 turns, in 1 GB of files, and searches them.
// The peer only reads the files.
func BenchmarkHistory(b *testing.B) {
	const conversations, turns = 2000, 50
	openMasking := func() (*Cards, string) {
		c, home, _ := openInHome(b)
		c.store.Mask = secret.Mask
		return c, home
	}
	c, home := openMasking()
	quoted := func(text string) string {
		data, _ := json.Marshal(text)
		return string(data)
	}
	prose := memorytest.Cards(b, "", 20_000)
	output := claudeLine(home, "user", `[{"type":"tool_result","content":"`+strings.Repeat("some output ", 760)+`"}]`)
	for i := range conversations {
		var lines strings.Builder
		for turn := range turns {
			n := i*turns + turn
			first, second := prose[n%len(prose)], prose[n/7%len(prose)]
			lines.WriteString(claudeLine(home, "user", quoted(first.Objective)) + output +
				claudeLine(home, "assistant", `[{"type":"text","text":`+quoted(first.Decisions+"\n"+second.Gotchas+"\n"+second.Status)+`}]`))
		}
		writeTranscript(b, home, fmt.Sprint("c", i), lines.String())
	}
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
