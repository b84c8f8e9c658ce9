// Package words turns text into the terms that memory indexes and looks for, and knows which terms are akin.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the part that a token plays in its text.
type Kind uint8

// The kinds of token.
const (
	// Plain is a word, or one word of an identifier.
	Plain Kind = iota
	// Stop is a word such as "the", which says nothing by itself.
	Stop
	// Joined is a whole identifier or version number, or two neighbouring characters of a script without spaces.
	// It comes before its first part, and has that part's position.
	Joined
	// Character is one character of a script without spaces.
	Character
)

// Token is one searchable piece of a text.
type Token struct {
	// Term is the form that is indexed: Word, stemmed.
	Term string
	// Word is the piece in lower case and without accents.
	Word string
	// Start and End are its bytes in the text.
	Start, End int32
	// Position counts the Plain and Character tokens before it.
	Position int32
	Kind     Kind
}

const (
	// Runs longer than maxRunBytes are encoded data, which nobody searches for.
	maxRunBytes = 160
	maxCached   = 1 << 16
)

// Splitter splits texts, and remembers the words it has met because stemming is slow. The zero value is ready for
// use by one goroutine.
type Splitter struct {
	cache map[string][]Token
}

// Split appends the tokens of text to tokens. Positions start at zero.
func (s *Splitter) Split(tokens []Token, text string) []Token {
	var position int32
	emit := func(token Token, offset int) {
		token.Start, token.End, token.Position = token.Start+int32(offset), token.End+int32(offset), position
		if token.Kind == Plain || token.Kind == Character {
			position++
		}
		tokens = append(tokens, token)
	}
	for at := 0; at < len(text); {
		switch class, size := classAt(text, at); class {
		case unspaced:
			if next, nextSize := classAt(text, at+size); next == unspaced {
				emit(unspacedToken(text[at:at+size+nextSize], Joined), at)
			}
			emit(unspacedToken(text[at:at+size], Character), at)
			at += size
		case letter:
			end := runEnd(text, at)
			for _, token := range s.runTokens(text[at:end]) {
				emit(token, at)
			}
			at = end
		default:
			at += size
		}
	}
	return tokens
}

func (s *Splitter) runTokens(run string) []Token {
	tokens, known := s.cache[run]
	if known || len(run) > maxRunBytes {
		return tokens
	}
	if s.cache == nil || len(s.cache) >= maxCached {
		s.cache = map[string][]Token{}
	}
	run = strings.Clone(run) // The cache must not keep the whole text alive.
	tokens = splitRun(run)
	s.cache[run] = tokens
	return tokens
}

type class uint8

const (
	other class = iota
	letter
	unspaced
)

// classAt classifies the character at text[at]. Digits count as letters.
func classAt(text string, at int) (class, int) {
	if at >= len(text) {
		return other, 0
	}
	if c := text[at]; c < utf8.RuneSelf {
		if isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' {
			return letter, 1
		}
		return other, 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced, size
	case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
		return letter, size
	}
	return other, size
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// runEnd finds the end of what is written as one word: letters, with any _ - or apostrophe between them, any dot
// between digits, and the ++ or # of a language's name.
func runEnd(text string, start int) int {
	at := start
	for at < len(text) {
		class, size := classAt(text, at)
		if class != letter {
			next, _ := classAt(text, at+size)
			between := text[at : at+size]
			joins := between == "_" || between == "-" || between == "'" || between == "’" ||
				between == "." && next == letter && isDigit(text[at-1]) && isDigit(text[at+1])
			if next != letter || !joins {
				break
			}
		}
		at += size
	}
	if at-start == 1 && !isDigit(text[start]) {
		for _, suffix := range []string{"++", "#"} {
			if strings.HasPrefix(text[at:], suffix) {
				return at + len(suffix)
			}
		}
	}
	return at
}

func unspacedToken(text string, kind Kind) Token {
	return Token{Term: text, Word: text, End: int32(len(text)), Kind: kind}
}
