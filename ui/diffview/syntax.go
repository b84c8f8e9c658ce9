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

// A long hunk is cut after each passageLines, at the next top-level block, where a
// lexer is unlikely to be inside a string or a comment, or passageSlack lines on regardless.
const (
	passageLines = 400
	passageSlack = 200
	// keptPassages bounds what scrolling through a long diff leaves behind.
	keptPassages = 256
	// maxLexedLine, in bytes, leaves minified code plain.
	maxLexedLine = 1000
)

// highlighter lexes only the passages in view, on one goroutine that ends when it has caught up.
type highlighter struct {
	files []diff.File
	// passages belongs to the frame loop.
	passages map[passageKey]*passage

	mu      sync.Mutex
	wanted  []*passage
	running bool
}

type passageKey struct{ file, hunk, number int }

// cut is the first line of a hunk's passage of that number.
func cut(hunk *diff.Hunk, number int) int {
	if number == 0 {
		return 0
	}
	from, afterBlank := number*passageLines, false
	for i, line := range hunk.Lines(from) {
		if i == from+passageSlack || afterBlank && line.Text != "" && line.Text[0] > ' ' {
			return i
		}
		afterBlank = line.Text == ""
	}
	return hunk.Len()
}

func (h *highlighter) passageOf(r row, line int) *passage {
	if p := h.passage(passageKey{r.file, r.hunk, line / passageLines}); line >= p.first {
		return p
	}
	return h.passage(passageKey{r.file, r.hunk, line/passageLines - 1})
}

func (h *highlighter) passage(key passageKey) *passage {
	if p := h.passages[key]; p != nil {
		return p
	}
	if h.passages == nil || len(h.passages) >= keptPassages {
		h.passages = map[passageKey]*passage{}
	}
	hunk := &h.files[key.file].Hunks[key.hunk]
	p, end := &passage{path: h.files[key.file].Path, first: cut(hunk, key.number)}, cut(hunk, key.number+1)
	for i, line := range hunk.Lines(p.first) {
		if i == end {
			break
		}
		p.lines = append(p.lines, line)
	}
	h.passages[key] = p
	return p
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
			p.lex(lexers.Match(p.path))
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
func (p *passage) lex(lexer chroma.Lexer) {
	tokens := make([][]token, len(p.lines))
	defer p.tokens.Store(&tokens)
	defer func() {
		// Chroma reports a rule that it cannot follow by panicking.
		if fault := recover(); fault != nil {
			slog.Warn("a file is shown without syntax colour", "path", p.path, "fault", fault)
		}
	}()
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
