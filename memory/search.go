package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"quay/memory/search"
)

const (
	// DefaultLimit is how many hits a search gives unless it asks for another number.
	DefaultLimit  = 5
	maxQueryBytes = 16 << 10
	maxWordings   = 10
)

// Query is a question in plain words. No character in it is syntax.
type Query struct {
	Repo string
	Text string
	// Wordings are other ways to ask the same thing.
	Wordings []string
	// Limit is the most hits wanted, or zero for DefaultLimit.
	Limit int
	// Typing says that the last word may be unfinished.
	Typing bool
	// Everywhere searches every repository, in place of Repo.
	Everywhere bool
}

// Span is a range of bytes that matched.
type Span = search.Span

// Hit is a thread that matched, with the passage that matched best.
type Hit struct {
	SessionID string    `json:"session_id"`
	Title     string    `json:"title"`
	Excerpt   string    `json:"excerpt"`
	SavedAt   time.Time `json:"saved_at"`
	// Turn is the number of the turn that is quoted, if one is.
	Turn int `json:"turn,omitempty"`
	// Superseded is set if an older card is quoted, to when a newer one dropped those words.
	Superseded time.Time `json:"superseded_at,omitzero"`
	// Repo is set by a search of every repository.
	Repo string `json:"repo,omitempty"`
	// Words are those that matched, in lower case.
	Words []string `json:"-"`
	// TitleMarks and ExcerptMarks are in order and do not overlap.
	TitleMarks   []Span `json:"-"`
	ExcerptMarks []Span `json:"-"`
}

// Search returns the threads of a repository that best match the query, best first.
func (s *Store) Search(query Query) ([]Hit, error) {
	wordings := append([]string{query.Text}, query.Wordings...)
	switch {
	case strings.TrimSpace(query.Text) == "":
		return nil, errors.New("The query is empty. Ask a question in plain words.")
	case len(query.Wordings) > maxWordings:
		return nil, fmt.Errorf("Give at most %d other wordings.", maxWordings)
	case len(strings.Join(wordings, "")) > maxQueryBytes:
		return nil, fmt.Errorf("The query is longer than %d bytes. Keep the part that matters.", maxQueryBytes)
	case query.Limit < 0:
		return nil, errors.New("The limit must be at least 1.")
	case query.Limit == 0:
		query.Limit = DefaultLimit
	}
	repos := []Repo{{Name: query.Repo}}
	if query.Everywhere {
		var err error
		if repos, err = s.Repos(); err != nil {
			return nil, err
		}
	}
	var all []scoredHit
	for _, repo := range repos {
		found, err := s.searchRepo(repo.Name, search.Query{Wordings: wordings, Limit: query.Limit, Typing: query.Typing})
		if err != nil {
			return nil, err
		}
		for _, hit := range found {
			if query.Everywhere {
				hit.Repo = repo.Name
			}
			all = append(all, hit)
		}
	}
	return merged(all, query.Limit), nil
}

type scoredHit struct {
	Hit
	result search.Result
}

// merged orders the hits of several repositories by their scores, but keeps each card ahead of the talk that it precedes.
func merged(all []scoredHit, limit int) []Hit {
	slices.SortStableFunc(all, func(a, b scoredHit) int { return cmp.Compare(b.result.Score, a.result.Score) })
	hits := []Hit{}
	for len(all) > 0 && len(hits) < limit {
		next := max(0, slices.IndexFunc(all, func(hit scoredHit) bool { return hit.result.Precedes(all[0].result) }))
		hits = append(hits, all[next].Hit)
		all = slices.Delete(all, next, next+1)
	}
	return hits
}

func (s *Store) searchRepo(repo string, query search.Query) (hits []scoredHit, err error) {
	if known, err := s.hasLog(repo); !known {
		return nil, err
	}
	err = s.withIndex(repo, func(index *search.Index) error {
		return s.view(func(tx *bolt.Tx) error {
			sources := sources{store: s, tx: tx, repo: repo, loaded: map[string]source{}}
			found, err := index.Search(query, sources)
			for _, result := range found {
				from := sources.loaded[result.ID]
				hit := Hit{
					SessionID: from.card.SessionID, Title: s.Mask(from.card.Title), Excerpt: result.Excerpt, SavedAt: from.card.SavedAt,
					Superseded: from.superseded, Words: result.Words, TitleMarks: result.TitleMarks, ExcerptMarks: result.ExcerptMarks,
				}
				if from.stretch != nil {
					hit.Turn = from.stretch[result.Part].turn
				}
				hits = append(hits, scoredHit{hit, result})
			}
			return err
		})
	})
	return hits, err
}

