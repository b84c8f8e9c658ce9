package diff

import (
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Span is a range of a line's bytes.
type Span struct{ Start, End int }

// maxWordsLine, in bytes, leaves out minified code, which is slow to compare and no use to mark.
const maxWordsLine = 2000

// ChangedWords marks where a line and its replacement differ. Lines that have
// little in common get no marks: all of them would be lit.
func ChangedWords(before, after string) (removed, added []Span) {
	if max(len(before), len(after)) > maxWordsLine {
		return nil, nil
	}
	oldWords, oldStarts := words(before)
	newWords, newStarts := words(after)
	for _, edit := range lcs.DiffLines(oldWords, newWords) {
		removed = extend(removed, Span{oldStarts[edit.Start], oldStarts[edit.End]}, before)
		added = extend(added, Span{newStarts[edit.ReplStart], newStarts[edit.ReplEnd]}, after)
	}
	whole := min(inked(before), inked(after))
	kept := inked(before)
	for _, span := range removed {
		kept -= inked(before[span.Start:span.End])
	}
	if 3*kept < whole {
		return nil, nil
	}
	return removed, added
}

// extend joins spans that only blanks part, so that a changed phrase is one mark.
func extend(spans []Span, next Span, text string) []Span {
	switch last := len(spans) - 1; {
	case next.Start == next.End:
		return spans
	case last >= 0 && inked(text[spans[last].End:next.Start]) == 0:
		spans[last].End = next.End
		return spans
	}
	return append(spans, next)
}

func inked(text string) (count int) {
	for _, r := range text {
		if !unicode.IsSpace(r) {
			count++
		}
	}
	return count
}

// words cuts text into identifiers, runs of blanks and single other characters.
// starts has one more entry, the end of the text.
func words(text string) (list []string, starts []int) {
	previous := alone
	for offset, r := range text {
		class := classOf(r)
		if offset == 0 || class != accent && (class == alone || class != previous) {
			starts = append(starts, offset)
		}
		if class != accent {
			previous = class
		}
	}
	starts = append(starts, len(text))
	for i := range len(starts) - 1 {
		list = append(list, text[starts[i]:starts[i+1]])
	}
	return list, starts
}

type class uint8

const (
	alone class = iota
	letter
	blank
	accent
)

func classOf(r rune) class {
	switch {
	case r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return alone // These scripts put no space between words.
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	case unicode.IsSpace(r):
		return blank
	case unicode.IsMark(r):
		return accent
	}
	return alone
}
