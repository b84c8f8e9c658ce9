package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// excerptBytes is about three lines of text.
	excerptBytes = 260
	// leadBytes of context at most come before the first match.
	leadBytes = 60
	ellipsis  = "…"
)

// Span is a range of bytes in a text.
type Span struct{ Start, End int }

// result quotes the body's best passage. The title is shown anyway, and keywords make a poor quotation, so a match
// only in those gives the body's opening.
func (r reading) result() Result {
	result, parts := Result{ID: r.document.ID, Score: r.score}, r.document.parts()
	for _, match := range r.matches {
		if match.part == 0 {
			result.TitleMarks = mark(result.TitleMarks, match.Span)
		}
	}
	for _, match := range r.matches {
		if word := strings.ToLower(parts[match.part][match.Start:match.End]); !slices.Contains(result.Words, word) {
			result.Words = append(result.Words, word)
		}
	}
	quotable := r.quotable()
	if len(quotable) == 0 {
		result.Excerpt = Opening(r.document)
		return result
	}
	passage, _ := bestPassage(quotable, func(first, last match) bool {
		return first.part == last.part && last.End-first.Start <= excerptBytes-leadBytes
	})
	part := passage[0].part
	result.Part = part - headingParts
	var spans []Span
	for _, match := range r.matches {
		if match.part == part {
			spans = mark(spans, match.Span)
		}
	}
	result.Excerpt, result.ExcerptMarks = quote(parts[part], passage[0].Start, spans)
	return result
}

// quotable lists the matches in the body, and those in the files for ideas that are nowhere else.
func (r reading) quotable() (matches []match) {
	var said [maxIdeas]bool
	files := headingParts + len(r.document.Body)
	for _, match := range r.matches {
		if match.part < files {
			said[match.idea] = true
		}
		if match.part >= headingParts && (match.part < files || !said[match.idea]) {
			matches = append(matches, match)
		}
	}
	return matches
}

// Opening quotes the start of the document's body, or its title if it has no body.
func Opening(document Document) string {
	text := document.Title
	if at := slices.IndexFunc(document.Body, func(part string) bool { return part != "" }); at >= 0 {
		text = document.Body[at]
	}
	excerpt, _ := quote(text, 0, nil)
	return excerpt
}

// mark adds a span that starts no earlier than the last, joining the two if they touch.
func mark(spans []Span, span Span) []Span {
	if last := len(spans) - 1; last >= 0 && span.Start <= spans[last].End {
		spans[last].End = max(spans[last].End, span.End)
		return spans
	}
	return append(spans, span)
}

// quote gives the text around the byte at as one line, and where the spans fall in that line.
func quote(text string, at int, spans []Span) (string, []Span) {
	start, whole := quoteStart(text, at)
	end := quoteEnd(text, start, at)
	var line []byte
	if !whole {
		line = append(line, ellipsis...)
	}
	var marks []Span
	for offset, r := range text[start:end] {
		for len(spans) > 0 && spans[0].End <= start+offset {
			spans = spans[1:]
		}
		before := len(line)
		if !unicode.IsSpace(r) {
			line = utf8.AppendRune(line, r)
		} else if before > 0 && line[before-1] != ' ' {
			line = append(line, ' ')
		}
		if len(spans) > 0 && spans[0].Start <= start+offset {
			marks = mark(marks, Span{before, len(line)})
		}
	}
	if end < len(text) {
		return strings.TrimRight(string(line), " ") + ellipsis, marks
	}
	return string(line), marks
}

// quoteStart backs up from at to the start of its sentence if that is near, and else to the start of a word.
func quoteStart(text string, at int) (start int, wholeSentence bool) {
	from := max(0, at-leadBytes)
	lead := text[from:at]
	for _, stop := range []string{"\n", ". ", "! ", "? ", "。"} {
		if i := strings.LastIndex(lead, stop); i >= 0 {
			start = max(start, from+i+len(stop))
		}
	}
	if start > 0 || from == 0 {
		return start, true
	}
	if space := strings.IndexByte(lead, ' '); space >= 0 {
		return from + space + 1, false
	}
	for !utf8.RuneStart(text[from]) {
		from++
	}
	return from, false
}

func quoteEnd(text string, start, at int) int {
	end := start + excerptBytes
	if end >= len(text) {
		return len(text)
	}
	if space := strings.LastIndexAny(text[:end+1], " \n"); space > max(at, end-leadBytes/2) {
		return space
	}
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
