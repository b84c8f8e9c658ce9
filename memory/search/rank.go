package search

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"
)

// BM25's usual constants, and what the other signals add to it.
const (
	k1            = 1.2
	b             = 0.75
	headingWeight = 0.6
	passageWeight = 1.0
	phraseWeight  = 0.3
	// partWeight is what a lesser part counts for, beside a document that matches as well.
	partWeight = 0.7
)

// minCandidates documents are read for their passages.
const minCandidates = 40

// Query is a question, asked in one or more ways.
type Query struct {
	// Wordings has the question itself first.
	Wordings []string
	Limit    int
	// Typing says that the last word of the question may be unfinished.
	Typing bool
}

// Result is a document that matched.
type Result struct {
	ID                       string
	Excerpt                  string
	TitleMarks, ExcerptMarks []Span
	// Part is the index in the body of the text that is quoted.
	Part int
	// Words are those of the document that matched, in lower case.
	Words []string
	Score float64
}

type candidate struct {
	number int
	id     string
	score  float64
}

// Search ranks in two steps. BM25 over the postings picks candidates. Then load gives each one's text, and those
// that have the query's words close together move up.
func (x *Index) Search(query Query, load func(id string) (Document, bool)) (results []Result, err error) {
	defer guard(&err, debug.SetPanicOnFault(true))
	reader, err := x.scorch.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	index := newPostings(reader)
	if index.documents == 0 {
		return nil, nil
	}
	if x.meanLength == 0 {
		x.meanLength = index.meanLength()
	}
	ideas := plan(query, index, &x.splitter)

	matcher := newMatcher(ideas, &x.splitter)
	var readings []reading
	for _, candidate := range candidates(x.scoreAll(ideas, index), index, query.Limit) {
		if document, exists := load(candidate.id); exists {
			reading := matcher.read(document)
			reading.score = reading.score*weightOf(candidate.id) + candidate.score
			readings = append(readings, reading)
		}
	}
	if index.err != nil {
		return nil, index.err
	}
	slices.SortFunc(readings, func(a, b reading) int {
		return cmp.Or(cmp.Compare(b.score, a.score), b.document.Written.Compare(a.document.Written))
	})
	found := map[string]bool{}
	for _, reading := range readings {
		if whole := wholeOf(reading.document.ID); !found[whole] && len(results) < query.Limit {
			found[whole], results = true, append(results, reading.result())
		}
	}
	return results, nil
}

func wholeOf(id string) string {
	whole, _, _ := strings.Cut(id, PartMark)
	return whole
}

func weightOf(id string) float64 {
	if strings.Contains(id, PartMark) {
		return partWeight
	}
	return 1
}

// candidates picks the documents to read. It looks further down the scores while parts crowd out other documents.
func candidates(scores []float32, index *postings, limit int) (picked []candidate) {
	const perWhole, widening = 2, 4
	wanted := max(minCandidates, perWhole*limit)
	for depth := wanted; ; depth *= widening {
		top, parts := best(scores, depth), false
		for i := range top {
			top[i].id = index.id(top[i].number)
			top[i].score *= weightOf(top[i].id)
			parts = parts || weightOf(top[i].id) < 1
		}
		slices.SortStableFunc(top, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
		counts, exhausted := map[string]int{}, len(top) < depth
		picked = slices.DeleteFunc(top, func(c candidate) bool {
			counts[wholeOf(c.id)]++
			return counts[wholeOf(c.id)] > perWhole
		})
		if exhausted || !parts || depth > wanted && len(counts) >= limit {
			return picked[:min(wanted, len(picked))]
		}
	}
}

// scoreAll returns the BM25 score of every document, by number.
func (x *Index) scoreAll(ideas []idea, index *postings) []float32 {
	x.scores = slices.Grow(x.scores[:0], 2*index.slots)[:2*index.slots]
	clear(x.scores)
	scores, ideaScores, perLength := x.scores[:index.slots], x.scores[index.slots:], k1*b/x.meanLength
	var touched []int
	// bestOf adds to each document's score the most that any variant of the idea gives it in field.
	bestOf := func(idea idea, field string, score func(frequency, length float64) float64) {
		for _, variant := range idea.variants {
			index.each(field, variant.term, func(document int, frequency, length float64) {
				if ideaScores[document] == 0 {
					touched = append(touched, document)
				}
				ideaScores[document] = max(ideaScores[document], float32(variant.worth*score(frequency, length)))
			})
		}
		for _, document := range touched {
			scores[document] += ideaScores[document]
			ideaScores[document] = 0
		}
		touched = touched[:0]
	}
	for _, idea := range ideas {
		bestOf(idea, textField, func(frequency, length float64) float64 {
			return frequency * (k1 + 1) / (frequency + k1*(1-b) + perLength*length)
		})
		bestOf(idea, headingField, func(_, _ float64) float64 { return headingWeight })
	}
	return scores
}

// best returns the highest scores above zero, highest first. Of equals it prefers those indexed later.
func best(scores []float32, limit int) (top []candidate) {
	var floor float32
	for number, score := range slices.Backward(scores) {
		if score <= floor {
			continue
		}
		at := len(top)
		for at > 0 && top[at-1].score < float64(score) {
			at--
		}
		if top = slices.Insert(top, at, candidate{number: number, score: float64(score)}); len(top) >= limit {
			top = top[:limit]
			floor = float32(top[limit-1].score)
		}
	}
	return top
}
