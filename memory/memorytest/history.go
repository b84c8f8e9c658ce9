package memorytest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The size of the history that WriteHistory makes, which is 1 GB of files.
const (
	Conversations = 2000
	TurnsEach     = 50
)

// WriteHistory fills a folder with conversations that were held in project, in the form of Claude Code's files.
// A turn has 700 bytes of talk and 9 KB of a tool's output.
func WriteHistory(tb testing.TB, folder, project string) {
	quoted := func(text string) []byte {
		data, _ := json.Marshal(text) // A string always has a form.
		return data
	}
	prose, output := Cards(tb, "", 20_000), strings.Repeat("some output ", 760)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		tb.Fatal(err)
	}
	for i := range Conversations {
		var lines []byte
		for turn := range TurnsEach {
			add := func(kind, block string, text any) {
				lines = fmt.Appendf(lines, `{"type":%q,"cwd":%s,"timestamp":"2026-05-01T09:%02d:00Z","message":{"content":[{`+block+"}]}}\n", kind, quoted(project), turn, text)
			}
			n := i*TurnsEach + turn
			first, second := prose[n%len(prose)], prose[n/7%len(prose)]
			add("user", `"type":"text","text":%s`, quoted(first.Objective))
			add("user", `"type":"tool_result","content":"%s"`, output)
			add("assistant", `"type":"text","text":%s`, quoted(first.Decisions+"\n"+second.Gotchas+"\n"+second.Status))
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("c%d.jsonl", i)), lines, 0o600); err != nil {
			tb.Fatal(err)
		}
	}
}
