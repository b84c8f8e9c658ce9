package diffview

import (
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"

	"quay/panels/git/diff"
)

// class is what a piece of text is, and so decides its colour.
type class uint8

const (
	plain class = iota
	keyword
	typeName
	function
	literal
	quoted
	comment
	// faint and escaped are Quay's own marks, which no lexer gives.
	faint
	escaped
)

// A token runs from the end of the one before it to a byte of its line.
type token struct {
	end   int
	class class
}

// A passage is some lines of a hunk that are lexed together.
type passage struct {
	path  string
	first int // its index in the hunk
	lines []diff.Line
	// tokens has an entry for each line, once they have been lexed.
	tokens atomic.Pointer[[][]token]
}

// A long hunk is cut after shortPassage lines at the next top-level block, where
// a lexer is unlikely to be inside a string or a comment, and at longPassage regardless.
const (
	shortPassage = 200
	longPassage  = 600
	// maxLexedLine, in bytes, leaves minified code plain.
	maxLexedLine = 1000
)

// highlighter lexes only the passages in view, on one goroutine that ends when it has caught up.
type highlighter struct {
	passages [][][]*passage // by file and hunk

	mu      sync.Mutex
	wanted  []*passage
	running bool
}

func newHighlighter(files []diff.File) *highlighter {
	h := &highlighter{passages: make([][][]*passage, len(files))}
	for f, file := range files {
		for _, hunk := range file.Hunks {
			var passages []*passage
			for first, end := 0, 1; first < len(hunk.Lines); end++ {
				if length := end - first; end == len(hunk.Lines) || length >= longPassage || length >= shortPassage && opensBlock(hunk.Lines, end) {
					passages, first = append(passages, &passage{path: file.Path, first: first, lines: hunk.Lines[first:end]}), end
				}
			}
			h.passages[f] = append(h.passages[f], passages)
		}
	}
	return h
}

func opensBlock(lines []diff.Line, i int) bool {
	return lines[i-1].Text == "" && lines[i].Text != "" && lines[i].Text[0] > ' '
}

func (h *highlighter) passageOf(r row, line int) *passage {
	passages := h.passages[r.file][r.hunk]
	after, _ := slices.BinarySearchFunc(passages, line+1, func(p *passage, line int) int { return p.first - line })
	return passages[after-1]
}

// want replaces the queue, so that a fast scroll leaves no backlog. lexed is called after each passage.
func (h *highlighter) want(passages []*passage, lexed func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.wanted = append(h.wanted[:0], passages...); h.running || len(passages) == 0 {
		return
	}
	h.running = true
	go func() {
		for p := h.next(); p != nil; p = h.next() {
			p.lex()
			lexed()
		}
	}()
}

func (h *highlighter) next() *passage {
	h.mu.Lock()
	defer h.mu.Unlock()
	at := slices.IndexFunc(h.wanted, func(p *passage) bool { return p.tokens.Load() == nil })
	if h.running = at >= 0; !h.running {
		return nil
	}
	return h.wanted[at]
}

// lex reads each side as a text of its own, since a mix of the two is in no language.
func (p *passage) lex() {
	tokens := make([][]token, len(p.lines))
	defer p.tokens.Store(&tokens)
	defer func() {
		// Chroma reports a rule that it cannot follow by panicking.
		if fault := recover(); fault != nil {
			slog.Warn("a file is shown without syntax colour", "path", p.path, "fault", fault)
		}
	}()
	lexer := lexers.Match(p.path)
	if lexer == nil {
		return
	}
	if slices.ContainsFunc(p.lines, diff.Line.IsRemoved) {
		p.lexSide(lexer, diff.Line.IsAdded, tokens)
	}
	p.lexSide(lexer, diff.Line.IsRemoved, tokens)
}

func (p *passage) lexSide(lexer chroma.Lexer, skip func(diff.Line) bool, tokens [][]token) {
	var text strings.Builder
	var indexes []int
	for i, line := range p.lines {
		if !skip(line) && len(line.Text) <= maxLexedLine && utf8.ValidString(line.Text) {
			indexes, tokens[i] = append(indexes, i), nil
			text.WriteString(line.Text + "\n")
		}
	}
	all, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, text.String())
	if err != nil {
		return
	}
	offset := 0
	for t := range all {
		for piece := range strings.Lines(t.Value) {
			if len(indexes) == 0 {
				return
			}
			offset += len(piece)
			tokens[indexes[0]] = append(tokens[indexes[0]], token{offset, classOf(t.Type)})
			if strings.HasSuffix(piece, "\n") {
				indexes, offset = indexes[1:], 0
			}
		}
	}
}

func classOf(t chroma.TokenType) class {
	switch {
	case t == chroma.KeywordType || t == chroma.NameClass || t == chroma.NameBuiltin || t == chroma.NameAttribute:
		return typeName
	case t == chroma.NameFunction || t == chroma.NameTag || t == chroma.NameDecorator || t == chroma.GenericHeading || t == chroma.GenericSubheading:
		return function
	case t == chroma.KeywordConstant || t == chroma.NameConstant || t.InSubCategory(chroma.LiteralNumber):
		return literal
	case t.InCategory(chroma.Keyword) || t == chroma.OperatorWord || t.InSubCategory(chroma.CommentPreproc):
		return keyword
	case t.InSubCategory(chroma.LiteralString):
		return quoted
	case t.InCategory(chroma.Comment):
		return comment
	}
	return plain
}
