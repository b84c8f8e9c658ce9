package memory

import (
	"errors"
	"fmt"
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
}

// Span is a range of bytes that matched.
type Span = search.Span

// Hit is a thread that matched, with the passage that matched best.
type Hit struct {
	SessionID string    `json:"session_id"`
	Title     string    `json:"title"`
	Excerpt   string    `json:"excerpt"`
	SavedAt   time.Time `json:"saved_at"`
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
	hits := []Hit{}
	if known, err := s.hasLog(query.Repo); !known {
		return hits, err
	}
	err := s.withIndex(query.Repo, func(index *search.Index) error {
		return s.view(func(tx *bolt.Tx) error {
			cards := map[string]Card{}
			found, err := index.Search(search.Query{Wordings: wordings, Limit: query.Limit, Typing: query.Typing},
				func(sessionID string) (search.Document, bool) {
					// A thread can be deleted between catching up and here.
					card, err := currentCard(tx, sessionID)
					card = s.masked(card)
					cards[sessionID] = card
					return card.document(), err == nil
				})
			for _, result := range found {
				card := cards[result.ID]
				hits = append(hits, Hit{card.SessionID, card.Title, result.Excerpt, card.SavedAt, result.TitleMarks, result.ExcerptMarks})
			}
			return err
		})
	})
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
