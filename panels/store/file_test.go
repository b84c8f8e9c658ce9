package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func text(contents string) func() string { return func() string { return contents } }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFileThatCannotBeReadStaysUntilItIsMovedAway(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.json")
	check(t, os.WriteFile(path, []byte("{damaged"), 0o600))
	f := NewFile[string](path, 1)
	if _, err := f.Load(); err == nil {
		t.Fatal("a damaged file was read")
	}
	check(t, f.Save(text("new")))
	if data, _ := os.ReadFile(path); string(data) != "{damaged" {
		t.Errorf("the file holds %s", data)
	} else if _, outOfDate := f.State(); outOfDate == nil {
		t.Error("the file passes for saved")
	}
	check(t, os.Remove(path))
	check(t, f.Close(text("last")))
	check(t, f.Save(text("too late")))
	if got, err := NewFile[string](path, 1).Load(); got != "last" {
		t.Errorf("the file holds %q: %v", got, err)
	}
}

func TestAWriteThatFailedIsTriedAgain(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	f := NewFile[string](filepath.Join(dir, "f.json"), 1)
	check(t, os.WriteFile(dir, nil, 0o600))
	if f.Save(text("kept")) == nil {
		t.Fatal("a file was written below another")
	}
	check(t, os.Remove(dir))
	check(t, f.Save(text("kept")))
	if got, err := NewFile[string](f.path, 1).Load(); got != "kept" {
		t.Errorf("the file holds %q: %v", got, err)
	}
}

func TestOnlyHalfWrittenCopiesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, "terminals"), 0o700))
	kept := []string{"workspace.json", "workspace.json.bak", "trail.jsonl.1", "terminals/term-12345678"}
	for _, name := range append([]string{"workspace.json123456", "trail.jsonl.1123456", "terminals/term-12345678123456"}, kept...) {
		path := filepath.Join(dir, name)
		check(t, os.WriteFile(path, nil, 0o600))
		RemoveHalfWritten(dir)
		if _, err := os.Stat(path); (err == nil) != slices.Contains(kept, name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
