package search

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"quay/memory/words"
)

// How much each way of matching counts, where the word that was asked counts 1.
const (
	sameWeight      = 0.8 // an abbreviation, another spelling, or two words written as one
	guessWeight     = 0.6 // a correction or completion of a word that no document has
	relatedWeight   = 0.4 // a word of like meaning, or with the same beginning
	rewordingWeight = 0.7 // a word from another wording of the question
	vagueWeight     = 0.5 // a word that is common in any English text
	characterWeight = 0.3 // one character of a script without spaces
)

const (
	longestAcronym = 5
	longestPhrase  = 3
	// maxIdeas and maxGuessed bound the work for a pasted stack trace.
	maxIdeas    = 64
	maxGuessed  = 6
	maxGuesses  = 4
	maxComplete = 24
)

// idea is one thing that a query asks about. A document scores for the best of its variants, not for each.
type idea struct {
	// term is the one that began it, and asked is set if that is a word of the question itself.
	term     string
	asked    bool
	variants []variant
	// follows lists the ideas that came just before this one in the query.
	follows []int
}

// variant is a term that expresses an idea. Its worth is its weight times its rarity.
type variant struct {
	term          string
	worth, weight float64
}

// planner turns a query into ideas.
type planner struct {
	*postings
	splitter *words.Splitter
	ideas    []idea
	// known maps the first term of each idea to its index.
	known   map[string]int
	guessed int
}

func plan(query Query, index *postings, splitter *words.Splitter) []idea {
	p := planner{postings: index, splitter: splitter, known: map[string]int{}}
	for i, wording := range query.Wordings {
		weight := 1.0
		if i > 0 {
			weight = rewordingWeight
		}
		p.addWording(wording, weight, query.Typing && i == 0, i == 0)
	}
	return p.ideas
}

func (p *planner) addWording(text string, weight float64, typing, asked bool) {
	tokens := p.splitter.Split(nil, text)
	unfinished := func(token words.Token) bool { return typing && int(token.End) == len(text) }
	var sequence []words.Token
	previous := -1
	for _, token := range meaningful(tokens, text, unfinished) {
		switch token.Kind {
		case words.Character:
			p.add(token.Term, weight*characterWeight)
		case words.Joined:
			if at := p.add(token.Term, weight); unfinished(token) {
				p.complete(at, token, weight)
			}
		default:
			at := p.addWord(token, weight, unfinished(token))
			if at >= 0 && asked {
				p.ideas[at].asked = true
			}
			if at >= 0 && previous >= 0 && previous != at && !slices.Contains(p.ideas[at].follows, previous) {
				p.ideas[at].follows = append(p.ideas[at].follows, previous)
			}
			previous, sequence = at, append(sequence, token)
		}
	}
	p.addPhrases(sequence, weight)
	p.addCompounds(tokens, weight)
}

// meaningful leaves out stop words, unless they are all there is, are written in capitals as SQL's are, or may be
// the start of a longer word.
func meaningful(tokens []words.Token, text string, unfinished func(words.Token) bool) []words.Token {
	kept := slices.DeleteFunc(slices.Clone(tokens), func(token words.Token) bool {
		return token.Kind == words.Stop && !isAcronym(text[token.Start:token.End]) && !unfinished(token)
	})
	if len(kept) == 0 {
		return tokens
	}
	return kept
}

// add starts an idea for term, unless there is one, and returns its index. That is -1 when the query is full.
func (p *planner) add(term string, weight float64) int {
	at, known := p.known[term]
	if !known {
		if len(p.ideas) == maxIdeas {
			return -1
		}
		at, p.ideas = len(p.ideas), append(p.ideas, idea{term: term})
		p.known[term] = at
	}
	p.addVariant(at, term, weight, math.Inf(1))
	return at
}

// addVariant counts term as no rarer than ceiling: a rare stand-in for a common word must not outweigh the word.
func (p *planner) addVariant(at int, term string, weight, ceiling float64) {
	if at < 0 || p.count(term) == 0 {
		return
	}
	variants, worth := &p.ideas[at].variants, weight*min(p.rarity(term), ceiling)
	if i := slices.IndexFunc(*variants, func(v variant) bool { return v.term == term }); i < 0 {
		*variants = append(*variants, variant{term, worth, weight})
	} else if worth > (*variants)[i].worth {
		(*variants)[i] = variant{term, worth, weight}
	}
}

// addWords adds indexed words or terms to an idea.
func (p *planner) addWords(at int, found []string, weight, ceiling float64) {
	for _, word := range found {
		if term := words.Stem(word); p.count(term) > 0 {
			word = term
		}
		p.addVariant(at, word, weight, ceiling)
	}
}

func (p *planner) addWord(token words.Token, weight float64, unfinished bool) int {
	if words.Vague(token.Term) {
		weight *= vagueWeight
	}
	_, repeated := p.known[token.Term]
	at := p.add(token.Term, weight)
	if at < 0 || repeated && !unfinished {
		return at
	}
	if unfinished {
		p.complete(at, token, weight)
	}
	ceiling := p.rarity(token.Term)
	p.addStandIns(at, words.Same(token.Term), weight*sameWeight, ceiling)
	if len(p.ideas[at].variants) == 0 && !strings.ContainsFunc(token.Word, unicode.IsDigit) && p.guessed < maxGuessed {
		p.guessed++
		p.guess(at, token, weight)
	}
	p.addStandIns(at, words.Related(token.Term), weight*relatedWeight, ceiling)
	p.addPrefixMatches(at, token.Term, weight*relatedWeight, ceiling)
	return at
}
