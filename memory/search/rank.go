package search

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"
)

// What the other signals add to BM25.
const (
	passageWeight = 1.0
	phraseWeight  = 0.3
	// partWeight is what a lesser part counts for, beside a document that matches as well.
	partWeight = 0.7
)

// minCandidates documents are read for their passages. Parts are several times as long as most whole documents,
// so once there are enough results, no more than maxParts of those are.
const (
	minCandidates = 40
	maxParts      = 12
)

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
	Words    []string
	Score    float64
	standing standing
}

type candidate struct {
	number int
	id     string
	score  float64
}

// Source gives the documents of an index.
type Source interface {
	Load(id string) (document Document, exists bool)
	// Mask hides what may not be quoted. It is slow, and so is used only on the results.
	Mask(text string) string
}

// Search ranks in two steps. BM25 over the postings picks candidates. Then those are read, and the ones that have
// the query's words close together move up.
func (x *Index) Search(query Query, source Source) (results []Result, err error) {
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

	x.scorer.scoreAll(ideas, index, x.meanLength)
	r := ranking{
		index: index, source: source, limit: query.Limit, matcher: newMatcher(ideas, &x.splitter),
		precedence: x.scorer.precedence, found: map[string]bool{},
	}
	r.readCandidates()
	for _, reading := range r.readings {
		if isPart(reading.document.ID) && r.wants(reading) {
			r.addWholesAhead(reading)
		}
		r.add(reading, reading.score)
	}
	if index.err != nil {
		return nil, index.err
	}
	return r.results, nil
}

// ranking is the second step of one search.
type ranking struct {
	precedence
	index   *postings
	source  Source
	matcher *matcher
	limit   int
	// readings are the candidates, best first.
	readings []reading
	results  []Result
	// found has the whole documents that a result stands for.
	found map[string]bool
}

func (r *ranking) read(c candidate) (read reading, exists bool) {
	document, exists := r.source.Load(c.id)
	if exists {
		read = r.matcher.read(document)
		read.number, read.score = c.number, read.score*weightOf(c.id)+c.score
	}
	return read, exists
}

func (r *ranking) readCandidates() {
	parts, wholes := 0, map[string]bool{}
	for _, c := range candidates(r.scores, r.index, r.limit) {
		if isPart(c.id) {
			if parts++; parts > maxParts && (len(wholes) >= r.limit || wholes[wholeOf(c.id)]) {
				continue
			}
		}
		if read, exists := r.read(c); exists {
			r.readings, wholes[wholeOf(c.id)] = append(r.readings, read), true
		}
	}
	slices.SortFunc(r.readings, bestFirst)
}

func bestFirst(a, b reading) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.document.Written.Compare(a.document.Written))
}

func (r *ranking) wants(read reading) bool {
	return len(r.results) < r.limit && !r.found[wholeOf(read.document.ID)]
}

// addWholesAhead adds the documents that have precedence over a part, even those that were no candidates.
func (r *ranking) addWholesAhead(part reading) {
	var ahead []reading
	for _, c := range r.ahead(part.number, r.limit) {
		if c.id = r.index.id(c.number); r.found[c.id] {
			continue
		}
		if read, exists := r.read(c); exists {
			ahead = append(ahead, read)
		}
	}
	slices.SortFunc(ahead, bestFirst)
	for _, read := range ahead {
		r.add(read, part.score)
	}
}

func (r *ranking) add(read reading, score float64) {
	if !r.wants(read) {
		return
	}
	standing := r.standingOf(r.matcher.ideas, read.number, isPart(read.document.ID))
	if masked := read.document.masked(r.source.Mask); !slices.Equal(masked.parts(), read.document.parts()) {
		read = r.matcher.read(masked)
	}
	result := read.result()
	result.Score, result.standing = score, standing
	r.found[wholeOf(read.document.ID)], r.results = true, append(r.results, result)
}

func isPart(id string) bool { return strings.Contains(id, PartMark) }

func wholeOf(id string) string {
	whole, _, _ := strings.Cut(id, PartMark)
	return whole
}

func weightOf(id string) float64 {
	if isPart(id) {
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
			parts = parts || isPart(top[i].id)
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
