package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var now = time.Now().Truncate(time.Second).Add(-time.Minute + 500*time.Millisecond)

func after(seconds int) time.Time { return now.Add(time.Duration(seconds) * time.Second) }

func line(role string, seconds int, text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(`{"timestamp":%q,"message":{"role":%q,"content":[{"type":"text","text":%s}]}}`+"\n", after(seconds).Format(time.RFC3339Nano), role, quoted)
}

func storeOf(t testing.TB, pattern string, files map[string]string) Store {
	store := Store{Root: filepath.Join(t.TempDir(), "a [home]"), Pattern: pattern}
	for name, text := range files {
		path := filepath.Join(store.Root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return store
}

func asked(seconds int, text, screen string) Agent {
	return Agent{Prompts: []Prompt{{At: after(seconds), Text: text}}, Dir: "/project", Screen: screen}
}

func TestWhoseConversationIsWhich(t *testing.T) {
	const long = "Rename the parser's <Token> type,\n\tand \"update\" every caller in the tree"
	edited := func(text, screen string) []Agent {
		return []Agent{{Prompts: []Prompt{{At: now, Text: text, Screen: screen}}}}
	}
	within := func(id, text, screen string) []Agent {
		return []Agent{{Prompts: []Prompt{{At: now, Text: text, In: id}}, Screen: screen}}
	}
	for _, c := range []struct {
		name   string
		files  map[string]string
		agents []Agent
		want   string // a "?" marks a contested match
	}{
		{"each its own", map[string]string{"a": line("user", 1, "one"), "b": line("user", 1, "two")}, []Agent{asked(0, "two", ""), asked(0, "one", "")}, "b a"},
		{"an older prompt is not this one", map[string]string{"a": line("user", -1, "yes") + line("assistant", 1, "done")}, []Agent{asked(0, "yes", "")}, "-"},
		{"nor is an answer", map[string]string{"a": line("assistant", 1, "yes")}, []Agent{asked(0, "yes", "")}, "-"},
		{"a short prompt must be whole", map[string]string{"a": line("user", 1, "yes, and more")}, []Agent{asked(0, "yes", "")}, "-"},
		{"a longer one may follow a draft", map[string]string{"a": line("user", 1, "so [from the user #1] go on")}, []Agent{asked(0, "[from the user #1] go on", "")}, "a"},
		{"a long one may be wrapped", map[string]string{"a": line("user", 1, "<q>"+long+" </q>")}, []Agent{asked(0, long, "")}, "a"},
		{"an edited one is read off the screen", map[string]string{"a": line("user", 1, "fix the build now")}, edited("", "│ > fix the bu │\n│ ild now │"), "a"},
		{"or known by its start", map[string]string{"a": line("user", 1, long[:60]+" new "+long[60:])}, edited(long+"new", "[Pasted text]"), "a"},
		{"a subagent repeats its parent", map[string]string{"a": `{"source":{"subagent":{}}}` + "\n" + line("user", 1, "go")}, []Agent{asked(0, "go", "")}, "-"},
		{"a name that would be a flag", map[string]string{"--yolo": line("user", 1, "go")}, []Agent{asked(0, "go", "")}, "-"},
		{"a torn last line", map[string]string{"a": line("user", 1, "go") + `{"timest`}, []Agent{asked(0, "go", "")}, "a"},
		{
			"twins by their answers",
			map[string]string{"a": line("user", 1, "go") + line("assistant", 2, "**Left** it is"), "b": line("user", 1, "go") + line("assistant", 2, "Right it is")},
			[]Agent{asked(0, "go", "Right it is"), asked(0, "go", "Left it is")}, "b? a?",
		},
		{
			"twins by their folders",
			map[string]string{"a": `{"cwd":"/other"}` + "\n" + line("user", 1, "go"), "b": `{"cwd":"/project"}` + "\n" + line("user", 2, "go")},
			[]Agent{asked(0, "go", "")}, "b?",
		},
		{"twins never share", map[string]string{"a": line("user", 3, "go")}, []Agent{asked(0, "go", ""), asked(2, "go", "")}, "- a?"},
		{"whoever spoke last", map[string]string{"a": line("user", 1, "go") + line("user", 5, "on")}, []Agent{asked(1, "go", ""), asked(3, "on", "")}, "- a?"},
		{"a reply to a dialog is not a prompt made elsewhere", map[string]string{"other": line("user", 1, "yes") + line("assistant", 2, "OK")}, within("own", "yes", "OK"), "-"},
		{"nor is a word on the screen", map[string]string{"other": line("user", 600, "continue")}, edited("", "Press Enter to continue"), "-"},
		{"nor a launch prompt that waits behind a dialog", map[string]string{"other": line("user", 600, long)}, []Agent{asked(0, long, "Trust this folder?")}, "-"},
		{"a late one counts once its answer shows", map[string]string{"a": line("user", 600, "go") + line("assistant", 601, "Left it is")}, []Agent{asked(0, "go", "Left it is")}, "a"},
		{"or in the agent's own conversation", map[string]string{"own": line("user", 600, "yes")}, within("own", "yes", ""), "own"},
		{"a move is known by its answer", map[string]string{"a": line("user", 1, "yes") + line("assistant", 2, "Left it is")}, within("own", "yes", "Left it is"), "a"},
		{"or by a prompt of some length", map[string]string{"a": line("user", 1, long)}, within("own", long, ""), "a"},
		{"not one that is occupied", map[string]string{"occupied": line("user", 1, "go")}, []Agent{asked(0, "go", "")}, "-"},
		{
			"the newest prompt that is anywhere",
			map[string]string{"a": line("user", 1, "first"), "b": line("user", 3, "second")},
			[]Agent{{Prompts: []Prompt{{At: now, Text: "first"}, {At: after(2), Text: "second"}, {At: after(4), Text: "/help"}}}}, "b",
		},
	} {
		var got []string
		for _, match := range storeOf(t, IDMark, c.files).Identify(c.agents, []string{"occupied"}) {
			switch {
			case match.ID == "":
				match.ID = "-"
			case match.Contested:
				match.ID += "?"
			}
			got = append(got, match.ID)
		}
		if got := strings.Join(got, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

// Pi writes nothing until it has an answer, so the user's own Pi, given the same prompt, can be first.
func TestAMatchIsProvisionalUntilItsAnswerShows(t *testing.T) {
	files := map[string]string{"outside": line("user", 1, "go") + line("assistant", 2, "Right it is")}
	if got := storeOf(t, IDMark, files).Identify([]Agent{asked(0, "go", "Working")}, nil)[0]; got.Confirmed {
		t.Errorf("with no answer on the screen: %+v", got)
	}
	files["own"] = line("user", 2, "go") + line("assistant", 9, "Left it is")
	if got := storeOf(t, IDMark, files).Identify([]Agent{asked(0, "go", "Left it is")}, nil)[0]; got.ID != "own" || !got.Confirmed {
		t.Errorf("with one: %+v", got)
	}
}

// The real Codex, Gemini, Pi and Copilot are tested end to end. These are the published shapes of the others.
func TestOtherShapes(t *testing.T) {
	for name, shape := range map[string]func(time.Time) string{
		"Antigravity": func(at time.Time) string {
			return `{"type":"USER_INPUT","created_at":"` + at.Format(time.RFC3339) + `","content":"<USER_REQUEST>\ngo\n</USER_REQUEST>\n<ADDITIONAL_METADATA>more"}`
		},
		"Kiro": func(at time.Time) string {
			return fmt.Sprintf(`{"kind":"Prompt","data":{"content":[{"kind":"text","data":"go"}],"meta":{"timestamp":%d}}}`, at.Unix())
		},
		"Grok": func(at time.Time) string {
			return fmt.Sprintf(`{"timestamp":%d,"params":{"update":{"sessionUpdate":"user_message_chunk","content":{"type":"text","text":"go"}}}}`, at.Unix())
		},
	} {
		store := storeOf(t, "*/x-"+IDMark+"/log", map[string]string{"p/x-old/log": shape(after(-1)), "p/x-new/log": shape(now)})
		if got := store.Identify([]Agent{asked(0, "go", "")}, nil)[0]; got.ID != "new" || got.Contested {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func FuzzEntries(f *testing.F) {
	f.Add([]byte(line("user", 1, "go") + `{"timestamp": 17, "text":`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, e := range entriesSince(data, now) {
			if e.precedes(now) || letters(strings.Join(e.texts, "")) != strings.Join(e.texts, "") {
				t.Errorf("%+v", e)
			}
		}
	})
}

// One look at a store of 5,000 old conversations and a present one of 10 MB.
func BenchmarkIdentify(b *testing.B) {
	old := line("assistant", -9, strings.Repeat("words ", 300))
	files := map[string]string{}
	for i := range 5000 {
		files[fmt.Sprintf("%d/%d", i%200, i)] = ""
	}
	files["0/present"] = strings.Repeat(old, 10<<20/len(old)) + line("user", 1, "go")
	store := storeOf(b, "*/"+IDMark, files)
	for name := range files {
		if name != "0/present" {
			_ = os.Chtimes(filepath.Join(store.Root, name), after(-99), after(-99))
		}
	}
	for b.Loop() {
		if store.Identify([]Agent{asked(0, "go", "")}, nil)[0].ID != "present" {
			b.Fatal("not found")
		}
	}
}
