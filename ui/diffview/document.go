// Package diffview draws a diff, unified or side by side, and takes comments on its lines.
//
// A frame's work depends only on the rows in view. Each is composed once into an
// image, as a terminal's rows are, and syntax colour arrives from another goroutine.
package diffview

import (
	"cmp"
	"slices"
	"strconv"

	"quay/panels/git/diff"
)

// A Document is a diff cut into rows. Making one takes time in proportion to
// its length, so it is made off the frame loop.
type Document struct {
	Files          []diff.File
	Added, Removed int

	unified, split []row
	// digits is the width of the largest line number.
	digits int
	// endings has, for each file, the set of the endings of its lines.
	endings []endings
	syntax  *highlighter
}

type endings uint8

func (e endings) has(ending diff.Ending) bool { return e&(1<<ending) != 0 }

type rowKind uint8

const (
	fileRow rowKind = iota
	hunkRow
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
func NewDocument(files []diff.File) *Document {
	d := &Document{Files: files, endings: make([]endings, len(files)), syntax: newHighlighter(files)}
	rows, largest := len(files), 0
	for f, file := range files {
		d.Added, d.Removed = d.Added+file.Added, d.Removed+file.Removed
		for _, hunk := range file.Hunks {
			rows += 1 + len(hunk.Lines)
			for _, line := range hunk.Lines {
				d.endings[f] |= 1 << line.Ending
				largest = max(largest, line.Old, line.New)
			}
		}
	}
	d.digits = max(3, len(strconv.Itoa(largest)))
	d.unified, d.split = make([]row, 0, rows), make([]row, 0, rows)
	for f, file := range files {
		d.addToBoth(row{kind: fileRow, file: f, hunk: -1})
		for h, hunk := range file.Hunks {
			d.addToBoth(row{kind: hunkRow, file: f, hunk: h})
			d.addLines(f, h, hunk)
		}
	}
	return d
}

func (d *Document) addToBoth(r row) { d.unified, d.split = append(d.unified, r), append(d.split, r) }

func (d *Document) addLines(f, h int, hunk diff.Hunk) {
	first := len(d.unified)
	d.unified = d.unified[:first+len(hunk.Lines)]
	for _, pair := range hunk.Pairs() {
		both := row{pairRow, f, h, pair}
		if d.split = append(d.split, both); pair.Old == pair.New {
			d.unified[first+pair.Old] = both
			continue
		}
		if pair.Old != diff.NoLine {
			d.unified[first+pair.Old] = row{oldRow, f, h, pair}
		}
		if pair.New != diff.NoLine {
			d.unified[first+pair.New] = row{newRow, f, h, pair}
		}
	}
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

func (d *Document) lines(r row) []diff.Line { return d.Files[r.file].Hunks[r.hunk].Lines }

// rowOf finds the row of a line. With no line it finds the hunk's heading, and
// with a hunk of -1 the file's.
func rowOf(rows []row, file, hunk, line int) int {
	at, _ := slices.BinarySearchFunc(rows, row{file: file, hunk: hunk}, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.hunk, b.hunk))
	})
	for line != diff.NoLine && (rows[at].Old != line && rows[at].New != line || !slices.Contains(rows[at].shown(), line)) {
		at++
	}
	return at
}

// quote returns an empty comment on the rows from first to last, which are of one file.
func (d *Document) quote(rows []row, first, last int) diff.Comment {
	comment := diff.Comment{Path: d.Files[rows[last].file].Path}
	for _, line := range d.linesOf(rows[first : last+1]) {
		comment.Lines = append(comment.Lines, line.Quote())
	}
	return comment
}

func (d *Document) linesOf(rows []row) (lines []diff.Line) {
	for _, r := range rows {
		for _, i := range r.shown() {
			lines = append(lines, d.lines(r)[i])
		}
	}
	return lines
}

// place finds where a comment belongs now: at its line, else at its file's
// heading, else nowhere. exact is set only for the first.
func (d *Document) place(rows []row, comment diff.Comment) (at int, exact, found bool) {
	// A link that became a file is two entries of one path.
	for f, file := range d.Files {
		if file.Path != comment.Path {
			continue
		}
		if hunk, line, ok := comment.Anchor(file); ok {
			return rowOf(rows, f, hunk, line), true, true
		}
		at, found = rowOf(rows, f, -1, diff.NoLine), true
	}
	return at, false, found
}
