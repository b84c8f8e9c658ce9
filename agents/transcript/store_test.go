package transcript

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestARunWithNoTerminalIsNoAgentsConversation(t *testing.T) {
	store, now := Store{Root: t.TempDir(), Pattern: IDMark + ".jsonl", Headless: `"source":"exec"`}, time.Now()
	agent := Agent{Prompts: []Prompt{{Text: "review the rounding", At: now}}}
	for _, c := range []struct{ source, want string }{{"exec", ""}, {"cli", "cli"}} {
		text := `{"source":"` + c.source + `"}` + "\n" + `{"timestamp":"` + now.Format(time.RFC3339Nano) + `","role":"user","text":"review the rounding"}` + "\n"
		if err := os.WriteFile(filepath.Join(store.Root, c.source+".jsonl"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := store.Identify([]Agent{agent}, nil)[0]; got.ID != c.want || got.Contested {
			t.Errorf("after a run from %s: got %+v", c.source, got)
		}
	}
}
