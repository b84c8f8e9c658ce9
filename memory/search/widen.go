package search

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"quay/memory/words"
)

// complete adds the words that an unfinished one may become.
func (p *planner) complete(at int, token words.Token, weight float64) {
	ceiling := math.Inf(1)
	if p.count(token.Term) > 0 && token.Kind != words.Stop {
		ceiling = p.rarity(token.Term)
	}
	p.addWords(at, p.startingWith(token.Word, maxComplete), weight*sameWeight, ceiling)
}

// addStandIns adds phrases that can replace an idea. The words of a longer phrase become ideas that share its weight.
func (p *planner) addStandIns(at int, phrases []string, weight, ceiling float64) {
	for _, phrase := range phrases {
		terms := strings.Fields(phrase)
		if len(terms) == 1 {
			p.addVariant(at, phrase, weight, ceiling)
		} else if !slices.ContainsFunc(terms, func(term string) bool { return p.count(term) == 0 }) {
			for _, term := range terms {
				p.add(term, weight/float64(len(terms)))
			}
		}
	}
}

// guess finds what was meant by a word that no document has: a typo, two words run together, or a shortening.
func (p *planner) guess(at int, token words.Token, weight float64) {
	word, letters := token.Word, utf8.RuneCountInString(token.Word)
	var found []string
	if letters >= 4 {
		found = p.near(word, 1, maxGuesses)
	}
	for cut := 3; len(found) == 0 && cut <= len(word)-2; cut++ {
		if first, second := words.Stem(word[:cut]), words.Stem(word[cut:]); p.count(first) > 0 && p.count(second) > 0 {
			p.addStandIns(at, []string{first + " " + second}, weight*sameWeight, 0)
			return
		}
	}
	if len(found) == 0 && letters >= 3 {
		found = p.startingWith(word, maxGuesses)
	}
	if len(found) == 0 && letters >= 8 {
		found = p.near(word, 2, maxGuesses)
	}
	if len(found) > 0 {
		// The commonest is the likeliest, and a rarer one must not win by being rare.
		ceiling := p.rarity(words.Stem(found[0]))
		p.addWords(at, found[:1], weight*guessWeight, ceiling)
		p.addWords(at, found[1:], weight*relatedWeight, ceiling)
	}
}

// addPrefixMatches adds terms that extend term or that it extends, which catches the endings that the stemmer leaves apart.
func (p *planner) addPrefixMatches(at int, term string, weight, ceiling float64) {
	const shortestRoot, longestEnding = 5, 4
	if utf8.RuneCountInString(term) < shortestRoot {
		return
	}
	p.addWords(at, p.startingWith(term, maxGuesses), weight, ceiling)
	for cut := len(term) - 1; cut >= max(shortestRoot, len(term)-longestEnding); cut-- {
		p.addVariant(at, term[:cut], weight, ceiling)
	}
}

// addPhrases adds what stands for several neighbouring words: a listed abbreviation, or an acronym in the documents.
func (p *planner) addPhrases(sequence []words.Token, weight float64) {
	sequence = sequence[:min(len(sequence), maxIdeas)]
	for start, first := range sequence {
		phrase, initials := first.Term, first.Word[:1]
		for i, token := range sequence[start+1 : min(len(sequence), start+longestAcronym)] {
			phrase, initials = phrase+" "+token.Term, initials+token.Word[:1]
			if length := i + 2; length <= longestPhrase {
				p.addIdea(phrase, words.Same(phrase), weight)
				p.addIdea(phrase, words.Related(phrase), weight*relatedWeight)
			}
			// Two initials spell an acronym by chance too often.
			if len(initials) >= 3 && p.countIn(acronymField, initials) > 0 {
				p.addIdea(phrase, []string{words.Stem(initials)}, weight*guessWeight)
			}
		}
	}
}

func (p *planner) addIdea(name string, phrases []string, weight float64) {
	if len(phrases) > 0 {
		p.addStandIns(p.add(name, weight), phrases, weight, math.Inf(1))
	}
}

// addCompounds adds neighbouring words written as one, so that "time out" finds timeout and "user id" user_id.
func (p *planner) addCompounds(tokens []words.Token, weight float64) {
	tokens = slices.DeleteFunc(tokens, func(token words.Token) bool { return token.Kind == words.Joined || token.Kind == words.Character })
	for i := 1; i < min(len(tokens), maxIdeas); i++ {
		if tokens[i-1].Kind == words.Stop {
			continue
		}
		compound := words.Stem(tokens[i-1].Word + tokens[i].Word)
		if p.count(compound) > 0 {
			p.add(compound, weight*sameWeight)
		}
		p.addIdea(compound, words.Same(compound), weight*sameWeight)
	}
}
