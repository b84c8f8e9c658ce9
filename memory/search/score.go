package search

import "slices"

// BM25's usual constants, and what a word in the heading adds.
const (
	k1            = 1.2
	b             = 0.75
	headingWeight = 0.6
)

// scorer is the first step of a search. It is kept between searches, as its lists are as long as the index.
type scorer struct {
	precedence
	// ideaScores has what the idea in hand gives the documents in touched. It is zero between ideas.
	ideaScores []float32
	touched    []int32
}

func zeroed[T any](list []T, length int) []T {
	list = slices.Grow(list[:0], length)[:length]
	clear(list)
	return list
}

// scoreAll gives every document its BM25 score, and notes which ideas it covers.
func (s *scorer) scoreAll(ideas []idea, index *postings, meanLength float64) {
	s.scores, s.ideaScores, s.covered = zeroed(s.scores, index.slots), zeroed(s.ideaScores, index.slots), zeroed(s.covered, index.slots)
	s.wholes, s.touched, s.asked = s.wholes[:0], s.touched[:0], 0
	for i, idea := range ideas {
		if idea.asked {
			s.asked |= 1 << i
		}
		s.addIdea(idea, 1<<i, index, textField, k1*b/meanLength)
		s.addIdea(idea, 1<<i, index, headingField, 0)
	}
	if hasParts := index.countIn(headingField, everyDocument) < index.documents; hasParts {
		index.each(headingField, everyDocument, func(document int, _, _ float64) {
			if s.scores[document] > 0 {
				s.wholes = append(s.wholes, document)
			}
		})
	}
}

// addIdea adds to each document's score the most that any variant of the idea gives it in field.
func (s *scorer) addIdea(idea idea, bit uint64, index *postings, field string, perLength float64) {
	inText := field == textField
	for _, variant := range idea.variants {
		var exact uint64
		if variant.term == idea.term {
			exact = bit
		}
		index.each(field, variant.term, func(document int, frequency, length float64) {
			score := float32(variant.worth * headingWeight)
			if inText {
				score = float32(variant.worth * frequency * (k1 + 1) / (frequency + k1*(1-b) + perLength*length))
			}
			if best := s.ideaScores[document]; score > best {
				if s.ideaScores[document] = score; best == 0 {
					s.touched = append(s.touched, int32(document))
				}
			}
			s.covered[document].any |= bit
			s.covered[document].exact |= exact
		})
	}
	for _, document := range s.touched {
		s.scores[document] += s.ideaScores[document]
		s.ideaScores[document] = 0
	}
	s.touched = s.touched[:0]
}
