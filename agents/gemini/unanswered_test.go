package gemini

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestAConversationThatAnotherGeminiDeletedIsPutBack(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be deleted there")
	}
	const header, prompt, answer = `{"sessionId":"a"}` + "\n", `{"type":"user"}` + "\n", `{"type":"gemini"}` + "\n"
	chats, now := t.TempDir(), time.Now()
	path := filepath.Join(chats, "session-a.jsonl")
	add := func(line string) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		file.WriteString(line)
		file.Close()
	}
	drivers := []unanswered{{now, map[string]*heldFile{}}, {now, map[string]*heldFile{}}}
	want := func(when string, after time.Duration, text string) {
		t.Helper()
		for _, u := range drivers {
			u.look(chats, now.Add(after))
		}
		if got, _ := os.ReadFile(path); string(got) != text {
			t.Fatalf("%s it has %q", when, got)
		}
	}
	add(header)
	want("at first", 0, header)
	os.Remove(path)
	want("after a deletion", time.Hour, header)
	add(prompt)
	os.Remove(path)
	add(answer)
	want("after a deletion in the middle of a turn", time.Hour, header+prompt+answer)
	want("with its answer", time.Hour, header+prompt+answer)
	want("later", 2*time.Hour, header+prompt+answer)
	os.Remove(path)
	want("after the user's own deletion", 2*time.Hour, "")
}
