package bench

import (
	"fmt"
	"path/filepath"
	"testing"

	"quay/cmd/quay/e2e/rig"
	"quay/memory/memorytest"
)

// BenchmarkMemoryInterfaces times memory from outside. The peers are an MCP call and a process that do no work.
func BenchmarkMemoryInterfaces(b *testing.B) {
	questions := memorytest.Questions(b, 1000)
	for _, count := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			q := rig.New(b).StandIns("claude")
			cards := memorytest.Cards(b, filepath.Base(q.Project), count)
			q.WriteFile("cards.jsonl", string(memorytest.Lines(b, cards)))
			q.Run("memory", "import", "cards.jsonl")
			measure := func(name string, call func(question string, round int)) {
				b.Run(name, func(b *testing.B) {
					memorytest.Latency(b, func(round int) { call(questions[round%len(questions)], round) })
				})
			}
			command := func(question string, _ int) { q.Run("memory", "search", "--", question) }
			measure("command-version", func(string, int) { q.Run("--version") })
			measure("command-alone", command)

			agent := q.Serve().Agent("claude", "bench")
			call := func(tool string, args any) {
				if result := agent.Call(tool, args); result.IsError {
					b.Fatal(result.Text)
				}
			}
			measure("command-served", command)
			measure("mcp-list", func(string, int) { call("panel_list", struct{}{}) })
			measure("mcp-search", func(question string, _ int) { call("memory_search", rig.MemorySearch{Query: question}) })
			measure("mcp-capture", func(_ string, round int) { call("memory_capture", cards[round%count].Notes) })
			measure("mcp-capture-then-search", func(question string, round int) {
				call("memory_capture", cards[round%count].Notes)
				call("memory_search", rig.MemorySearch{Query: question})
			})
		})
	}
}
