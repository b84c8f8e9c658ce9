package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"quay/agents"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func openWith(t *testing.T, text string) *Store {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "settings.toml"), text)
	return Open(dir)
}

func update(t *testing.T, store *Store, change func(*Settings)) {
	t.Helper()
	if err := store.Update(change); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestOpeningGivesTheDefaultsAndWritesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "config")
	store := Open(dir)
	if diff := cmp.Diff(Default(), *store.Current()); diff != "" || store.Problem() != nil {
		t.Errorf("problem %v, settings:\n%s", store.Problem(), diff)
	}
	update(t, store, func(*Settings) {})
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
}

func TestTheTemplatesExamplesAreValid(t *testing.T) {
	dir := t.TempDir()
	for name, template := range map[string][]byte{"settings.toml": generalTemplate, "projects.toml": projectsTemplate} {
		var text string
		for line := range strings.Lines(string(template)) {
			if strings.Contains(line, " = ") || strings.HasPrefix(line, "# [") {
				text += strings.TrimPrefix(line, "# ")
			}
		}
		write(t, filepath.Join(dir, name), strings.ReplaceAll(text, "/home/me/shop", "~"))
	}
	store := Open(dir)
	got := *store.Current()
	if _, err := got.Catalog().Lookup("goose"); store.Problem() != nil || err != nil || got.On.Done == "" || len(got.Keys) != 1 || len(got.Projects) != 1 {
		t.Fatalf("problem %v, lookup %v, settings %+v", store.Problem(), err, got)
	}
	got.On, got.Keys, got.CLIs, got.Projects = On{}, nil, nil, nil
	if diff := cmp.Diff(Default(), got); diff != "" {
		t.Errorf("the template does not show the defaults:\n%s", diff)
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	const text = "# café\n\nfont_family = \"été\"\n\n[keys]\nzoom = \"F11\"\n"
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for name, saved := range map[string]string{"plain": text, "crlf": crlf, "bom": "\uFEFF" + crlf, "utf-16le": little, "utf-16be": big, "no last newline": strings.TrimSpace(text)} {
		t.Run(name, func(t *testing.T) {
			store := openWith(t, saved)
			update(t, store, func(s *Settings) { s.Keys["find"] = "F3" })
			got := Open(store.dir).Current()
			if got.FontFamily != "été" || got.Keys["zoom"] != "F11" || got.Keys["find"] != "F3" {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAValueOfSeveralLinesReadsTheSameWithCRLF(t *testing.T) {
	store := openWith(t, "")
	const text = "[projects.shop]\nworktree_setup = \"\"\"\nnpm ci\nmake\n\"\"\"\nenv.KEY = '''a\nb'''\n"
	write(t, store.projectsPath(), strings.ReplaceAll(text, "\n", "\r\n"))
	update(t, store, func(s *Settings) { s.Projects[folderOf("shop")].Env["OWN"] = "a\r\nb" })
	want := Project{WorktreeSetup: "npm ci\nmake\n", Env: map[string]string{"KEY": "a\nb", "OWN": "a\r\nb"}}
	if diff := cmp.Diff(want, Open(store.dir).Current().Projects[folderOf("shop")]); diff != "" {
		t.Error(diff)
	}
}

func TestAProblemNamesItsLineAndTheLastGoodSettingsStay(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"syntax":           {"\n\nfont_family = \"dark\n", "line 3"},
		"wrong type":       {"\nfont_size = \"big\"\n", "line 2: this value is of the wrong type"},
		"repeated key":     {"font_family = 'a'\nfont_family = 'b'\n", "line 2"},
		"out of range":     {"font_family = 'a'\n\nfont_size = 0\n", "line 3: font_size is 0; it must be from 4 to 96"},
		"not a number":     {"font_size = nan\n", "line 1: font_size"},
		"history":          {"history_lines = -1\n", "line 1: history_lines"},
		"taken kind":       {"\n[[cli]]\nkind = 'claude'\ncommand = ['x']\n", `line 2: the kind "claude" is taken`},
		"newer format":     {"version = 2\nfont_size = {points = 3}\n", "line 1: this file has format version 2"},
		"windows-1252":     {"\nfont_family = '\xe9t\xe9'\n", "line 2: this is not UTF-8"},
		"unmarked utf-16":  {"a\x00=\x001\x00", "line 1: this is not UTF-8"},
		"pair of themes":   {"\ntheme = 'light:a,dark:b'\n", `line 2: to follow the system, set theme = "system"`},
		"no-break space":   {"font_size =\u00a013\n", "line 1: this line has a no-break space"},
		"curly quotes":     {"theme = “light”\n", "line 1: this line has curly quotes"},
		"windows path":     {`browser_program = "C:\Program Files\x.exe"`, "line 1: between double quotes"},
		"user's path":      {`browser_program = "C:\Users\x.exe"`, "line 1: between double quotes"},
		"path that parses": {`browser_program = "C:\tools\new.exe"`, "line 1: between double quotes"},
		"far too large":    {strings.Repeat("#\n", maxSettingsSize), "limit of 4 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			store := openWith(t, "font_family = 'good'\n")
			write(t, store.generalPath(), c.text)
			store.Reload()
			wantError(t, store.Problem(), "settings.toml", c.want)
			wantError(t, store.Update(func(s *Settings) { s.FontSize = 20 }), "nothing was saved", c.want)
			if store.Current().FontFamily != "good" || read(t, store.generalPath()) != c.text {
				t.Errorf("the settings or the broken file changed: %+v", store.Current())
			}
			// The other file is not held up.
			update(t, store, func(s *Settings) { s.Projects["/p"] = Project{WorktreeSetup: "make"} })
		})
	}
}

func TestAMisspeltKeyIsReportedAndTheRestApplies(t *testing.T) {
	store := openWith(t, "font_family = 'a'\nfontsize = 20\nhistory_lines = 5\n")
	wantError(t, store.Problem(), "line 2: there is no setting called fontsize")
	if got := store.Current(); got.FontFamily != "a" || got.HistoryLines != 5 {
		t.Errorf("got %+v", got)
	}
}

func TestUpdateRefusesABadValue(t *testing.T) {
	store := Open(t.TempDir())
	wantError(t, store.Update(func(s *Settings) { s.FontSize = 1000 }), "from 4 to 96")
	wantError(t, store.Update(func(s *Settings) { s.Projects["/p"] = Project{Env: map[string]string{"A B": ""}} }), `"A B"`)
	if diff := cmp.Diff(Default(), *store.Current()); diff != "" {
		t.Error(diff)
	}
}

func TestUpdateKeepsAHandEditThatWasNotYetNoticed(t *testing.T) {
	store := openWith(t, "font_family = 'old'\n")
	earlier := store.Current()
	write(t, store.generalPath(), "font_family = 'by hand'\n")
	update(t, store, func(s *Settings) { s.FontSize = 15 })
	if got := store.Current(); got.FontFamily != "by hand" || got.FontSize != 15 || earlier.FontFamily != "old" {
		t.Errorf("got %+v, earlier %+v", got, earlier)
	}
}

func TestProjectSettingsArePrivateAndApartFromTheRest(t *testing.T) {
	store := openWith(t, "font_family = 'a'\n")
	write(t, store.projectsPath(), "")
	project := Project{
		Env:           map[string]string{"TOKEN": "s3'\"\\cret\n[x]\n", "a.b": ""},
		SharedFlags:   "--verbose",
		DefaultFlags:  map[agents.Kind]string{"codex": ""},
		WorktreeSetup: "npm ci",
	}
	update(t, store, func(s *Settings) { s.Projects[folderOf(`Users\é "x"`)] = project })
	if diff := cmp.Diff(project, Open(store.dir).Current().Projects[folderOf(`Users\é "x"`)]); diff != "" {
		t.Error(diff)
	}
	if got := read(t, store.generalPath()); got != "font_family = 'a'\n" {
		t.Errorf("settings.toml became %q", got)
	}
	if info, _ := os.Stat(store.projectsPath()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
}

func TestConcurrentUpdatesAllLand(t *testing.T) {
	store := Open(t.TempDir())
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if err := store.Update(func(s *Settings) { s.Keys[fmt.Sprint("c", i)] = "F1" }); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if keys := Open(store.dir).Current().Keys; len(keys) != 8 {
		t.Errorf("got %v", keys)
	}
}

// watch returns a function that waits for a change after which done holds.
func watch(t *testing.T, store *Store) func(done func() bool) {
	changed := make(chan struct{}, 100)
	stop, err := store.Watch(func() { changed <- struct{}{} })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return func(done func() bool) {
		t.Helper()
		for {
			select {
			case <-changed:
				if done() {
					return
				}
			case <-time.After(30 * time.Second):
				t.Fatalf("no such change: %+v, problem %v", store.Current(), store.Problem())
			}
		}
	}
}

func TestWatchFollowsEditsMistakesAndRepairs(t *testing.T) {
	store := Open(filepath.Join(t.TempDir(), "new"))
	await := watch(t, store)
	write(t, store.generalPath(), "font_family = 'one'\n")
	await(func() bool { return store.Current().FontFamily == "one" })

	// As an editor saves: a new file renamed over the old.
	write(t, store.generalPath()+".tmp", "font_family = \n")
	if err := os.Rename(store.generalPath()+".tmp", store.generalPath()); err != nil {
		t.Fatal(err)
	}
	await(func() bool { return store.Problem() != nil && store.Current().FontFamily == "one" })

	write(t, store.generalPath(), "font_family = 'two'\n")
	await(func() bool { return store.Problem() == nil && store.Current().FontFamily == "two" })
	update(t, store, func(s *Settings) { s.FontFamily = "three" })
	await(func() bool { return store.Current().FontFamily == "three" })
}

func TestALinkedFileIsFollowedAndStaysALink(t *testing.T) {
	dir, target := t.TempDir(), filepath.Join(t.TempDir(), "quay.toml")
	write(t, target, "")
	if err := os.Symlink(target, filepath.Join(dir, "settings.toml")); err != nil {
		t.Skip(err)
	}
	store := Open(dir)
	await := watch(t, store)
	for _, family := range []string{"one", "two"} {
		write(t, target, "font_family = '"+family+"'\n")
		await(func() bool { return store.Current().FontFamily == family })
	}
	update(t, store, func(s *Settings) { s.FontFamily = "three" })
	if got := read(t, target); got != "font_family = 'three'\n" {
		t.Errorf("the target holds %q", got)
	}
}

func TestStoredJSONKeepsItsVersion(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "list.json")
	if got, err := LoadJSON[[]string](path, 1); got != nil || err != nil {
		t.Errorf("a missing file gave %v, %v", got, err)
	}
	if err := SaveJSON(path, 2, []string{"x"}); err != nil {
		t.Fatal(err)
	}
	if got, err := LoadJSON[[]string](path, 2); len(got) != 1 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := LoadJSON[int](path, 1)
	wantError(t, err, "upgrade Quay")
	write(t, path, `{"version": 2, "data": [`)
	_, err = LoadJSON[[]string](path, 2)
	wantError(t, err, "list.json", "repair it")
}

func TestQuayHomeHoldsEverything(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("QUAY_HOME", "q")
	dirs := Folders()
	for _, dir := range []string{dirs.Config, dirs.Data, dirs.Cache, dirs.Runtime} {
		if filepath.Dir(dir) != filepath.Join(home, "q") {
			t.Errorf("%s is not under QUAY_HOME", dir)
		}
	}
}
