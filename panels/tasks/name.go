package tasks

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"quay/panels/git"
)

// maxName, in characters, fits a row of the rail, and leaves a slug room for a CLI's name or a number.
const maxName = 30

// fillers say nothing that tells one task from another.
var fillers = strings.Fields("a an the is are was were be been to of for that this it its so and please can could would you we i me my our should need want")

// nameOf names a task after its first sentence, which must be masked already. A sentence that is
// too long loses its filler words first, and then its end.
func nameOf(headline string) string {
	for _, end := range []string{". ", "? ", "! "} {
		// A short start, such as "Hi." or "e.g.", is no sentence.
		if sentence, _, _ := strings.Cut(headline, end); strings.Contains(sentence, " ") {
			headline = sentence
		}
	}
	// Slug cuts a long text short and renames reserved words, so it is given one word at a time, after a letter.
	var words []string
	for word := range strings.FieldsSeq(headline) {
		if !strings.Contains(word, "://") && !strings.HasPrefix(word, "[image-") {
			words = append(words, strings.Split(git.Slug(fmt.Sprintf("x %.*s", maxName, word)), "-")[1:]...)
		}
	}
	tooLong := func() bool { return utf8.RuneCountInString(strings.Join(words, "-")) > maxName }
	if telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(fillers, word) }); tooLong() && len(telling) > 0 {
		words = telling
	}
	for tooLong() && len(words) > 1 {
		words = words[:len(words)-1]
	}
	name := []rune(strings.Join(words, "-"))
	return git.Slug(string(name[:min(len(name), maxName)]))
}
