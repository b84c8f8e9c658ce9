// Package markdown draws Markdown as a run of sections, each of which knows its lines in the source.
// It opens no file and no connection: whoever shows a page supplies its images.
package markdown

import (
	"fmt"
	"sort"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"quay/ui/diffview"
)

// MaxBytes is the size of the largest text that Parse should be given.
const MaxBytes = 1 << 20

const (
	// codeLines is the most lines of code in one section, so that a frame draws little more than it shows.
	codeLines = 30
	// maxDepth is how deep lists and quotes nest before the rest counts as at that depth.
	maxDepth = 12
)

type span struct {
	text                       string
	bold, italic, code, struck bool
	link                       string
	// token is set in a block of code.
	token *diffview.Token
}

type kind uint8

const (
	paragraph kind = iota
	heading
	code
	tableRow
	rule
	figure
)

// nesting is what a block is inside of.
type nesting struct {
	lists, quotes int
	// marker is set on the first block of a list's item.
	marker string
}

type block struct {
	nesting
	kind  kind
	level int // of a heading; 1 for the head of a table
	// cells has a paragraph's or a heading's text, a row's cells, or the lines of code.
	cells [][]span
	// weights share a table's width among its columns.
	weights []float32
	// joinsAbove and joinsBelow are set inside a table or a long block of code.
	joinsAbove, joinsBelow bool
	image, about           string
}

// Page is a parsed text.
type Page struct {
	// Cuts are the numbers of the lines at which the sections after the first begin.
	Cuts []int
	// Images are the addresses of those that it shows.
	Images   []string
	sections [][]block
}

// Links lists where a section's links lead.
func (p *Page) Links(section int) (links []string) {
	for _, b := range p.section(section) {
		for _, cell := range b.cells {
			for _, s := range cell {
				if s.link != "" && (len(links) == 0 || links[len(links)-1] != s.link) {
					links = append(links, s.link)
				}
			}
		}
	}
	return links
}

// LineOf finds the heading that a link's fragment names, as GitHub spells them. It is 0 if there is none.
func (p *Page) LineOf(fragment string) int {
	for i, section := range p.sections {
		if section[0].kind == heading && slug(plain(section[0].cells[0])) == slug(fragment) {
			return append([]int{1}, p.Cuts...)[i]
		}
	}
	return 0
}

func slug(title string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (r < 'a' || r > 'z') && (r < '0' || r > '9') {
			return -1
		}
		return r
	}, strings.ToLower(title))
}

func plain(spans []span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.text)
	}
	return text.String()
}

func (p *Page) section(i int) []block {
	if i < 0 || i >= len(p.sections) {
		return nil
	}
	return p.sections[i]
}

type parser struct {
	Page
	source []byte
	// lineStarts has the offset of each line, and line is where the last section began.
	lineStarts []int
	line       int
	figures    []block
	languages  diffview.Languages
}

// Parse reads CommonMark with GitHub's tables, task lists and strikethrough. HTML is shown as
// the code that it is, so nothing in the text is hidden. It is too slow for the frame loop.
func Parse(source []byte) *Page {
	p := &parser{source: source, languages: diffview.Languages{}}
	offset := 0
	for line := range strings.Lines(string(source)) {
		p.lineStarts, offset = append(p.lineStarts, offset), offset+len(line)
	}
	p.children(goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source)), &nesting{})
	return &p.Page
}

// add begins a section with b, unless the last one began on the same line.
func (p *parser) add(offset int, in *nesting, b block) {
	b.nesting, in.marker = *in, ""
	switch line := sort.SearchInts(p.lineStarts, offset+1); {
	case len(p.sections) == 0:
		p.sections, p.line = [][]block{{b}}, max(1, line)
	case line > p.line:
		p.sections, p.Cuts, p.line = append(p.sections, []block{b}), append(p.Cuts, line), line
	default:
		p.sections[len(p.sections)-1] = append(p.sections[len(p.sections)-1], b)
	}
}

func (p *parser) children(parent ast.Node, in *nesting) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		p.block(n, in)
	}
}

func startOf(n ast.Node) int {
	if n.Lines().Len() > 0 {
		return n.Lines().At(0).Start
	}
	return n.Pos()
}

