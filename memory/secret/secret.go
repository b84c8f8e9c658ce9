// Package secret decides what a secret is, for every place that stores text or passes it on.
//
// A secret is known by its own shape (shapes.go), by the name that it is given (labels.go, names.go), by its place
// in a command (commands.go), or because its value is known (known.go). Each finder reads the text once and looks
// only a bounded way ahead, so time is linear. No pattern is compiled before it is needed.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked stands where a secret was.
const Masked = "[masked]"

// Mask replaces each recognisable secret in text. Masking twice changes nothing.
func Mask(text string) string { return settle(text, findByRule) }

func findByRule(s *scan) {
	s.findPrivateKeys()
	s.findURLPasswords()
	for at := 0; at < len(s.text); at++ {
		if end := skip(s.text, at, isNameByte); end > at {
			s.findInCommand(at, end)
			s.findTokens(at, end)
			s.findLabelled(at, end)
			at = end
		}
	}
}

// settle masks until nothing more is found, as a mask can change how the text beside it reads.
// Only text that was made for it needs more than a few rounds, and that is masked whole.
func settle(text string, find func(*scan)) string {
	const rounds = 8
	for range rounds {
		s := scan{text: text}
		find(&s)
		masked := s.masked()
		if masked == text {
			return text
		}
		text = masked
	}
	return Masked
}

// scan collects the places of the secrets in one text.
type scan struct {
	text  string
	found []span
	// judged is where the last labelled secret ends. A name inside a secret labels nothing.
	judged int
}

type span struct{ start, end int }

func (s *scan) add(start, end int) {
	if start < end {
		s.found = append(s.found, span{start, end})
	}
}

func (s *scan) masked() string {
	if len(s.found) == 0 {
		return s.text
	}
	// A find that overlaps an earlier mask merges with it.
	for at := range occurrences(s.text, Masked) {
		s.add(at, at+len(Masked))
	}
	slices.SortFunc(s.found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	copied := 0
	for _, found := range s.found {
		if found.start >= copied {
			out.WriteString(s.text[copied:found.start])
			out.WriteString(Masked)
		}
		copied = max(copied, found.end)
	}
	out.WriteString(s.text[copied:])
	return out.String()
}

// line is the rest of the line from at, up to limit bytes.
func (s *scan) line(at, limit int) string {
	rest := s.text[at:min(len(s.text), at+limit)]
	if end := strings.IndexByte(rest, '\n'); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSuffix(rest, "\r")
}

// lineBefore is the end of what precedes at in its line.
func (s *scan) lineBefore(at int) string {
	before := s.text[max(0, at-48):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func occurrences(text, part string) func(func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			next := strings.Index(text[at:], part)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}

func skip(text string, at int, over func(byte) bool) int {
	for at < len(text) && over(text[at]) {
		at++
	}
	return at
}

func isDigit(b byte) bool    { return '0' <= b && b <= '9' }
func isLower(b byte) bool    { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool    { return 'A' <= b && b <= 'Z' }
func isLetter(b byte) bool   { return isLower(b) || isUpper(b) }
func isAlnum(b byte) bool    { return isLetter(b) || isDigit(b) }
func isNameByte(b byte) bool { return isAlnum(b) || b == '_' || b == '-' || b == '.' }
func isBlank(b byte) bool    { return b == ' ' || b == '\t' }
func isQuote(b byte) bool    { return b == '"' || b == '\'' || b == '`' }

func all(text string, is func(byte) bool) bool { return skip(text, 0, is) == len(text) }

func some(text string, is func(byte) bool) bool {
	return !all(text, func(b byte) bool { return !is(b) })
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// wordSet tells whether a word is in a list that spaces separate.
func wordSet(list string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}
