package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestAnyIndexFileCutOrZeroedAtAnyPageIsRebuilt(t *testing.T) {
	sound := t.TempDir()
	store := openStore(t, sound)
	mustImport(t, store, numberedCards(40))
	store.Close()
	page := int64(os.Getpagesize())
	for _, file := range indexFiles(t, sound, "*") {
		name, _ := filepath.Rel(sound, file)
		info, _ := os.Stat(file)
		for at := int64(0); at < min(info.Size(), 11*page); at += page {
			for kind, damage := range map[string]func(*os.File){
				"cut":    func(f *os.File) { f.Truncate(at) },
				"zeroed": func(f *os.File) { f.WriteAt(make([]byte, min(page, info.Size()-at)), at) },
			} {
				// Windows lets no mapped file be cut.
				inUse := at/page%2 == 1 && runtime.GOOS != "windows"
				t.Run(fmt.Sprint(filepath.Base(file), " ", kind, " at ", at, " in use ", inUse), func(t *testing.T) {
					t.Parallel()
					dir := t.TempDir()
					os.CopyFS(dir, os.DirFS(sound))
					store := New(dir, nil)
					if inUse {
						wantFound(t, store, "w3w", "s3")
					}
					f, _ := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY, 0)
					damage(f)
					f.Close()
					wantFound(t, store, "w7w", "s7")
					save(t, store, "new", Notes{Title: "walrus"})
					wantFound(t, store, "walrus", "new")
					wantClosed(t, store, true)
				})
			}
		}
	}
}

func wantClosed(t *testing.T, store *Store, cleanly bool) {
	t.Helper()
	closed := make(chan error, 1)
	go func() { closed <- store.Close() }()
	select {
	case err := <-closed:
		if cleanly && err != nil {
			t.Error(err)
		}
	case <-time.After(30 * time.Second):
		t.Error("Close does not end")
	}
}

func TestClosingEndsThoughAnIndexIsStuck(t *testing.T) {
	t.Parallel()
	store := New(t.TempDir(), nil)
	save(t, store, "a", Notes{Title: "walrus"})
	index, _ := store.indexOf("shop")
	index.mu.Lock()
	defer index.mu.Unlock()
	wantClosed(t, store, false)
}
