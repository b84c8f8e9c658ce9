package settings

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"quay/agents"
)

func TestUpdateChangesOnlyTheValue(t *testing.T) {
	for _, c := range []struct {
		name, before string
		change       func(*Settings)
		after        string
	}{
		{"a value between comments", "# mine\n  font_family   =  \"a\"  # why\nodd = 1\n",
			func(s *Settings) { s.FontFamily = "b" }, "# mine\n  font_family   =  'b'  # why\nodd = 1\n"},
		{"a new key goes above the first table", "font_family = 'a'\n\n[keys]\n",
			func(s *Settings) { s.HistoryLines = 5 }, "font_family = 'a'\nhistory_lines = 5\n\n[keys]\n"},
		{"a new key goes under its commented default", "version = 1\n# font_size = 13\n# more\n",
			func(s *Settings) { s.FontSize = 14.5 }, "version = 1\n# font_size = 13\nfont_size = 14.5\n# more\n"},
		{"a new table, with the file's line ends", "font_family = 'a'\r\n",
			func(s *Settings) { s.Keys["pane.zoom"] = "F11" }, "font_family = 'a'\r\n\r\n[keys]\r\n'pane.zoom' = 'F11'\r\n"},
		{"dotted keys stay dotted", "keys.a = 'F1'\nfont_family = 'a'\n",
			func(s *Settings) { s.Keys["b"] = "F2" }, "keys.a = 'F1'\nkeys.b = 'F2'\nfont_family = 'a'\n"},
		{"an inline table stays inline", "keys = { a = 'F1' } # mine\n",
			func(s *Settings) { s.Keys["b"] = "F2" }, "keys = {a = 'F1', b = 'F2'} # mine\n"},
		{"a removed key leaves its comment", "[keys]\na = 'F1' # mine\nb = 'F2'\nc = 'F3'\n",
			func(s *Settings) { delete(s.Keys, "a"); delete(s.Keys, "b") }, "[keys]\n# mine\nc = 'F3'\n"},
		{"a value of several lines", "font_family = '''\na\n[keys]\n''' # mine\n",
			func(s *Settings) { s.FontFamily = "b" }, "font_family = 'b' # mine\n"},
		{"a described CLI is left alone", "[[cli]]\nkind = 'x' # mine\ncommand = [\n  'x', # too\n]\n",
			func(s *Settings) { s.Notifications = false }, "notifications = false\n[[cli]]\nkind = 'x' # mine\ncommand = [\n  'x', # too\n]\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			store := openWith(t, c.before)
			update(t, store, c.change)
			if got := read(t, store.generalPath()); got != c.after {
				t.Errorf("got\n%s\nwant\n%s", got, c.after)
			}
		})
	}
}

func TestAnyRunOfUpdatesReadsBackAndKeepsTheComments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"", "a", "b.c", `C:\x`, "it's \"q\"", "é\n# not a comment\n[x]", "\t\x7f"}
	word := func() string { return words[random.IntN(len(words))] }
	name := func() string { return words[1+random.IntN(3)] }
	store := openWith(t, "# one\nkeys.a = 'F1' # two\n[[cli]] # three\nkind = 'x'\ncommand = ['x']\n")
	write(t, store.projectsPath(), "[projects.a] # four\nenv = {a = '1'} # five\n[projects.'b.c'.env]\na = '2' # six")
	for range 150 {
		var want *Settings
		update(t, store, func(s *Settings) {
			switch random.IntN(7) {
			case 0:
				s.FontFamily = word()
			case 1:
				s.Keys[word()] = word()
			case 2:
				delete(s.Keys, word())
			case 3:
				s.CLIs = []agents.Custom{{Kind: "y", Command: []string{"y", word()}}}[:random.IntN(2)]
			case 4:
				delete(s.Projects, folderOf(name()))
			default:
				s.Projects[folderOf(name())] = Project{Env: map[string]string{name(): word(), name(): word()}, WorktreeSetup: word()}
			}
			want = s
		})
		if diff := cmp.Diff(want, Open(store.dir).Current(), cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	}
	text := read(t, store.generalPath()) + read(t, store.projectsPath())
	for _, comment := range []string{"one", "two", "three", "four", "five", "six"} {
		if !strings.Contains(text, "# "+comment) {
			t.Errorf("the comment %q is gone from\n%s", comment, text)
		}
	}
}

// FuzzEdit checks that any file either gives an error that names it, or takes an edit.
func FuzzEdit(f *testing.F) {
	f.Add(string(generalTemplate), "zoom", "F11")
	f.Add("keys.a = 'x' # c\r\n[[cli]]\nkind='x'\ncommand=['x']", "a", "\n")
	f.Add("keys = {a = \"\"\"\nx\"\"\"}\n[ other . 'x' ]", "", "'")
	f.Fuzz(func(t *testing.T, text, key, value string) {
		d, err := parseDocument("settings.toml", []byte(text), generalFile{formatVersion, Default()})
		if err != nil {
			if !strings.Contains(err.Error(), "settings.toml") {
				t.Fatal(err)
			}
			return
		}
		key, value = strings.ToValidUTF8(key, ""), strings.ToValidUTF8(value, "")
		want := generalFile{d.value.Version, *d.value.clone()}
		want.Keys[key], want.FontFamily = value, value
		// A refusal loses nothing; a wrong result would.
		if edited, err := d.withValue(want); err == nil && (edited.value.Keys[key] != value || edited.value.FontFamily != value) {
			t.Fatalf("got %+v", edited.value)
		}
	})
}

func BenchmarkSaveVariables(b *testing.B) {
	for _, count := range []int{10, 500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			env := map[string]string{}
			for i := range count {
				env[fmt.Sprint("VARIABLE_", i)] = strings.Repeat("x", 40)
			}
			store := Open(b.TempDir())
			for b.Loop() {
				os.Remove(store.projectsPath())
				if err := store.Update(func(s *Settings) { s.Projects["/p"] = Project{Env: env} }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
