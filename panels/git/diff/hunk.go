package diff

import (
	"iter"
	"sort"
	"strings"
)

// Hunk is a run of changed lines with their context. It keeps git's text and
// reads lines from that on demand: a struct for each would be many times the
// size of short lines. Finding any line or pair takes a bounded walk.
type Hunk struct {
	// Heading is the nearest line above that opens a function or a section.
	Heading string

	body         string
	start        mark
	lines, pairs int32
	// index is nil in a hunk too short for a mark.
	index *index
}

// An index has a mark after every markLines lines or markBytes bytes, and the blocks that reach one.
type index struct {
	marks  []mark
	blocks []block
}

const markLines, markBytes = 128, 8 << 10

// A mark is the start of a line: where in the body, which of the hunk's, and the next number on each side.
type mark struct{ offset, line, old, new int32 }

// A block is some removed lines and the added lines that follow them, or else one line of context.
type block struct{ line, pair, removed, added int32 }

func (b block) endLine() int { return int(b.line + max(1, b.removed+b.added)) }
func (b block) endPair() int { return int(b.pair + max(1, b.removed, b.added)) }

// reader walks a hunk's body, which the parser has found sound.
type reader struct {
	body string
	mark
}

// sign is that of the next line, or 0 at the end.
func (r *reader) sign() byte {
	switch {
	case int(r.offset) >= len(r.body):
		return 0
	case r.body[r.offset] == '\n': // With diff.suppressBlankEmpty, an empty line of context has none.
		return ' '
	}
	return r.body[r.offset]
}

func (r *reader) next() (line Line) {
	sign := r.sign()
	text, rest, _ := strings.Cut(r.body[r.offset:], "\n")
	if line.Text = text[min(1, len(text)):]; strings.HasPrefix(rest, `\`) {
		_, rest, _ = strings.Cut(rest, "\n")
		line.Ending = NoEnding
	} else if text, crlf := strings.CutSuffix(line.Text, "\r"); crlf {
		line.Text, line.Ending = text, CRLF
	}
	if sign != '+' {
		line.Old, r.old = int(r.old), r.old+1
	}
	if sign != '-' {
		line.New, r.new = int(r.new), r.new+1
	}
	r.offset, r.line = int32(len(r.body)-len(rest)), r.line+1
	return line
}

// block reads the block that begins here, whose first pair has that number.
func (r *reader) block(pair int) block {
	b := block{line: r.line, pair: int32(pair)}
	for ; r.sign() == '-'; b.removed++ {
		r.next()
	}
	for ; r.sign() == '+'; b.added++ {
		r.next()
	}
	if r.line == b.line {
		r.next()
	}
	return b
}

// countPairs finishes a hunk whose marks are set.
func (h *Hunk) countPairs() {
	ahead := h.indexed().marks
	for r := (reader{h.body, h.start}); r.line < h.lines; {
		b := r.block(int(h.pairs))
		if h.pairs = int32(b.endPair()); len(ahead) > 0 && ahead[0].line <= r.line {
			h.index.blocks = append(h.index.blocks, b)
		}
		for len(ahead) > 0 && ahead[0].line <= r.line {
			ahead = ahead[1:]
		}
	}
}

func (h *Hunk) indexed() index {
	if h.index == nil {
		return index{}
	}
	return *h.index
}

// before returns a reader at the last mark that is not past something.
func (h *Hunk) before(past func(mark) bool) reader {
	marks := h.indexed().marks
	if n := sort.Search(len(marks), func(i int) bool { return past(marks[i]) }); n > 0 {
		return reader{h.body, marks[n-1]}
	}
	return reader{h.body, h.start}
}

func (h *Hunk) at(line int) reader {
	r := h.before(func(m mark) bool { return int(m.line) > line })
	for int(r.line) < line {
		r.next()
	}
	return r
}

// Len is the number of lines.
func (h *Hunk) Len() int { return int(h.lines) }

// Line returns a line by its index.
func (h *Hunk) Line(index int) Line {
	r := h.at(index)
	return r.next()
}

// Lines yields the lines from an index on, each with its own.
func (h *Hunk) Lines(from int) iter.Seq2[int, Line] {
	return func(yield func(int, Line) bool) {
		for r := h.at(min(from, h.Len())); r.line < h.lines; {
			if index := int(r.line); !yield(index, r.next()) {
				return
			}
		}
	}
}

// Position is a line of a file's diff.
type Position struct{ Hunk, Line int }

// Side yields the lines of the new side, or of the old, from a line number on.
func (f File) Side(old bool, from int) iter.Seq2[Position, Line] {
	past := func(m mark) bool { return old && int(m.old) >= from || !old && int(m.new) >= from }
	return func(yield func(Position, Line) bool) {
		for h := max(0, sort.Search(len(f.Hunks), func(h int) bool { return past(f.Hunks[h].start) })-1); h < len(f.Hunks); h++ {
			for i, line := range f.Hunks[h].Lines(int(f.Hunks[h].before(past).line)) {
				if number := line.Number(old); number > 0 && number >= from && !yield(Position{h, i}, line) {
					return
				}
			}
		}
	}
}

// NoLine stands in a Pair for the side that has nothing to show.
const NoLine = -1

// Pair is one row of a side-by-side view, as indexes into a hunk's lines. They
// are equal for a line of context. Removed lines stand beside the added lines that follow them.
type Pair struct{ Old, New int }

// Pairs is the number of rows side by side.
func (h *Hunk) Pairs() int { return int(h.pairs) }

// Pair returns a row by its number.
func (h *Hunk) Pair(n int) Pair {
	return h.find(n, block.endPair, func(b block) int32 { return b.pair }).pairAt(n)
}

// PairOf returns the row that shows a line, and its number.
func (h *Hunk) PairOf(line int) (Pair, int) {
	b := h.find(line, block.endLine, func(b block) int32 { return b.line })
	within := line - int(b.line)
	if within >= int(b.removed) {
		within -= int(b.removed)
	}
	return b.pairAt(int(b.pair) + within), int(b.pair) + within
}

// find returns the block that holds the nth line or pair, as end and start count.
func (h *Hunk) find(n int, end func(block) int, start func(block) int32) block {
	blocks, line, pair := h.indexed().blocks, 0, 0
	at := sort.Search(len(blocks), func(i int) bool { return end(blocks[i]) > n })
	if at < len(blocks) && int(start(blocks[at])) <= n {
		return blocks[at]
	} else if at > 0 {
		line, pair = blocks[at-1].endLine(), blocks[at-1].endPair()
	}
	r := h.at(line)
	b := r.block(pair)
	for end(b) <= n {
		b = r.block(b.endPair())
	}
	return b
}

func (b block) pairAt(n int) Pair {
	if b.removed+b.added == 0 {
		return Pair{int(b.line), int(b.line)}
	}
	pair, within := Pair{NoLine, NoLine}, int32(n)-b.pair
	if within < b.removed {
		pair.Old = int(b.line + within)
	}
	if within < b.added {
		pair.New = int(b.line + b.removed + within)
	}
	return pair
}
