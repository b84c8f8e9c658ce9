package search

import (
	"os"
	"path/filepath"
	"testing"

	bolt "go.etcd.io/bbolt"
)

// A file can be damaged while the index is open for writing, when no seal covers it.
func TestDamagedFilesAreNotSealed(t *testing.T) {
	sound := filepath.Join(t.TempDir(), "index")
	x, err := Open(sound)
	if err == nil {
		err = x.Apply([]Document{{ID: "a", Title: "walrus"}}, nil, []byte("mark"))
	}
	if err != nil || x.Close() != nil || checkSeal(sound) != nil {
		t.Fatalf("no sealed index was made: %v", err)
	}
	var used int64
	db, _ := bolt.Open(filepath.Join(sound, rootFile), 0, &bolt.Options{ReadOnly: true})
	db.View(func(tx *bolt.Tx) error { used = tx.Size(); return nil })
	db.Close()
	page := int64(os.Getpagesize())
	for name, damage := range map[string]func(*os.File){
		"cut by a page":   func(f *os.File) { f.Truncate(used - page) },
		"cut to its head": func(f *os.File) { f.Truncate(2 * page) },
		"emptied":         func(f *os.File) { f.Truncate(0) },
		"zeroed":          func(f *os.File) { f.WriteAt(make([]byte, used-2*page), 2*page) },
	} {
		dir := t.TempDir()
		os.CopyFS(dir, os.DirFS(sound))
		f, _ := os.OpenFile(filepath.Join(dir, rootFile), os.O_WRONLY, 0)
		damage(f)
		f.Close()
		if seal(dir) == nil {
			t.Errorf("a root file that was %s is sealed", name)
		}
	}
}
