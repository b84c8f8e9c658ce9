// Package diffview draws a diff, unified or side by side, and takes comments on its lines.
//
// A frame's work depends only on the rows in view. Each is composed once into an
// image, as a terminal's rows are, and syntax colour arrives from another goroutine.
package diffview

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"

	"gioui.org/layout"

	"quay/panels/git/diff"
)

// A Document is a diff cut into rows. It stores where each heading is, and works
// out the rows between on demand, so that it costs nothing for each line.
type Document struct {
	Files          []diff.File
	Added, Removed int

	// headings end with one for the row past the last.
	headings []heading
	// digits is the width of the largest line number.
	digits int
	syntax *highlighter
	// folded has the files that show only their heading.
	folded map[int]bool
	// whole is set for one file that is read, and not compared. With block, each of its hunks is one row that block draws.
	whole bool
	block func(hunk int) layout.Widget
}

// A heading is a hunk's, or with a hunk of -1 a file's, and has its row in each form.
type heading struct{ file, hunk, unified, split int32 }

type rowKind uint8

const (
	fileRow rowKind = iota
	hunkRow
	blockRow
	// pairRow shows both sides: beside each other, or as one line of context.
	pairRow
	// oldRow and newRow show one side, and know the other to mark changed words.
	oldRow
	newRow
)

type row struct {
	kind       rowKind
	file, hunk int
	diff.Pair
}

// NewDocument lays files out in both forms.
func NewDocument(files []diff.File) *Document { return (&Document{Files: files}).cutIntoRows() }

// NewText is the document of a file from diff.Unchanged. If block is set, it draws each hunk in place of its lines.
func NewText(file diff.File, block func(hunk int) layout.Widget) *Document {
	return (&Document{Files: []diff.File{file}, whole: true, block: block}).cutIntoRows()
}

// Fold returns the document with only the headings of the files that are chosen.
func (d *Document) Fold(chosen func(diff.File) bool) *Document {
	folded := &Document{Files: d.Files, syntax: d.syntax, folded: map[int]bool{}}
	for f, file := range d.Files {
		folded.folded[f] = chosen(file)
	}
	return folded.cutIntoRows()
}

func (d *Document) cutIntoRows() *Document {
	files := d.Files
	if d.syntax == nil {
		d.syntax = &highlighter{files: files}
	}
	var next heading
	add := func(file, hunk, lines, pairs int) {
		next.file, next.hunk = int32(file), int32(hunk)
		d.headings = append(d.headings, next)
		next.unified, next.split = next.unified+1+int32(lines), next.split+1+int32(pairs)
	}
	largest := 0
	for f, file := range files {
		d.Added, d.Removed, largest = d.Added+file.Added, d.Removed+file.Removed, max(largest, file.LastNumber)
		add(f, -1, 0, 0)
		for h := range file.Hunks {
			if d.block != nil {
				add(f, h, 0, 0)
			} else if !d.folded[f] {
				add(f, h, file.Hunks[h].Len(), file.Hunks[h].Pairs())
			}
		}
	}
	add(len(files), -1, 0, 0)
	d.digits = max(3, len(strconv.Itoa(largest)))
	return d
}

// rows are a document's in one form. With no document there are none.
type rows struct {
	*Document
	split bool
}

// top is the row of a heading.
func (s rows) top(heading int) int {
	if s.split {
		return int(s.headings[heading].split)
	}
	return int(s.headings[heading].unified)
}

func (s rows) len() int {
	if s.Document == nil {
		return 0
	}
	return s.top(len(s.headings) - 1)
}

// headingOf finds the heading at or above a row.
func (s rows) headingOf(at int) int {
	return sort.Search(len(s.headings), func(h int) bool { return s.top(h) > at }) - 1
}

func (s rows) at(at int) row {
	h := s.headingOf(at)
	r, within := row{kind: pairRow, file: int(s.headings[h].file), hunk: int(s.headings[h].hunk)}, at-s.top(h)-1
	switch {
	case r.hunk < 0:
		r.kind = fileRow
	case s.block != nil:
		r.kind = blockRow
	case within < 0:
		r.kind = hunkRow
	case s.split:
		r.Pair = s.hunk(r).Pair(within)
	default:
		if r.Pair, _ = s.hunk(r).PairOf(within); r.New != within {
			r.kind = oldRow
		} else if r.Old != within {
			r.kind = newRow
		}
	}
	return r
}

// shown lists the indexes, in its hunk, of the lines that a row draws.
func (r row) shown() []int {
	switch {
	case r.kind < pairRow:
		return nil
	case r.kind == oldRow || r.New == diff.NoLine:
		return []int{r.Old}
	case r.kind == newRow || r.Old == diff.NoLine || r.Old == r.New:
		return []int{r.New}
	}
	return []int{r.Old, r.New}
}

func (d *Document) hunk(r row) *diff.Hunk { return &d.Files[r.file].Hunks[r.hunk] }

// of finds the row of a line. With no line it finds the hunk's heading, and
// with a hunk of -1 the file's.
func (s rows) of(file, hunk, line int) int {
	if s.folded[file] {
		hunk, line = -1, diff.NoLine
	}
	h, _ := slices.BinarySearchFunc(s.headings, heading{file: int32(file), hunk: int32(hunk)}, func(a, b heading) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.hunk, b.hunk))
	})
	if line == diff.NoLine || s.block != nil {
		return s.top(h)
	} else if s.split {
		_, line = s.Files[file].Hunks[hunk].PairOf(line)
	}
	return s.top(h) + 1 + line
}

// quote returns an empty comment on the rows from first to last, which are of one file.
func (s rows) quote(first, last int) diff.Comment {
	comment := diff.Comment{Path: s.Files[s.at(last).file].Path}
	for line := range s.lines(first, last) {
		comment.Lines = append(comment.Lines, line.Quote())
	}
	return comment
}

// lines yields what the rows from first to last draw.
func (s rows) lines(first, last int) iter.Seq[diff.Line] {
	return func(yield func(diff.Line) bool) {
		for at := first; at <= last; at++ {
			r := s.at(at)
			shown := r.shown()
			if r.kind == blockRow {
				for i, line := range s.hunk(r).Lines(0) {
					// A blank line at its end would be found again anywhere.
					if at < last || strings.TrimSpace(line.Text) != "" {
						shown = append(shown, i)
					}
				}
			}
			for _, i := range shown {
				if !yield(s.hunk(r).Line(i)) {
					return
				}
			}
		}
	}
}

// place finds where a comment belongs now: at its line, else at its file's
// heading, else nowhere. exact is set only for the first.
func (s rows) place(comment diff.Comment) (at int, exact, found bool) {
	// A link that became a file is two entries of one path.
	for f, file := range s.Files {
		if file.Path != comment.Path {
			continue
		}
		if hunk, line, ok := comment.Anchor(file); ok {
			return s.of(f, hunk, line), true, true
		}
		at, found = s.of(f, -1, diff.NoLine), true
	}
	return at, false, found
}