func (p *parser) block(n ast.Node, in *nesting) {
	switch n := n.(type) {
	case *ast.Heading:
		p.add(startOf(n), in, block{kind: heading, level: n.Level, cells: [][]span{p.inline(n, span{bold: true}, nil)}})
	case *ast.ThematicBreak:
		p.add(startOf(n), in, block{kind: rule})
	case *ast.Blockquote:
		inner := *in
		inner.quotes, in.marker = min(in.quotes+1, maxDepth), ""
		p.children(n, &inner)
	case *ast.List:
		for item, number := n.FirstChild(), n.Start; item != nil; item, number = item.NextSibling(), number+1 {
			inner := nesting{lists: min(in.lists+1, maxDepth), quotes: in.quotes, marker: "•"}
			if n.IsOrdered() {
				inner.marker = fmt.Sprint(number, ".")
			}
			p.children(item, &inner)
		}
	case *ast.FencedCodeBlock:
		p.code(n.Pos(), n.Lines().Sliced(0, n.Lines().Len()), string(n.Language(p.source)), in)
	case *ast.CodeBlock:
		p.code(startOf(n), n.Lines().Sliced(0, n.Lines().Len()), "", in)
	case *ast.HTMLBlock:
		lines := n.Lines().Sliced(0, n.Lines().Len())
		if n.HasClosure() {
			lines = append(lines, n.ClosureLine)
		}
		p.code(startOf(n), lines, "html", in)
	case *gfm.Table:
		p.table(n, in)
	default:
		if first := n.FirstChild(); first != nil && first.Kind() == gfm.KindTaskCheckBox {
			if in.marker = "☐"; first.(*gfm.TaskCheckBox).IsChecked {
				in.marker = "☑"
			}
		}
		if spans := p.inline(n, span{}, nil); strings.TrimSpace(plain(spans)) != "" {
			p.add(startOf(n), in, block{cells: [][]span{spans}})
		}
	}
	for _, b := range p.figures {
		p.add(startOf(n), in, b)
	}
	p.figures = nil
}

func (p *parser) code(start int, segments []text.Segment, language string, in *nesting) {
	var lines []string
	for _, s := range segments {
		lines = append(lines, strings.ReplaceAll(strings.TrimRight(string(s.Value(p.source)), "\r\n"), "\t", "    "))
	}
	tokens := p.languages.Highlight(language, lines)
	for from := 0; from < len(lines); from += codeLines {
		b := block{kind: code, joinsAbove: from > 0, joinsBelow: from+codeLines < len(lines)}
		for _, line := range tokens[from:min(from+codeLines, len(lines))] {
			var spans []span
			for i := range line {
				spans = append(spans, span{text: line[i].Text, token: &line[i]})
			}
			b.cells = append(b.cells, spans)
		}
		if from > 0 {
			start = segments[from].Start
		}
		p.add(start, in, b)
	}
}

func (p *parser) table(n *gfm.Table, in *nesting) {
	weights := make([]float32, len(n.Alignments))
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		b, start := block{kind: tableRow, weights: weights, joinsAbove: row != n.FirstChild(), joinsBelow: row != n.LastChild()}, row.Pos()
		if !b.joinsAbove {
			b.level = 1
		}
		for cell := row.FirstChild(); cell != nil && len(b.cells) < len(weights); cell = cell.NextSibling() {
			spans := p.inline(cell, span{bold: b.level == 1}, nil)
			if len(b.cells) == 0 {
				start = max(start, startOf(cell))
			}
			weights[len(b.cells)] = max(weights[len(b.cells)], float32(6+min(len(plain(spans)), 50)))
			b.cells = append(b.cells, spans)
		}
		p.add(start, in, b)
	}
}

var onOneLine = strings.NewReplacer("\r", "", "\n", " ", "\t", " ")

// inline appends the text inside a node, in the style that it inherits.
func (p *parser) inline(parent ast.Node, style span, spans []span) []span {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		s := style
		switch n := n.(type) {
		case *ast.Text:
			value := n.Value(p.source)
			if !n.IsRaw() {
				value = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))
			}
			if s.text = onOneLine.Replace(string(value)); n.HardLineBreak() {
				s.text += "\n"
			} else if n.SoftLineBreak() {
				s.text += " "
			}
		case *ast.String:
			s.text = string(n.Value)
		case *ast.RawHTML:
			s.text, s.code = strings.Join(strings.Fields(string(n.Segments.Value(p.source))), " "), true
		case *ast.AutoLink:
			s.text, s.link = string(n.Label(p.source)), string(n.URL(p.source))
		case *ast.Image:
			p.Images = append(p.Images, string(n.Destination))
			p.figures = append(p.figures, block{kind: figure, image: string(n.Destination), about: plain(p.inline(n, span{}, nil))})
			continue
		case *ast.CodeSpan:
			s.code = true
		case *ast.Link:
			s.link = string(n.Destination)
		case *ast.Emphasis:
			s.bold, s.italic = s.bold || n.Level > 1, s.italic || n.Level == 1
		case *gfm.Strikethrough:
			s.struck = true
		}
		if s.text == "" {
			spans = p.inline(n, s, spans)
		} else if last := len(spans) - 1; last >= 0 && spans[last].withText("") == s.withText("") && len(spans[last].text) < 1000 {
			spans[last].text += s.text
		} else {
			spans = append(spans, s)
		}
	}
	return spans
}

func (s span) withText(text string) span {
	s.text = text
	return s
}
