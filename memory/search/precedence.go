package search

import (
	"cmp"
	"slices"
)

// coverage has a bit for each idea that a document expresses: in any way, and by the very word that was asked.
type coverage struct{ any, exact uint64 }

// precedence puts a whole document before each lesser part that has nothing of the question which the whole
// lacks, however often the part repeats the words.
type precedence struct {
	// scores and covered are by the documents' numbers.
	scores  []float32
	covered []coverage
	// wholes are the whole documents that matched.
	wholes []int
	// asked has the ideas that are words of the question itself.
	asked uint64
}

// ahead lists at most limit of the whole documents that come before a part, the best scored first.
func (p precedence) ahead(part, limit int) (wholes []candidate) {
	needed := p.covered[part]
	if needed.any&p.asked != 0 {
		needed = coverage{needed.any & p.asked, needed.exact & p.asked}
	}
	for _, number := range p.wholes {
		if has := p.covered[number]; needed.any&^has.any == 0 && needed.exact&^has.exact == 0 {
			wholes = append(wholes, candidate{number: number, score: float64(p.scores[number])})
		}
	}
	slices.SortFunc(wholes, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), b.number-a.number) })
	return wholes[:min(len(wholes), limit)]
}

// standing is what precedence goes by, in a form that holds across indexes.
type standing struct {
	part bool
	// words has the terms of the question that the document expresses, and whether it does so by the very word.
	words map[string]bool
}

func (p precedence) standingOf(ideas []idea, number int, part bool) standing {
	s := standing{part, map[string]bool{}}
	for i, idea := range ideas {
		if has := p.covered[number]; idea.asked && has.any&(1<<i) != 0 {
			s.words[idea.term] = has.exact&(1<<i) != 0
		}
	}
	return s
}

// Precedes reports whether a result must come before one that another index gave for the same query.
func (r Result) Precedes(other Result) bool {
	for term, needsExact := range other.standing.words {
		if exact, has := r.standing.words[term]; !has || needsExact && !exact {
			return false
		}
	}
	return !r.standing.part && other.standing.part && len(other.standing.words) > 0
}
