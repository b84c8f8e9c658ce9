package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"quay/panels/git/gittest"
)

func FuzzParseIndex(f *testing.F) {
	repo := gittest.Repository(f)
	gittest.Commit(f, repo, "d/one", "1\n")
	gittest.Commit(f, repo, "d/other", "2\n")
	for _, version := range []string{"2", "4"} {
		gittest.Git(f, repo, "update-index", "--index-version", version)
		data, _ := os.ReadFile(filepath.Join(repo, ".git", "index"))
		if entries, err := parseIndex(data, 20); err != nil || len(entries) != 3 || entries[2].Path != "d/other" || entries[2].Size != 2 {
			f.Fatalf("version %s gave %+v, %v", version, entries, err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _ := parseIndex(data, 20)
		for _, e := range entries {
			if e.Path == "" || strings.Contains(e.Path, "\x00") || len(e.Object) != 20 {
				t.Fatalf("got %+v", e)
			}
		}
	})
}
