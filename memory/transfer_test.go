package memory

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"quay/memory/secret"
)

func mustImport(t testing.TB, store *Store, lines string) Imported {
	t.Helper()
	imported, err := store.Import(strings.NewReader(lines))
	if err != nil {
		t.Fatal(err)
	}
	return imported
}

func export(t testing.TB, store *Store, history bool) string {
	t.Helper()
	var out strings.Builder
	if err := store.Export(&out, history); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func gunzip(t testing.TB, path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, _ := gzip.NewReader(file)
	content, _ := io.ReadAll(reader)
	return content
}

const twoVersions = `{"session_id":"a","repo":"shop","title":"first é"}
{"session_id":"a","repo":"shop","title":"second"}
`

func TestImportIsRepeatableAndNeverUndoesLaterWork(t *testing.T) {
	store := openStore(t, t.TempDir())
	if got := mustImport(t, store, twoVersions); got != (Imported{Added: 2}) {
		t.Errorf("the first import gave %+v", got)
	}
	save(t, store, "a", Notes{Title: "third"})
	before := export(t, store, true)
	for _, lines := range []string{twoVersions, before} {
		if got := mustImport(t, store, lines); got.Added != 0 || export(t, store, true) != before {
			t.Errorf("importing again gave %+v and\n%s", got, export(t, store, true))
		}
	}
	mustImport(t, store, `{"session_id":"a","repo":"shop","title":"ancient","saved_at":"2020-01-01T12:00:00+02:00"}`)
	if got := titles(store.History("a")); !slices.Equal(got, []string{"ancient", "first é", "second", "third"}) {
		t.Errorf("history is %q", got)
	}
	wantFound(t, store, "third", "a")
}

func TestExportRestoresHistoryAndFolders(t *testing.T) {
	store, root := openStore(t, t.TempDir()), t.TempDir()
	for _, parent := range []string{"work", "play"} {
		path := filepath.Join(root, parent, "api")
		os.MkdirAll(path, 0o700)
		repo, _ := store.Claim(path)
		for _, title := range []string{"one <&>", "two", "one <&>"} {
			store.Save(Card{SessionID: parent, Repo: repo.Name, Agent: "Codex", Author: ByAgent, Notes: Notes{Title: title, Keywords: "k"}})
		}
	}
	if lines := strings.Count(export(t, store, false), "\n"); lines != 2 {
		t.Errorf("exported %d current cards, want 2", lines)
	}
	backup, restored := export(t, store, true), openStore(t, t.TempDir())
	if got := mustImport(t, restored, backup); got.Added != 6 || export(t, restored, true) != backup {
		t.Errorf("restored %+v:\n%s\nwant\n%s", got, export(t, restored, true), backup)
	}
	if repo, _ := restored.RepoAt(filepath.Join(root, "play", "api")); repo.Name != "play/api" {
		t.Errorf("play/api came back as %+v", repo)
	}
}

func TestImportKeepsNamesakesApartWhicheverCameFirst(t *testing.T) {
	root := t.TempDir()
	work, play := filepath.Join(root, "work", "api"), filepath.Join(root, "play", "api")
	old, fresh := openStore(t, t.TempDir()), openStore(t, t.TempDir())
	for _, path := range []string{work, play} {
		os.MkdirAll(path, 0o700)
		repo, _ := old.Claim(path)
		old.Save(Card{SessionID: repo.Name, Repo: repo.Name, Notes: Notes{Title: path}})
	}
	fresh.Claim(play) // It is "api" here, and was "play/api" there.
	for _, want := range []Imported{{Added: 2}, {Known: 2}} {
		if got := mustImport(t, fresh, export(t, old, true)); got != want {
			t.Errorf("imported %+v, want %+v", got, want)
		}
	}
	for _, path := range []string{work, play} {
		repo, _ := fresh.RepoAt(path)
		if got := titles(fresh.Latest(repo.Name, 5)); !slices.Equal(got, []string{path}) {
			t.Errorf("%s has the cards %q", path, got)
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestACaptureDuringAnExportPushesNoCardOut(t *testing.T) {
	store := openStore(t, t.TempDir())
	// The first repository's card overflows the export's buffer, so the capture comes before the second is read.
	mustImport(t, store, `{"session_id":"big","repo":"first","title":"t","status":"`+strings.Repeat("long ", 2000)+`"}`)
	save(t, store, "old", Notes{Title: "oldest"})
	var out strings.Builder
	err := store.Export(writerFunc(func(data []byte) (int, error) {
		save(t, store, "new", Notes{Title: "newest"})
		return out.Write(data)
	}), false)
	if err != nil || !strings.Contains(out.String(), "oldest") {
		t.Errorf("the export lacks the oldest card: %v", err)
	}
}

func TestImportReadsAFileHoweverItWasSaved(t *testing.T) {
	for name, lines := range map[string]string{
		"CRLF": strings.ReplaceAll(twoVersions, "\n", "\r\n"), "joined": "\ufeff" + strings.ReplaceAll(twoVersions, "\n", "\n\ufeff"),
		"blank lines": "\n \n" + strings.ReplaceAll(twoVersions, "\n", "\n\n"), "no last newline": strings.TrimSpace(twoVersions),
		"spaces": strings.ReplaceAll(twoVersions, `"a"`, `" a "`),
		"nulls":  strings.ReplaceAll(twoVersions, "}", `,"next":null}`),
	} {
		store := openStore(t, t.TempDir())
		mustImport(t, store, lines)
		if got := titles(store.History("a")); !slices.Equal(got, []string{"first é", "second"}) {
			t.Errorf("%s: history is %q", name, got)
		}
	}
}

func TestBadLineIsNamedAndNothingIsImported(t *testing.T) {
	store := openStore(t, t.TempDir())
	const start = `{"session_id":"b","repo":"shop","title":"t"`
	for line, part := range map[string]string{
		start:                              "not complete",
		start + `,}`:                       "not a card",
		start + `} {}`:                     "text after the card",
		start + `,"gotcha":"x"}`:           `unknown field "gotcha"`,
		start + `,"touched":["x"]}`:        `"touched" must be a string`,
		start + `,"saved_at":"yesterday"}`: "such as 2026",
		start + `,"saved_at":"2999-01-01T00:00:00Z"}`:   "between 1970 and today",
		start + `,"status":"caf` + "\xe9" + `"}`:        "not UTF-8",
		`[]`:                                            "not a JSON object",
		`{"repo":"shop","title":"t"}`:                   "needs a session_id",
		`{"session_id":"b","title":"t"}`:                "needs a repo",
		`{"session_id":"a","repo":"other","title":"t"}`: `already belongs to the repo "shop"`,
		strings.Repeat("x", maxLineBytes+1):             "longer than",
	} {
		_, err := store.Import(strings.NewReader(twoVersions + "\n" + line + "\n"))
		wantError(t, err, "Line 4: ")
		wantError(t, err, part)
		if left := export(t, store, true); left != "" {
			t.Fatalf("a refused import left %s", left)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add(twoVersions)
	f.Add(`{"session_id":"a","repo":"r","title":" password=hunter22\u001b ","saved_at":"2020-01-01T00:00:00Z"}` + "\n" +
		`{"session_id":"a","repo":"r","title":"x","saved_at":"2020-01-01T00:00:00Z"}`)
	f.Fuzz(func(t *testing.T, lines string) {
		if _, err := readRecords(strings.NewReader(lines), secret.Mask); err != nil {
			return
		}
		store := openStore(t, t.TempDir())
		if _, err := store.Import(strings.NewReader(lines)); err != nil {
			return
		}
		if again := mustImport(t, store, lines); again.Added != 0 {
			t.Errorf("importing again added %d", again.Added)
		}
		if again := mustImport(t, store, export(t, store, true)); again.Added != 0 {
			t.Errorf("importing the export added %d", again.Added)
		}
	})
}
