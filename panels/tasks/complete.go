package tasks

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"quay/assets/safetext"
	"quay/panels/git"
)

const (
	maxCompletions = 30
	// maxWalked bounds the search of a folder that is no repository, which may be the whole home folder.
	maxWalked = 20_000
)

// listFiles also lists the folders that hold them, each ending in a slash.
func listFiles(project string) []string {
	files, err := git.ListFiles(context.Background(), project)
	if err != nil {
		files = walk(project)
	}
	files = slices.DeleteFunc(slices.Compact(files), func(name string) bool { return strings.ContainsFunc(name, safetext.IsUnsafe) })
	listed := map[string]bool{".": true}
	for _, file := range files {
		for dir := path.Dir(strings.TrimSuffix(file, "/")); !listed[dir]; dir = path.Dir(dir) {
			listed[dir], files = true, append(files, dir+"/")
		}
	}
	return files
}

func walk(dir string) (files []string) {
	seen := 0
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // What cannot be read is not offered.
		switch seen++; {
		case seen > maxWalked:
			return fs.SkipAll
		case err != nil || name == ".":
		case !entry.IsDir():
			files = append(files, name)
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// Complete implements api.Tasks.
func (t *Tasks) Complete(project, part string) []string {
	return rank(t.read(project, false).files(), part)
}

// rank puts first the paths that start with part, then the names that do, then the paths that hold it.
// Only if none holds it are its letters sought apart.
func rank(files []string, part string) (best []string) {
	type match struct {
		tier int
		file string
	}
	var matches []match
	lower := strings.ToLower(part)
	for _, file := range files {
		switch name := strings.ToLower(file); {
		case !strings.Contains(name, lower) || strings.HasSuffix(name, "/") && name == lower:
		case strings.HasPrefix(name, lower):
			matches = append(matches, match{0, file})
		case strings.HasPrefix(path.Base(name), lower):
			matches = append(matches, match{1, file})
		default:
			matches = append(matches, match{2, file})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		if order := cmp.Or(a.tier-b.tier, len(a.file)-len(b.file)); order != 0 {
			return order
		}
		return strings.Compare(a.file, b.file)
	})
	if len(matches) == 0 {
		for _, found := range fuzzy.Find(part, files) {
			matches = append(matches, match{file: found.Str})
		}
	}
	for _, m := range matches[:min(len(matches), maxCompletions)] {
		best = append(best, m.file)
	}
	return best
}
