package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// splitRun gives the tokens of one written word. parseURL, parse_url and parse-url all give parseurl, parse, url.
func splitRun(run string) []Token {
	lower := strings.ReplaceAll(strings.ToLower(run), "’", "'")
	if strings.HasSuffix(lower, "n't") {
		return []Token{{Term: "not", Word: "not", End: int32(len(run)), Kind: Stop}}
	}
	if at := strings.LastIndexAny(run, "'’"); at > 0 && clitics[lower[strings.LastIndexByte(lower, '\''):]] {
		run = run[:at]
	}

	var parts []Token
	var whole strings.Builder
	for start := 0; start < len(run); {
		end, next := partEnd(run, start)
		if word := fold(run[start:end]); word != "" {
			parts = append(parts, newToken(word, start, end))
			whole.WriteString(word)
			if next > end && run[end] == '.' {
				whole.WriteByte('.')
			}
		}
		start = next
	}
	if len(parts) < 2 {
		return parts
	}
	joined := newToken(whole.String(), 0, len(run))
	joined.Kind = Joined
	return append([]Token{joined}, parts...)
}

var clitics = map[string]bool{"'s": true, "'d": true, "'m": true, "'ll": true, "'re": true, "'ve": true}

// partEnd returns where the word of an identifier that begins at start ends, and where the next begins.
func partEnd(run string, start int) (end, next int) {
	var previous rune
	for offset, r := range run[start:] {
		at := start + offset
		if strings.ContainsRune("_-.'’", r) {
			return at, at + utf8.RuneLen(r)
		}
		if offset > 0 && startsWord(run[start:at], previous, r, run[at+utf8.RuneLen(r):]) {
			return at, at
		}
		previous = r
	}
	return len(run), len(run)
}

func startsWord(before string, previous, r rune, rest string) bool {
	following, _ := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsUpper(r) && unicode.IsLower(previous):
		return true
	case unicode.IsUpper(r) && unicode.IsLower(following):
		// HTTPServer has two words, but URLs has one.
		after, _ := utf8.DecodeRuneInString(rest[utf8.RuneLen(following):])
		return following != 's' || unicode.IsLower(after)
	case unicode.IsDigit(r) && unicode.IsLetter(previous):
		// jdk11 has two words, but s3 and log4j have one.
		return len(before) >= 3 && !strings.ContainsFunc(before, unicode.IsDigit) && !continuesInLowerCase(rest)
	case unicode.IsLetter(r) && unicode.IsDigit(previous):
		// 250ms has two words, but a commit's hash has one.
		return !strings.ContainsFunc(before, unicode.IsLetter) && len(rest) > 0 && !strings.ContainsFunc(rest, unicode.IsDigit)
	}
	return false
}

func continuesInLowerCase(rest string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(rest, unicode.IsDigit))
	return unicode.IsLower(r)
}

// fold drops case and accents, and turns wide letters and ligatures into plain ones.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
}

func newToken(word string, start, end int) Token {
	token := Token{Term: word, Word: word, Start: int32(start), End: int32(end)}
	if stopWords()[word] {
		token.Kind = Stop
	} else {
		token.Term = Stem(word)
	}
	return token
}

// Stem gives the term of a folded word.
func Stem(word string) string {
	if base, irregular := irregularForms()[word]; irregular {
		word = base
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
