package diffview

import (
	"image/color"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"quay/assets"
	"quay/panels/git/diff"
)

// Token is a piece of a line of code, all in one colour.
type Token struct {
	Text  string
	class class
}

// Ink is the token's colour in a theme.
func (t Token) Ink(theme *assets.Theme) color.NRGBA { return t.class.ink(theme) }

// Languages remembers the lexers of a document's blocks of code, since looking for one can take milliseconds.
type Languages map[string]chroma.Lexer

// Highlight cuts lines of code into tokens, as a diff's are. It is too slow for the frame loop.
func (known Languages) Highlight(language string, lines []string) [][]Token {
	if _, found := known[language]; !found {
		known[language] = lexers.Get(language)
	}
	p := &passage{}
	for i, text := range lines {
		p.lines = append(p.lines, diff.Line{Text: text, Old: i + 1, New: i + 1})
	}
	p.lex(known[language])
	cut := make([][]Token, len(lines))
	for i, tokens := range *p.tokens.Load() {
		from := 0
		for _, t := range append(tokens, token{end: len(lines[i])}) {
			if to := min(t.end, len(lines[i])); to > from {
				cut[i], from = append(cut[i], Token{lines[i][from:to], t.class}), to
			}
		}
	}
	return cut
}
