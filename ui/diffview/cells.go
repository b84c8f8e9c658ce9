package diffview

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"quay/assets/safetext"
	"quay/panels/git/diff"
	"quay/ui/fonts"
)

const (
	tabStop = 4
	// maxLineRows bounds the height of one wrapped line, and with it the work of a frame.
	maxLineRows = 40
)

// A cell is one character of a line, where wrapping has put it.
type cell struct {
	fonts.Char
	column, row, width int
	class              class
	// changed is set within a changed word.
	changed bool
	// offset is where it is in the line's text.
	offset int
}

// typesetter wraps one line at a time into cells.
type typesetter struct {
	cells       []cell
	columns     int
	column, row int
	// words has a line broken at a space where it can be. word is the first cell after the last space of this row, or 0.
	words bool
	word  int
}

// set replaces the cells with those of text. Nothing in a line is hidden: what
// would not show, or would reorder its neighbours, is written as an escape.
func (t *typesetter) set(text string, columns int, tokens []token, changed []diff.Span) {
	*t = typesetter{cells: t.cells[:0], columns: max(columns, 2), words: t.words}
	offset := 0
	for clusters := displaywidth.StringGraphemes(text); clusters.Next(); offset += len(clusters.Value()) {
		if t.row >= maxLineRows {
			t.note(fmt.Sprintf("… %d more bytes", len(text)-offset), escaped, false)
			return
		}
		for len(tokens) > 0 && tokens[0].end <= offset {
			tokens = tokens[1:]
		}
		for len(changed) > 0 && changed[0].End <= offset {
			changed = changed[1:]
		}
		c := cell{offset: offset, changed: len(changed) > 0 && changed[0].Start <= offset}
		if len(tokens) > 0 {
			c.class = tokens[0].class
		}
		t.cluster(clusters.Value(), clusters.Width(), c)
	}
}

func (t *typesetter) cluster(text string, width int, c cell) {
	const longestEmoji = 40 // bytes
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case first == '\t':
		c.Rune, c.width = ' ', tabStop-t.column%tabStop
		t.add(c)
	case size == len(text) && first >= ' ' && first <= '~':
		c.Rune, c.width = first, 1
		t.add(c)
	case !utf8.ValidString(text):
		t.note(fmt.Sprintf(`\x%02X`, []byte(text[:min(len(text), longestEmoji)])), escaped, c.changed)
	case width == 0 || len(text) > longestEmoji || strings.ContainsFunc(text, isHidden):
		for _, r := range text[:min(len(text), longestEmoji)] {
			if isHidden(r) || displaywidth.Rune(r) == 0 {
				t.note(fmt.Sprintf("<%U>", r), escaped, c.changed)
			} else {
				t.cluster(string(r), displaywidth.Rune(r), c)
			}
		}
	default:
		if c.Rune, c.width, c.Wide = first, width, width > 1; size < len(text) {
			c.Cluster = strings.Clone(text) // The glyph cache keeps it, and must not keep the diff.
		}
		t.add(c)
	}
}

// isHidden leaves out what scripts and emoji need.
func isHidden(r rune) bool {
	return safetext.IsHidden(r) && !safetext.IsShaping(r) && r != '\u3000'
}

// note adds text of Quay's own, one column to a character.
func (t *typesetter) note(text string, class class, changed bool) {
	for _, r := range text {
		t.add(cell{Char: fonts.Char{Rune: r}, width: 1, class: class, changed: changed, offset: -1})
	}
}

func (t *typesetter) add(c cell) {
	if t.column+c.width > t.columns && t.column > 0 {
		t.column, t.row = 0, t.row+1
		for i := t.word; t.word > 0 && c.Rune != ' ' && i < len(t.cells); i++ {
			t.cells[i].column, t.cells[i].row = t.column, t.row
			t.column += t.cells[i].width
		}
		t.word = 0
		if t.words && c.Rune == ' ' && c.width == 1 {
			return // The break stands for it.
		}
	}
	c.column, c.row = t.column, t.row
	t.cells, t.column = append(t.cells, c), t.column+c.width
	if t.words && c.Rune == ' ' {
		t.word = len(t.cells)
	}
}