// sources implements search.Source for one repository, and keeps what it has loaded.
type sources struct {
	store  *Store
	tx     *bolt.Tx
	repo   string
	loaded map[string]source
}

func (s sources) Mask(text string) string { return s.store.Mask(text) }

func (s sources) Load(id string) (search.Document, bool) {
	// A thread can be deleted between catching up and here.
	from, exists := sourceOf(s.tx, id)
	s.loaded[id] = from
	return from.document, exists && from.card.Repo == s.repo
}

// source is a document, the current card of its thread, and where in the thread it is from.
type source struct {
	document   search.Document
	card       Card
	stretch    []piece
	superseded time.Time
}

func sourceOf(tx *bolt.Tx, id string) (from source, exists bool) {
	sessionID, part, lesser := strings.Cut(id, search.PartMark)
	card, err := currentCard(tx, sessionID)
	if from.card = card; err != nil || !lesser {
		from.document = card.document()
		return from, err == nil
	}
	var turn, index int
	if _, err := fmt.Sscanf(part, stretchID, &turn, &index); err == nil {
		for stretch := range stretches(tx, sessionID, turn, index) {
			from.stretch, from.document = stretch, stretchDocument(sessionID, stretch)
			break
		}
	} else {
		history, _ := threadCards(tx, sessionID) // Whoever reads a damaged one is told.
		for i, document := range olderDocuments(history) {
			if document.ID == id {
				from.document, from.superseded = document, history[i+1].SavedAt
			}
		}
	}
	return from, from.document.ID == id
}

// Place says where in its thread the hit's passage is. It is empty for the current card.
func (h Hit) Place(now time.Time) string {
	switch {
	case h.Turn > 0:
		return fmt.Sprintf("said in turn %d", h.Turn)
	case !h.Superseded.IsZero():
		return "from an older card, superseded " + Age(h.Superseded, now)
	}
	return ""
}

// When gives the thread's age, and the hit's Place if it has one.
func (h Hit) When(now time.Time) string {
	return strings.TrimSuffix(Age(h.SavedAt, now)+", "+h.Place(now), ", ")
}

// Touching lists the threads of which any card names a file, latest first. Each of paths is a way to write that file.
func (s *Store) Touching(repo string, paths ...string) (hits []Hit, err error) {
	namesFile := func(card Card) bool {
		return slices.ContainsFunc(strings.Split(card.Touched, "\n"), func(line string) bool { return slices.Contains(paths, strings.TrimSpace(line)) })
	}
	err = s.view(func(tx *bolt.Tx) error {
		recent := tx.Bucket(recentBucket).Bucket([]byte(repo))
		if recent == nil {
			return nil
		}
		return recent.ForEach(func(key, _ []byte) error {
			history, err := threadCards(tx, string(key[timeBytes:]))
			if slices.ContainsFunc(history, namesFile) {
				hits = append(hits, s.masked(history[len(history)-1]).Hit())
			}
			return err
		})
	})
	slices.Reverse(hits)
	return hits, err
}

// hasLog spares a repository that never had a card an index on disk.
func (s *Store) hasLog(repo string) (has bool, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		has = tx.Bucket(changesBucket).Bucket([]byte(repo)) != nil
		return nil
	})
	return has, err
}

// Hit presents a card that no query picked, such as one of the latest.
func (c Card) Hit() Hit {
	return Hit{SessionID: c.SessionID, Title: c.Title, Excerpt: search.Opening(c.document()), SavedAt: c.SavedAt}
}

func (c Card) document() search.Document {
	return search.Document{
		ID: c.SessionID, Title: c.Title, Keywords: c.Keywords,
		Body: []string{c.Objective, c.Status, c.Next, c.Decisions, c.Gotchas}, Files: c.Touched, Written: c.SavedAt,
	}
}
