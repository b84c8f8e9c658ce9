package words

import (
	_ "embed" // The word lists are part of the program.
	"strings"
	"sync"
)

// The lists are general English and programming vocabulary, written by a model. Each is parsed at first use.
// Changing stop.txt or irregular.txt changes what is indexed, and so needs a new Version.
var (
	//go:embed stop.txt
	stopList string
	//go:embed irregular.txt
	irregularList string
	//go:embed vague.txt
	vagueList string
	//go:embed same.txt
	sameList string
	//go:embed related.txt
	relatedList string
)

// Version changes whenever a text would give other terms, which makes every index stale.
const Version = "1"

func entries(list string) (lines []string) {
	for line := range strings.Lines(list) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

var stopWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, word := range strings.Fields(strings.Join(entries(stopList), " ")) {
		words[word] = true
	}
	return words
})

var vagueTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for _, word := range strings.Fields(strings.Join(entries(vagueList), " ")) {
		terms[Stem(word)] = true
	}
	return terms
})

// Vague reports whether a term is so common in English that it says little about what a question is after.
func Vague(term string) bool { return vagueTerms()[term] }

var irregularForms = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for _, line := range entries(irregularList) {
		for group := range strings.SplitSeq(line, ",") {
			forms := strings.Fields(group)
			for _, form := range forms[1:] {
				bases[form] = forms[0]
			}
		}
	}
	return bases
})

// thesaurus maps a phrase's terms, joined by spaces, to the groups of phrases that it is in.
type thesaurus map[string][][]string

func parseThesaurus(list string) thesaurus {
	groups := thesaurus{}
	for _, line := range entries(list) {
		group := strings.Split(line, ", ")
		for i, phrase := range group {
			var terms []string
			for word := range strings.FieldsSeq(phrase) {
				if !stopWords()[word] {
					terms = append(terms, Stem(word))
				}
			}
			group[i] = strings.Join(terms, " ")
			groups[group[i]] = append(groups[group[i]], group)
		}
	}
	return groups
}

func (t thesaurus) others(phrase string) (others []string) {
	for _, group := range t[phrase] {
		for _, other := range group {
			if other != phrase {
				others = append(others, other)
			}
		}
	}
	return others
}

var (
	sameWords    = sync.OnceValue(func() thesaurus { return parseThesaurus(sameList) })
	relatedWords = sync.OnceValue(func() thesaurus { return parseThesaurus(relatedList) })
)

// Same returns other spellings and abbreviations of a phrase. Phrases are terms joined by spaces.
func Same(phrase string) []string { return sameWords().others(phrase) }

// Related returns phrases that often mean the same as a phrase.
func Related(phrase string) []string { return relatedWords().others(phrase) }
