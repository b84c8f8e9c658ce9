package search

import (
	"slices"

	"quay/memory/words"
)

const (
	// passageWords is how many words, stop words aside, make a passage: two or three sentences.
	passageWords = 24
	// passageRarity is added to every term's rarity, because a word that is in every card is not in every passage.
	passageRarity = 1
	// phraseGap is how far apart two words may be and still read as a phrase.
	phraseGap = 2
)

// sense says that a term expresses an idea.
type sense struct {
	idea  int
	worth float64
}

// match is a place in a document that expresses an idea.
type match struct {
	sense
	Span
	part     int
	position int32
}

// matcher reads candidates for where they match a query.
type matcher struct {
	ideas    []idea
	senses   map[string][]sense
	splitter *words.Splitter
	tokens   []words.Token
}

func newMatcher(ideas []idea, splitter *words.Splitter) *matcher {
	m := &matcher{ideas: ideas, senses: map[string][]sense{}, splitter: splitter}
	for i, idea := range ideas {
		for _, variant := range idea.variants {
			m.senses[variant.term] = append(m.senses[variant.term], sense{i, variant.worth + variant.weight*passageRarity})
		}
	}
	return m
}

// reading is a document with its matches in order, and the score for how they lie.
type reading struct {
	document Document
	number   int
	matches  []match
	score    float64
}

func (m *matcher) read(document Document) reading {
	r := reading{document: document}
	var offset int32
	for i, part := range document.parts() {
		m.tokens = m.splitter.Split(m.tokens[:0], part)
		for at := range m.tokens {
			token := &m.tokens[at]
			for _, sense := range m.senses[token.Term] {
				r.matches = append(r.matches, match{sense, Span{int(token.Start), int(token.End)}, i, offset + token.Position})
			}
		}
		if len(m.tokens) > 0 {
			// No phrase runs from one part into the next.
			offset += m.tokens[len(m.tokens)-1].Position + phraseGap + 1
		}
	}
	_, worth := bestPassage(r.matches, func(first, last match) bool { return last.position-first.position < passageWords })
	r.score = passageWeight*worth + phraseWeight*m.phrases(r.matches)
	return r
}

// bestPassage finds the run of matches that fits together and covers the most worth, counting each idea once.
func bestPassage(matches []match, fits func(first, last match) bool) (passage []match, worth float64) {
	for start, first := range matches {
		var covered [maxIdeas]float64
		total, last := 0.0, start
		for end := start; end < len(matches) && (end == start || fits(first, matches[end])); end++ {
			if gain := matches[end].worth - covered[matches[end].idea]; gain > 0 {
				covered[matches[end].idea] += gain
				total, last = total+gain, end
			}
		}
		if total > worth {
			passage, worth = matches[start:last+1], total
		}
	}
	return passage, worth
}

// phrases is the worth of the query's neighbouring words that are neighbours in the document too.
func (m *matcher) phrases(matches []match) (worth float64) {
	var found [maxIdeas]float64
	for i, first := range matches {
		for _, second := range matches[i+1:] {
			if second.position-first.position > phraseGap {
				break
			}
			later := second.idea
			if slices.Contains(m.ideas[first.idea].follows, second.idea) {
				later = first.idea
			} else if !slices.Contains(m.ideas[second.idea].follows, first.idea) {
				continue
			}
			if second.position > first.position {
				found[later] = max(found[later], min(first.worth, second.worth))
			}
		}
	}
	for _, pair := range found {
		worth += pair
	}
	return worth
}
