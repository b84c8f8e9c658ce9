package reader

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"quay/panels/git"
)

const (
	maxFound = 30
	// maxWalked bounds the search of a folder that is no repository, which may be a whole home.
	maxWalked = 50_000
	// namesLifetime lets one query after another use one list, and a later search see new files.
	namesLifetime = 3 * time.Second
)

// names is the list of one checkout's files, which is let go once it is old.
type names struct {
	mu            sync.Mutex
	dir, checkout string
	list          []string
}

func (n *names) of(ctx context.Context, dir string) (checkout string, list []string, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.dir != dir {
		place := git.Identify(ctx, dir)
		if place.IsRepository() {
			list, err = listRepository(ctx, place.Checkout, "")
		} else {
			list = listFolder(place.Checkout)
		}
		if err != nil {
			return "", nil, err
		}
		n.dir, n.checkout, n.list = dir, place.Checkout, list
		time.AfterFunc(namesLifetime, func() {
			n.mu.Lock()
			defer n.mu.Unlock()
			n.dir, n.list = "", nil
		})
	}
	return n.checkout, n.list, nil
}

// listRepository goes on into submodules and nested repositories.
func listRepository(ctx context.Context, top, prefix string) (list []string, err error) {
	names, err := git.ListFiles(ctx, filepath.Join(top, prefix))
	submodules, _ := os.ReadFile(filepath.Join(top, prefix, ".gitmodules")) // Most have none.
	declared := string(submodules)
	for _, name := range slices.Compact(names) {
		if strings.HasSuffix(name, "/") || declared != "" && strings.Contains(declared, "= "+name) {
			if _, err := os.Lstat(filepath.Join(top, prefix, name, ".git")); err == nil {
				inside, _ := listRepository(ctx, top, prefix+strings.TrimSuffix(name, "/")+"/") // One that git cannot read has none.
				list = append(list, inside...)
				continue
			}
		}
		list = append(list, prefix+name)
	}
	return list, err
}

// listFolder leaves out hidden folders and node_modules.
func listFolder(top string) (list []string) {
	walked := 0
	_ = fs.WalkDir(os.DirFS(top), ".", func(name string, e fs.DirEntry, err error) error { // The function returns none.
		switch walked++; {
		case walked > maxWalked:
			return fs.SkipAll
		case err != nil || name == ".":
		case !e.IsDir():
			list = append(list, name)
		case e.Name()[0] == '.' || e.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
	return list
}

// Find implements api.Reader.
func (r *Reader) Find(ctx context.Context, dir, query string) (checkout string, found []string, err error) {
	checkout, all, err := r.names.of(ctx, dir)
	for _, name := range rank(all, query) {
		// Git lists a tracked file that has been deleted.
		if info, err := os.Stat(filepath.Join(checkout, name)); err == nil && info.Mode().IsRegular() {
			if found = append(found, name); len(found) == maxFound {
				break
			}
		}
	}
	return checkout, found, err
}

// rank returns the names that match every word of query, best first, and of equals the shortest.
func rank(all []string, query string) (ranked []string) {
	type match struct {
		name  string
		score int
	}
	var matches []match
	words := strings.Fields(strings.ToLower(query))
names:
	for _, name := range all {
		m, lower := match{name: name}, strings.ToLower(name)
		for _, word := range words {
			score := wordScore(word, lower)
			if m.score += score; score == 0 {
				continue names
			}
		}
		matches = append(matches, m)
	}
	slices.SortFunc(matches, func(a, b match) int {
		if order := cmp.Or(b.score-a.score, len(a.name)-len(b.name)); order != 0 {
			return order
		}
		return strings.Compare(a.name, b.name)
	})
	for _, m := range matches {
		ranked = append(ranked, m.name)
	}
	return ranked
}

// wordScore is 0 for no match.
func wordScore(word, name string) int {
	switch base := name[strings.LastIndexByte(name, '/')+1:]; {
	case strings.HasPrefix(base, word):
		return 5
	case strings.Contains(base, word):
		return 4
	case strings.Contains(name, word):
		return 3
	case isScatteredIn(word, base):
		return 2
	case isScatteredIn(word, name):
		return 1
	}
	return 0
}

func isScatteredIn(word, text string) bool {
	for _, letter := range word {
		var found bool
		if _, text, found = strings.Cut(text, string(letter)); !found {
			return false
		}
	}
	return true
}
