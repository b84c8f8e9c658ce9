package browser

import (
	"path/filepath"
	"slices"
	"strings"

	"quay/panels/settings"
)

const (
	maxVisits    = 500
	visitsFormat = 1
)

// Visit is a page that an identity has shown. Its address has no query, which could hold a sign-in code.
type Visit struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

func (id *identity) visitsFile() string {
	return filepath.Join(id.m.options.Dir, id.name, "visited.json")
}

// loadVisits is called before the identity's Chrome starts. An unreadable file costs only the suggestions.
func (id *identity) loadVisits() {
	id.savingVisits.Lock()
	defer id.savingVisits.Unlock()
	visits, _ := settings.LoadJSON[[]Visit](id.visitsFile(), visitsFormat)
	id.m.mu.Lock()
	defer id.m.mu.Unlock()
	id.visits = visits
}

// noteVisit puts the page first in its identity's list, which is replaced and never changed in place.
func (p *page) noteVisit() {
	id, visit := p.panel.identity, Visit{WithoutSecrets(p.committed), p.title}
	if p.unreachable || Host(visit.URL) == "" || len(visit.URL) > maxShownURL || len(id.visits) > 0 && id.visits[0].URL == visit.URL {
		return
	}
	others := slices.DeleteFunc(slices.Clone(id.visits), func(old Visit) bool { return old.URL == visit.URL })
	id.visits = slices.Insert(others[:min(len(others), maxVisits-1)], 0, visit)
	p.m.background.Go(func() {
		id.savingVisits.Lock()
		defer id.savingVisits.Unlock()
		p.m.mu.Lock()
		visits := id.visits
		p.m.mu.Unlock()
		_ = settings.SaveJSON(id.visitsFile(), visitsFormat, visits) // The next visit tries again.
	})
}

// Suggest returns up to limit pages, among known ones and then the identity's latest, that have every word
// of typed. Those whose address starts with it come first.
func (p *Panel) Suggest(typed string, known []Visit, limit int) []Visit {
	p.with(func(*page) { known = slices.Concat(known, p.identity.visits) })
	typed = strings.ToLower(strings.TrimSpace(typed))
	words, listed := strings.Fields(typed), map[string]bool{}
	var starting, others []Visit
	for _, visit := range known {
		address := strings.ToLower(visit.URL)
		text := address + " " + strings.ToLower(visit.Title)
		if listed[address] || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			continue
		}
		listed[address] = true
		if _, bare, _ := strings.Cut(address, "://"); strings.HasPrefix(strings.TrimPrefix(bare, "www."), typed) {
			starting = append(starting, visit)
		} else {
			others = append(others, visit)
		}
	}
	all := slices.Concat(starting, others)
	return all[:min(len(all), limit)]
}
